"""Times a notebook's view and a sender on a distant host: scripts/python tests/bench/remote.py [JOB...]

The jobs are view, ssh and loop, which needs a GPU. It needs clients/python and tests/python on PYTHONPATH,
TEXELVIEW_PROGRAM, and a display.
"""

import os
import statistics
import sys
import time
from contextlib import ExitStack, closing

import numpy as np
import texelview
from viewer import PROGRAM, start, until, use_own_folder

PAIR = """
import numpy as np, texelview
random = np.random.default_rng(0)
a = random.random((4320, 7680, 3), np.float32)
b = a + random.random(a.shape, np.float32) / 8
view = texelview.view(a, b, metrics="psnr")
"""
#: Drags in a circle, moving with each of the screen's frames, and counts the new pictures that are drawn.
DRAG = """
const canvas = document.querySelector(".texelview-shown"), box = canvas.getBoundingClientRect();
const context = CanvasRenderingContext2D.prototype, draw = context.drawImage, times = [];
context.drawImage = function (...words) {
    if (words[4] === canvas.height) times.push(performance.now());
    draw.apply(this, words);
};
canvas.setPointerCapture = () => {};
const send = (type, turn) => canvas.dispatchEvent(new PointerEvent(type, {
    bubbles: true,
    clientX: box.x + 250 + 150 * Math.cos(turn),
    clientY: box.y + 200 + 150 * Math.sin(turn)}));
const start = performance.now();
send("pointerdown", 0);
while (performance.now() - start < 8000) {
    await new Promise(requestAnimationFrame);
    send("pointermove", (performance.now() - start) / 500);
}
send("lostpointercapture", 16);
const end = performance.now(), root = document.querySelector(".texelview");
do await new Promise(done => setTimeout(done, 10)); while (root.dataset.isExact !== "true");
context.drawImage = draw;
return [times.filter(time => time <= end).length / 8, times[0] - start, performance.now() - end];
"""


def time_view(add_cleanup, scale):
    from lab import Lab

    lab = Lab(add_cleanup, scale=scale)
    lab.open(PAIR)
    lab.run(0)
    until(lambda: "PSNR" in lab.text("figures"))
    lab.control("actual").click()
    lab.network.delay, lab.network.bits = 0.05, 20e6
    runs = []
    for _ in range(3):
        time.sleep(5)
        height, width, _ = lab.picture().shape
        runs.append(lab.wait_for(DRAG))
    rate, first, rest = map(statistics.median, zip(*runs))
    print(f"{width}x{height}: {rate:.1f} frames/s, first after {first:.0f} ms, exact after {rest:.0f} ms")


def milliseconds(work, count=100):
    times = []
    for _ in range(count):
        begun = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - begun))
        time.sleep(0.02)
    return f"{statistics.median(times):.2f} ms (mean {statistics.mean(times):.2f})"


def link(add_cleanup):
    from host import Host

    folder = use_own_folder(add_cleanup)
    path = os.environ["TEXELVIEW_SOCKET"]
    host = Host(add_cleanup, folder, f"SetEnv TEXELVIEW_SOCKET={path}")
    start(add_cleanup, PROGRAM, "--from", "gpu", "--backend", "cpu", env=host.environment)
    until(lambda: os.path.exists(path))
    return host


def time_loop(add_cleanup):
    import torch
    from page import Page

    image = torch.rand(3, 1080, 1920, device="cuda")
    weights = torch.rand(4096, 4096, device="cuda")

    def report(name, send):
        begun = time.perf_counter()
        for _ in range(500):
            for _ in range(4):
                weights @ weights
            send(image.add_(1e-3))
        torch.cuda.synchronize()
        step = 2 * (time.perf_counter() - begun)
        print(f"{name}: a step {step:.2f} ms; the call {milliseconds(lambda: send(image))}", flush=True)

    report("warming up", torch.clone)
    report("clone", torch.clone)
    with closing(texelview.view(image, image, display=False)) as view:
        Page(view, (1085, 420))
        report("view.update", lambda array: view.update(None, array))
    host = link(add_cleanup)
    report("show(wait=False) over ssh", lambda array: texelview.show(array, wait=False))
    host.network.cut()


def time_ssh(add_cleanup):
    from PIL import Image

    host = link(add_cleanup)
    picture = np.asarray(Image.open(f"{os.path.dirname(__file__)}/../../images/spheres.png").convert("RGB"))
    noisy = picture / np.float32(255) + np.random.default_rng(0).standard_normal(picture.shape, "f4") / 100
    for name, array in (("8 bits", picture), ("noisy floats", noisy)):
        before, begun = host.network.bytes_from_target, time.perf_counter()
        texelview.show(array, strict=True)
        share = (host.network.bytes_from_target - before) / array.nbytes
        print(
            f"{name}, {array.nbytes / 1e6:.1f} MB: {share:.0%} travel, in {time.perf_counter() - begun:.2f} s"
        )
    print("a copy:", milliseconds(noisy.copy))
    print("show(wait=False):", milliseconds(lambda: texelview.show(noisy, wait=False)))
    host.network.cut()
    print("the same, with the link down:", milliseconds(lambda: texelview.show(noisy, wait=False)))


if __name__ == "__main__":
    jobs = sys.argv[1:] or ["view", "ssh"]
    for screen_scale in (1, 2) if "view" in jobs else ():
        with ExitStack() as stack:
            time_view(stack.callback, screen_scale)
    for job, measure in (("ssh", time_ssh), ("loop", time_loop)):
        if job in jobs:
            with ExitStack() as stack:
                measure(stack.callback)
