"""Times `process` and `compare` beside PyTorch on a GPU: python tests/bench/tensors.py

Each figure is the median of whole calls from Python, with the GPU idle before and after each.
"""

import math
import statistics
import time

import texelview
import torch
import torch.nn.functional as F
from texelview import steps
from torchmetrics.functional import image as metrics
from torchvision.transforms.v2.functional import gaussian_blur

SHAPES = ((1, 3, 2160, 3840), (64, 3, 256, 256))


def milliseconds(work, runs=400):
    times = []
    for _ in range(5 + runs):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[5:])


def blur_of(x):
    """Separable, and cut at 4 sigma, where Texelview goes on to 6."""
    weights = torch.exp(-(torch.arange(-8.0, 9, device="cuda") ** 2) / 8)
    across = (weights / weights.sum()).expand(3, 1, 1, -1).contiguous()
    down = across.transpose(2, 3).contiguous()
    return lambda: F.conv2d(F.conv2d(F.pad(x, (8, 8, 8, 8), "replicate"), across, groups=3), down, groups=3)


def rotation_of(x, size):
    """Bicubic, onto the same grown canvas."""
    cos, sin = math.cos(math.pi / 6), math.sin(math.pi / 6)
    (height, width), (rows, columns) = x.shape[2:], size
    matrix = [
        [cos * columns / width, sin * rows / width, 0],
        [-sin * columns / height, cos * rows / height, 0],
    ]
    theta = torch.tensor(matrix, device="cuda").expand(len(x), 2, 3)
    return lambda: F.grid_sample(
        x, F.affine_grid(theta, (len(x), 3, *size), False), "bicubic", "zeros", False
    )


def rows_for(x):
    y = (x + 0.05 * torch.randn_like(x)).clamp(0, 1)

    def step(*some):
        return lambda: texelview.process(x, some)

    def measure(*keys):
        return lambda: texelview.compare(x, y, keys)

    yield "Copy", step(), x.clone
    yield "Blur, sigma 2", step(steps.blur(2)), lambda: gaussian_blur(x, 17, 2.0)
    yield "  as two conv2d", step(steps.blur(2)), blur_of(x)
    yield "Rotate 30", step(steps.rotate(30)), rotation_of(x, step(steps.rotate(30))().shape[2:])
    yield (
        "Shrink x0.25",
        step(steps.scale(0.25)),
        lambda: F.interpolate(x, None, 0.25, "bicubic", antialias=True),
    )
    yield "SSIM", measure("ssim"), lambda: metrics.structural_similarity_index_measure(y, x, data_range=1.0)
    yield (
        "MS-SSIM",
        measure("ms_ssim"),
        lambda: metrics.multiscale_structural_similarity_index_measure(y, x, data_range=1.0),
    )
    yield "Median 3x3", step(steps.median(1)), None
    yield "The usual five", measure(), None


def main():
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; milliseconds")
    torch.manual_seed(1)
    for shape in SHAPES:
        planar = torch.rand(shape, device="cuda")
        for layout in (torch.contiguous_format, torch.channels_last):
            print(shape, layout)
            for name, ours, theirs in rows_for(planar.contiguous(memory_format=layout)):
                own, peer = milliseconds(ours), milliseconds(theirs, 15) if theirs else math.nan
                print(f"  {name:16} {own:8.3f}  PyTorch {peer:7.3f}  {peer / own:5.1f}x")
    a, b = torch.rand(2, 3, 16, 16, device="cuda")
    typed, listed = [steps.blur(2)], [{"step": "blur", "sigma": 2}]
    for name, work in (
        ("nothing", lambda: None),
        ("process, typed", lambda: texelview.process(a, typed)),
        ("process, dicts", lambda: texelview.process(a, listed)),
        ("compare, psnr", lambda: texelview.compare(a, b, ["psnr"])),
        ("compare, ssim", lambda: texelview.compare(a, b, ["ssim"])),
        ("compare, usual", lambda: texelview.compare(a, b)),
    ):
        each = milliseconds(lambda work=work: [work() for _ in range(1000)], 5)
        print(f"3x16x16: {name:16} {each:6.1f} us a call")


if __name__ == "__main__":
    main()
