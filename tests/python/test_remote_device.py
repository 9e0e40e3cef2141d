"""A notebook's view and a window elsewhere, on arrays that lie on a GPU."""

import os
import subprocess
import unittest
from unittest import mock

import numpy as np
import test_ssh
import test_view
import texelview
from texelview import steps
from viewer import need_gpu_library, start_viewer, until

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
IMAGE = test_view.NOISE[0]


def used_megabytes():
    words = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0"]
    return int(subprocess.check_output(words))


def makers():
    torch, cupy, jax = map(need_gpu_library, ("torch", "cupy", "jax"))
    return (lambda array: torch.tensor(array, device="cuda")), cupy.asarray, jax.numpy.asarray


class ViewTest(test_view.ViewCase):
    def setUp(self):
        self.torch = need_gpu_library("torch")
        self.enterContext(
            mock.patch("texelview._cuda.Device.download", side_effect=AssertionError("it left the GPU"))
        )

    def test_each_librarys_arrays_are_compared_and_updated(self):
        for make in makers():
            page = self.page(make(IMAGE), make(IMAGE // 2), values="srgb", overlay=make(IMAGE[..., 0] > 255))
            expected = texelview.compare(IMAGE, IMAGE // 2, "psnr", values="srgb")["psnr"]
            self.assertEqual(page.figures["PSNR"], f"{expected:.2f} dB")
            page.view.update(make(IMAGE.transpose(2, 0, 1) // 3), None)
            page.shows(lambda picture: np.array_equal(picture[60:240, :310], IMAGE[60:240, :310] // 3))

    def test_an_update_neither_waits_for_the_stream_nor_sees_what_comes_later(self):
        for stream in (self.torch.cuda.default_stream(), self.torch.cuda.Stream()):
            with self.torch.cuda.stream(stream):
                image = self.torch.zeros(3, 64, 64, device="cuda", dtype=self.torch.bfloat16)
                page = self.page(image, steps=[steps.gain(2)])
                page.view.update(image.fill_(1))
                page.do()
                self.torch.cuda._sleep(2_000_000_000)
                page.view.update(image.fill_(3))
                image.fill_(9)
                self.assertFalse(stream.query())
                self.assertEqual(page.readout(100, 160)["B"], "6 6 6")

    def test_closing_frees_the_memory(self):
        large = self.torch.rand(2, 4320, 7680, 3, device="cuda")
        small = self.page(large[0, :64, :64])
        self.page(large[0, :99, :99]).view.close()
        before = used_megabytes()
        page = self.page(*large)
        page.set("difference")
        self.assertGreater(used_megabytes(), before + 800)
        page.view.close()
        self.assertLess(used_megabytes(), before + 150)
        small.view.close()
        until(lambda: used_megabytes() < before - 100)

    def test_a_loop_holds_no_history(self):
        image = self.torch.rand(3, 1024, 1024, device="cuda")
        page = self.page(image, image)
        sizes = []
        for _ in range(2):
            for _ in range(30):
                page.view.update(None, image.add_(1))
                page.do()
            sizes.append(used_megabytes())
        self.assertLess(sizes[1], sizes[0] + 100)


class WindowTest(unittest.TestCase):
    def test_without_waiting_it_stays_on_the_gpu(self):
        need_gpu_library("torch")
        start_viewer(self.addCleanup, "--backend", "cuda")
        with mock.patch("texelview._cuda.Device.download", side_effect=AssertionError("it left the GPU")):
            for number, make in enumerate(makers()):
                texelview.show(make(IMAGE), wait=True)
                texelview.show(make(IMAGE + np.uint8(number + 1)), wait=False)
                np.testing.assert_array_equal(texelview.fetch(), IMAGE + np.uint8(number + 1))


class LinkTest(test_ssh.LinkCase):
    def setUp(self):
        self.torch = need_gpu_library("torch")
        super().setUp()
        self.start_host()
        self.start_window()

    def test_a_loop_on_the_gpu_is_watched_through_a_cut(self):
        for number, make in enumerate(makers()):
            texelview.show(make(IMAGE.transpose(2, 0, 1)), f"waited {number}")
            self.assertTrue(self.holds(f"waited {number}", IMAGE))
        image = self.torch.zeros(3, 64, 64, device="cuda")
        self.host.network.cut()
        until(lambda: texelview.show(image.add_(1), wait=False) or self.warnings)
        last = image.cpu().numpy()
        image.zero_()
        self.host.network.mend()
        until(lambda: self.holds("image", last))

    def test_sending_spoils_no_graph_that_is_being_captured(self):
        self.host.network.cut()
        image = self.torch.ones(3, 64, 64, device="cuda")
        texelview.show(image, wait=False)
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph):
            image.add_(1)
            self.host.network.mend()
            until(lambda: self.holds("image", np.ones((64, 64, 3), "f4")))
        graph.replay()
        self.assertEqual(image.max().item(), 2)
