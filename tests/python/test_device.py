import os
import unittest
from unittest import mock

import numpy as np
import texelview
from viewer import need_gpu_library, start_viewer

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
IMAGE = np.random.default_rng(2).random((37, 53, 3), np.float32)


class ThroughTheHostTest(unittest.TestCase):
    backend = "cpu"

    @classmethod
    def setUpClass(cls):
        need_gpu_library("torch")
        start_viewer(cls.addClassCleanup, "--backend", cls.backend)

    def assert_sends(self, array, expected):
        texelview.show(array)
        found = texelview.fetch()
        self.assertEqual((found.shape, found.dtype), (expected.shape, expected.dtype))
        self.assertEqual(found.tobytes(), expected.tobytes())

    def test_torch(self):
        torch = need_gpu_library("torch")
        image = torch.tensor(IMAGE, device="cuda", requires_grad=True)
        self.assert_sends(image, IMAGE)
        self.assert_sends(image.permute(2, 0, 1).contiguous()[None], IMAGE)
        self.assert_sends(image[3::2, 1:, 1], IMAGE[3::2, 1:, 1:2])
        self.assert_sends(image[:1].expand(9, -1, -1), IMAGE[:1].repeat(9, 0))
        self.assert_sends(image.half().transpose(0, 1), IMAGE.astype(np.float16).swapaxes(0, 1))
        self.assert_sends(image.bfloat16(), image.bfloat16().float().numpy(force=True))
        self.assert_sends((image > 0.5)[:, ::2], IMAGE[:, ::2] > 0.5)
        self.assert_sends((image * 1j).conj().imag, -IMAGE)
        self.assert_sends((image.cpu() * 1j).conj().imag, -IMAGE)
        volumes = torch.rand(2, 3, 5, 9, 8, device="cuda")
        self.assert_sends(volumes, volumes.permute(0, 2, 3, 4, 1).reshape(10, 9, 8, 3).cpu().numpy())
        features = torch.rand(2, 9, 8, 7, device="cuda").contiguous(memory_format=torch.channels_last)
        self.assert_sends(features, features.reshape(18, 8, 7, 1).cpu().numpy())
        texelview.show(image)
        texelview.update("image", image[:5, :6] * 0, 7, 8)
        self.assertEqual(np.count_nonzero(texelview.fetch() == 0), 90)

    def test_waits_for_the_producer(self):
        torch = need_gpu_library("torch")
        with torch.cuda.stream(torch.cuda.Stream()):
            image = torch.zeros(IMAGE.shape, device="cuda")
            self.assert_sends(image, np.zeros_like(IMAGE))
            torch.cuda._sleep(500_000_000)
            self.assert_sends(image.fill_(1), np.ones_like(IMAGE))

    def test_cupy(self):
        cupy = need_gpu_library("cupy")
        for dtype in (np.uint8, np.int16, np.float32, np.float64):
            expected = (IMAGE * 200).astype(dtype)
            self.assert_sends(cupy.asarray(expected)[::-1, ::-3], expected[::-1, ::-3])

    def test_jax(self):
        jax = need_gpu_library("jax")
        self.assert_sends(jax.numpy.asarray(IMAGE) * 2, IMAGE * 2)
        halved = jax.numpy.asarray(IMAGE, "bfloat16")
        self.assert_sends(halved, np.asarray(halved).astype(np.float32))
        self.assert_sends(np.asarray(halved), np.asarray(halved).astype(np.float32))


class OnTheDeviceTest(ThroughTheHostTest):
    backend = "cuda"

    def setUp(self):
        patch = mock.patch("texelview._cuda.Device.download", side_effect=AssertionError("it left the GPU"))
        patch.start()
        self.addCleanup(patch.stop)


class ClosingTest(unittest.TestCase):
    def test_training_goes_on_when_the_viewer_that_lent_memory_ends(self):
        torch = need_gpu_library("torch")
        viewer = start_viewer(self.addCleanup, "--backend", "cuda")
        image = torch.tensor(IMAGE, device="cuda")
        texelview.show(image)
        viewer.kill()
        viewer.wait()
        self.assertWarns(RuntimeWarning, texelview.show, image)
        start_viewer(self.addCleanup, "--backend", "cuda", on_same_socket=True)
        texelview.show(image * 2, strict=True)
        self.assertEqual(texelview.fetch().tobytes(), (IMAGE * 2).tobytes())
