"""`process` and `compare` on a GPU's arrays, against the CPU."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import texelview
from arrays import EVERY_KIND_OF_STEP, ArrayTest, textured
from texelview import compare, process, steps
from viewer import need_gpu_library

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
BATCH = textured((4, 3, 190, 301))
OF_PLANES = ("psnr", "ssim", "ms_ssim", "max_error", "differing_pixels", "mse", "mae", "max_abs")


class DeviceTest(ArrayTest):
    def setUp(self):
        super().setUp()
        self.torch = need_gpu_library("torch")

    def on_gpu(self, array):
        return self.torch.from_numpy(array).cuda()

    def test_steps_in_every_layout_and_type(self):
        gappy = BATCH.copy()
        gappy[2, 1, 7:11, 20:30] = np.nan
        for array, values, tolerance in (
            (BATCH, "data", 1e-4),
            (np.moveaxis(BATCH[..., :300], 1, -1).copy(), "data", 1e-4),
            (np.moveaxis(BATCH, 1, -1).copy(), "linear", 1e-4),
            (BATCH[0], "srgb", 1e-4),
            (BATCH[:, :1], "data", 1e-4),
            (BATCH[:, :2].astype(np.float16), "data", 1e-3),
            (BATCH[:2].astype(np.float64), "data", 1e-4),
            (gappy, "data", 1e-4),
            (textured((2, 90, 101, 3), np.uint8), "srgb", 1),
            (textured((2, 90, 101, 4), np.uint8), "data", 1),
            (textured((90, 101), np.int16), "data", 1),
        ):
            for some in (*EVERY_KIND_OF_STEP, [steps.scale(0.01)]):
                with self.subTest(shape=array.shape, type=array.dtype, values=values, steps=some):
                    found = process(self.on_gpu(array), some, values=values)
                    self.assertTrue(found.is_cuda)
                    found, expected = found.cpu().numpy(), process(array, some, values=values)
                    if values != "data" and 4 in expected.shape[-3:]:
                        # Colour under almost no alpha is mostly rounding.
                        alpha = np.take(expected, [3], expected.shape[-3:].index(4) - 3)
                        found, expected = (each * (alpha > alpha.max() / 20) for each in (found, expected))
                    self.assert_same_array(found, expected, tolerance)

    def test_edges_do_not_ring_and_moves_keep_every_bit(self):
        squares = self.on_gpu((BATCH > 0.55).astype(np.float32))
        for step in (steps.scale(0.25), steps.scale(2.5), steps.rotate(30)):
            result = process(squares, step)
            self.assertEqual((result.min().item(), result.max().item()), (0, 1))
        wide = self.on_gpu(np.random.default_rng(3).integers(-(2**62), 2**62, (3, 50, 61)))[:, 3:, ::2]
        self.assertTrue(process(wide, steps.rotate(90)).equal(wide.rot90(-1, (1, 2))))
        coarse = self.on_gpu(BATCH).bfloat16()
        for step in (steps.blur(2), steps.median(1), steps.flip("h")):
            self.assertTrue(process(coarse, step).equal(process(coarse.float(), step).bfloat16()))

    def test_stacks_of_several_axes(self):
        stack = textured((2, 6, 7, 20, 30))
        for some in ([steps.blur(1)], [steps.project("max")], [steps.median(1), steps.project("mean", "c")]):
            found = process(self.on_gpu(stack), some)
            self.assertTrue(found.is_cuda)
            self.assert_same_array(found.cpu().numpy(), process(stack, some), 5e-4)

    def test_more_frames_than_a_launch_counts(self):
        many = self.on_gpu(textured((70000, 1, 5, 6)))
        for step in (steps.blur(1), steps.erode(1)):
            self.assertTrue(process(many, step)[-2:].equal(process(many[-2:], step)))

    def test_metrics(self):
        other = BATCH + 0.1 * (textured(BATCH.shape, seed=2) - 0.5)
        other[1] = BATCH[1]
        gappy = other.copy()
        gappy[0, 0, 5, 6] = np.inf
        levels = [(np.moveaxis(each, 1, -1).clip(0, 1) * 255).astype(np.uint8) for each in (BATCH, other)]
        mask = textured((190, 301)) > 0.6
        for a, b, options in (
            (BATCH, other, {}),
            (BATCH * 2 - 1, other * 2 - 1, {"border": 5}),
            (BATCH * 900 + 300, other * 900 + 300, {}),
            (BATCH[0, 0], other[0, 0], {"data_range": 0.1}),
            (BATCH[:, :2, :20].astype(np.float16), other[:, :2, :20], {}),
            (BATCH, gappy, {}),
            (BATCH, other, {"values": "srgb"}),
            (BATCH, other, {"values": "linear"}),
            (*levels, {}),
            (*levels, {"values": "srgb"}),
            (*levels, {"values": "srgb", "mask": mask}),
            (levels[0][:1], other[:1], {"values": "srgb", "mask": mask}),
            (BATCH, other, {"mask": mask}),
        ):
            for metrics in (OF_PLANES, ()):
                with self.subTest(type=a.dtype, shape=a.shape, options=list(options), metrics=metrics):
                    there = {**options, "mask": self.on_gpu(mask)} if "mask" in options else options
                    found = compare(self.on_gpu(a), self.on_gpu(b), metrics, **there)
                    self.assert_same_figures(found, compare(a, b, metrics, **options), 1e-4)

    def test_cupy_and_jax(self):
        cupy, jax = need_gpu_library("cupy"), need_gpu_library("jax")
        expected = process(self.on_gpu(BATCH), steps.scale(0.5))
        for array in (cupy.asarray(BATCH), jax.numpy.asarray(BATCH)):
            result, again = process(array, steps.scale(0.5)), process(array * 2, steps.scale(0.5))
            self.assertEqual((type(result), result.device), (type(array), array.device))
            self.assertEqual(compare(result + 0, expected)["status"], "identical")
            self.assertEqual(compare(again, expected * 2)["status"], "identical")
        on_cpu = jax.device_put(BATCH, jax.devices("cpu")[0]).astype("bfloat16")
        result = process(on_cpu, steps.blur(1))
        self.assertEqual((result.device, result.dtype), (on_cpu.device, on_cpu.dtype))
        with self.assertRaisesRegex(texelview.Error, "two devices: a on GPU 0 and b on the CPU"):
            compare(expected, BATCH)

    def test_work_follows_the_callers_stream(self):
        torch = self.torch

        def late_fill(value):
            with torch.cuda.stream(torch.cuda.Stream()):
                image = torch.zeros(3, 64, 64, device="cuda")
                torch.cuda._sleep(50_000_000)
                return (
                    process(image.fill_(value), steps.erode(1) if value % 2 else steps.flip("h")).min().item()
                )

        with ThreadPoolExecutor(4) as threads:
            self.assertEqual(list(threads.map(late_fill, range(1, 9))), list(range(1, 9)))

    def test_a_thread_without_a_context_is_left_without(self):
        image = need_gpu_library("cupy").asarray(BATCH)

        def context_after_a_call():
            compare(image, image, "psnr")
            context = ctypes.c_void_p()
            ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context))
            return context.value

        with ThreadPoolExecutor(1) as thread:
            self.assertIsNone(thread.submit(context_after_a_call).result())

    def test_a_validation_loop_copies_nothing_to_the_host(self):
        torch = self.torch
        network = torch.nn.Conv2d(3, 3, 3, padding=1).cuda()
        truth = self.on_gpu(BATCH[..., :300])
        with (
            torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile,
            torch.no_grad(),
        ):
            for _ in range(3):
                small = process(truth, [steps.blur(1), steps.scale(0.5), steps.median(1)], values="srgb")
                restored = network(process(small, steps.scale(2), values="srgb"))
                compare(truth, restored, ("psnr", "ssim", "ms_ssim"), values="srgb", border=2)
                compare(truth, restored, values="srgb", mask=truth[:, 0] > 0.7)
                compare(truth * 255, restored)
            truth.new_ones(1).cpu()
        names = [event.name for event in profile.events()]
        self.assertTrue(any("resamplePlanes" in name for name in names))
        # The one that shows that the profile sees them.
        self.assertEqual(sum("toH" in name for name in names), 1)

    def test_memory_that_pytorch_only_caches_is_found(self):
        large = self.torch.rand(3, 2000, 3000, device="cuda")
        other = large + 0.01
        expected = compare(large, other)
        texelview.release_memory()
        self.addCleanup(self.torch.cuda.empty_cache)
        self.torch.empty(
            self.torch.cuda.mem_get_info()[0] - (64 << 20), dtype=self.torch.uint8, device="cuda"
        )
        self.assert_same_figures(compare(large, other), expected, 1e-9)

    def test_memory_goes_back(self):
        large = self.torch.rand(3, 4000, 6000, device="cuda")
        process(large, steps.median(1))
        compare(large, large.half(), "ms_ssim")
        self.assertLessEqual(texelview.gpu_memory(), 256 << 20)
        held, free = texelview.gpu_memory(), self.torch.cuda.mem_get_info()[0]
        texelview.release_memory()
        self.assertEqual(texelview.gpu_memory(), 0)
        self.assertGreaterEqual(self.torch.cuda.mem_get_info()[0], free + held * 0.9)
        self.assertEqual(process(large, steps.scale(0.5)).shape, (3, 2000, 3000))
