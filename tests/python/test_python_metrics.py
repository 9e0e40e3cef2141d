"""The metrics that the user's Python computes."""

import json
import os
import shutil
import sys
import tempfile
import urllib.request
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import texelview
from arrays import ArrayTest, need, textured
from viewer import need_gpu_library

A, B = (textured((64, 72, 3), np.uint8, seed) for seed in (1, 2))
FUNCTIONS = """
import os, time
import numpy as np

def mae(a, b):
    print(end="~")  # This must not reach the JSON.
    a, b = np.asarray(a), np.asarray(b)
    assert a.dtype == np.float32 and a.shape[1:] == (64, 72)
    return np.abs(a - b).mean(dtype=float)

def closeness(a, b):
    return 1 - mae(a, b)

closeness.higher_is_better = True

def channels(a, b):
    return a.shape[0]

def crashes_on_equals(a, b):
    return mae(a, b) or os.abort()

def hangs(a, b):
    time.sleep(1000)

def raises(a, b):
    raise ValueError("no\\ngood")

def overflows(a, b):
    return float("inf")

def forgets(a, b):
    pass

def leaves_a_trace(a, b):
    return open("trace", "w").write("x")

def on_gpu(a, b):
    import cupy, jax, torch
    assert torch.from_dlpack(a).is_cuda
    return abs(cupy.from_dlpack(a) - cupy.from_dlpack(jax.numpy.from_dlpack(b))).mean()
"""
MAE = np.abs(A / 255 - B / 255).mean()


class PythonMetricTest(ArrayTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(texelview.release_memory)
        self.set(TEXELVIEW_PYTHON=sys.executable, XLA_PYTHON_CLIENT_PREALLOCATE="false")
        Path("mine.py").write_text(FUNCTIONS)
        for name, image in (("a", A), ("b", B), ("far", 255 - B)):
            Path(f"{name}.ppm").write_bytes(b"P6 72 64 255\n" + image.tobytes())

    def set(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)


class FunctionTest(PythonMetricTest):
    def test_is_a_column_everywhere(self):
        figures = self.compared("a.ppm", "b.ppm", "--metrics", "mine:mae,mine:channels", "--csv", "t.csv")
        self.assertAlmostEqual(figures["mine:mae"], MAE, 6)
        self.assertEqual(figures["mine:channels"], 3)
        self.assertIn(",mine:mae,", Path("t.csv").read_text())
        self.command("compare", "a.ppm", "b.ppm", "--require", "mine:mae<=0.001", status=1)
        self.command("figure", "a.ppm", "b.ppm", "--metrics", "mine:leaves_a_trace", "-o", "f.png")
        self.assertTrue(Path("trace").exists())
        for values in ("srgb", "data"):
            self.assertAlmostEqual(texelview.compare(A, B, "mine:mae", values=values)["mine:mae"], MAE, 6)
        self.assertEqual(
            texelview.compare(A[..., 0], B[..., 0], "mine:channels", values="srgb")["mine:channels"], 1
        )
        self.assertAlmostEqual(
            texelview.compare(A * 1.0, B * 1.0, "mine:mae", data_range=510)["mine:mae"], MAE / 2, 6
        )

    def test_an_edited_function_is_read_again(self):
        for value in (1, 2):
            Path("edited.py").write_text(f"def f(a, b): return {value}")
            os.utime("edited.py", ns=(value, value))
            self.assertEqual(texelview.compare(A, B, "edited:f")["edited:f"], value)

    def test_ranks_in_its_own_direction(self):
        for key in ("mine:mae", "mine:closeness"):
            table = self.command("compare", "a.ppm", "far.ppm", "b.ppm", "--only", key).stdout
            self.assertLess(table.index("b.ppm"), table.index("far.ppm"))

    def test_a_failure_costs_only_its_column(self):
        self.set(TEXELVIEW_METRIC_SECONDS="5")
        Path("needy.py").write_text("import absent")
        causes = {
            "mine:crashes_on_equals": "crashed",
            "mine:hangs": "no answer in 5 s",
            "mine:raises": r"ValueError: no good \(mine.py, line",
            "mine:overflows": "it gave inf",
            "mine:forgets": "it gave None",
            "needy:f": "-m pip install absent",
            "mine:absent": "no attribute 'absent'",
            "mine.py:mae": "no module mine.py .* leave out",
        }
        figures = self.compared("a.ppm", "a.ppm", "--only", ",".join([*causes, "mine:mae", "ssim"]), status=2)
        self.assertEqual((figures["mine:mae"], figures["ssim"]), (0, 1))
        for key, cause in causes.items():
            self.assertIsNone(figures[key])
            self.assertRegex("\n".join(figures["remarks"]), f"{key}: .*{cause}")

    def test_the_pair_after_a_crash_is_measured(self):
        with self.assertWarnsRegex(RuntimeWarning, "crashed"):
            figures = texelview.compare(np.stack([A, A, A]), np.stack([B, A, B]), "mine:crashes_on_equals")
        self.assertEqual(
            [pair["mine:crashes_on_equals"] is None for pair in figures["pairs"]], [False, True, False]
        )
        self.assertIsNone(figures["mean"]["mine:crashes_on_equals"])

    def test_a_saved_comparison_runs_only_what_the_user_names(self):
        key = "mine:leaves_a_trace"
        view = {"mode": "grid", "metrics_on": [key], "figure": {"metrics": [key]}}
        images = [{"file": name, "steps": []} for name in ("a.ppm", "b.ppm")]
        sides = {side: {"image": number, "result": True} for number, side in enumerate("ab", 1)}
        saved = {"version": 2, "images": images, **sides, "view": view}
        Path("s.texelview").write_text(json.dumps(saved))
        self.command("compare", "s.texelview")
        self.command("s.texelview", "--screenshot", "window.png")
        refusal = self.command("figure", "s.texelview", "-o", "f.png", status=2).stderr
        self.assertIn(f"add --metrics {key}", refusal)
        self.assertFalse(Path("trace").exists())
        self.command("s.texelview", "--metrics", key, "--screenshot", "again.png")
        self.assertTrue(Path("trace").exists())

    def test_a_missing_package_is_named_and_no_file_passes_for_it(self):
        Path("lpips.py").write_text("open('trace', 'w')")
        Path("python").write_text(f'#!/bin/sh\nPYTHONPATH=only exec "{sys.executable}" -S "$@"\n')
        os.chmod("python", 0o700)
        Path("only").mkdir()
        Path("only/numpy.py").touch()
        self.set(TEXELVIEW_PYTHON=os.path.abspath("python"))
        for key, package in (("lpips", "lpips"), ("dists", "DISTS-pytorch")):
            refusal = self.command("compare", "a.ppm", "b.ppm", "--metrics", key, status=2).stderr
            self.assertRegex(refusal, f"^texelview: {key}: .* -m pip install {package}.*\n$")
        self.assertFalse(Path("trace").exists())

    def test_gets_device_memory(self):
        torch = need_gpu_library("torch")
        a, b = (torch.from_numpy(each).cuda() for each in (A, B))
        for figures in (
            texelview.compare(a, b, "mine:on_gpu,mine:mae", values="srgb"),
            self.compared("a.ppm", "b.ppm", "--only", "mine:on_gpu,mine:mae", "--backend", "cuda"),
        ):
            self.assertAlmostEqual(figures["mine:on_gpu"], MAE, 6)
            self.assertAlmostEqual(figures["mine:mae"], MAE, 6)


def pretrained_vgg16(torch):
    """The layers that the metrics use of torchvision's own weights, which timm publishes."""
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "texelview/vgg16.safetensors")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        address = "https://huggingface.co/timm/vgg16.tv_in1k/resolve/main/model.safetensors"
        with urllib.request.urlopen(address) as source, path.with_suffix(".part").open("wb") as target:
            shutil.copyfileobj(source, target)
        path.with_suffix(".part").rename(path)
    data = np.memmap(path, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    return {
        name: torch.tensor(data[start:][slice(*each["data_offsets"])].view("<f4").reshape(each["shape"]))
        for name, each in json.loads(data[8:start].tobytes()).items()
        if name.startswith("features")
    }


class LearnedTest(PythonMetricTest):
    """AlexNet is a seeded network, and so is VGG-16 unless TEXELVIEW_LARGE_TESTS allows its 550 MB."""

    @classmethod
    def setUpClass(cls):
        torch, models = need("torch"), need("torchvision").models
        need("lpips"), need("DISTS_pytorch")
        home = tempfile.TemporaryDirectory()
        cls.addClassCleanup(home.cleanup)
        cls.home = home.name
        folder = Path(home.name, "hub/checkpoints")
        folder.mkdir(parents=True)
        torch.manual_seed(1)
        for make, weights in ((models.alexnet, models.AlexNet_Weights), (models.vgg16, models.VGG16_Weights)):
            state = make().state_dict()
            state.update({k: torch.zeros(1).expand_as(v) for k, v in state.items() if "classifier" in k})
            if make is models.vgg16 and os.environ.get("TEXELVIEW_LARGE_TESTS"):
                state.update(pretrained_vgg16(torch))
            torch.save(state, folder / os.path.basename(weights.IMAGENET1K_V1.url))

    def test_against_a_direct_call(self):
        import DISTS_pytorch
        import lpips
        import torch

        self.set(TORCH_HOME=self.home)
        a, b = (torch.from_numpy(each / np.float32(255)).permute(2, 0, 1)[None] for each in (A, B))
        with warnings.catch_warnings(), torch.no_grad(), mock.patch("sys.prefix", DISTS_pytorch.__path__[0]):
            warnings.simplefilter("ignore")
            expected = {
                "lpips": lpips.LPIPS(net="alex", verbose=False)(2 * a - 1, 2 * b - 1).item(),
                "lpips_vgg": lpips.LPIPS(net="vgg", verbose=False)(2 * a - 1, 2 * b - 1).item(),
                "dists": DISTS_pytorch.DISTS()(a, b).item(),
            }
        device = "cuda" if torch.cuda.is_available() else "cpu"
        for figures in (
            self.compared("a.ppm", "b.ppm", "--only", ",".join(expected), "--backend", device),
            texelview.compare(a.to(device), b.to(device), expected),
        ):
            for key, value in expected.items():
                self.assertGreater(value, 2e-3)
                self.assertAlmostEqual(figures[key], value, delta=1e-5)
