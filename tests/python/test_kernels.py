"""The step `cuda` from Python."""

import contextlib
import json
import os
from pathlib import Path
from unittest import mock

import numpy as np
import test_view
import texelview
from arrays import ArrayTest, textured
from texelview import process, steps
from viewer import need_gpu_library

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/kernels"
GAIN = (EXAMPLES / "gain.cu").read_text()


class ConsentTest(ArrayTest):
    def test_a_recipe_file_needs_it(self):
        Path("k.cu").write_text(GAIN)
        Path("r.json").write_text(json.dumps({"version": 1, "steps": [{"step": "cuda", "file": "k.cu"}]}))
        for call in (
            lambda: process(textured((9, 9)), "r.json"),
            lambda: texelview.view(textured((9, 9)), steps="r.json"),
        ):
            with self.assertRaisesRegex(texelview.Error, r"k\.cu, which is a program.*allow_kernels"):
                call()
        with mock.patch("texelview._kernels._allows_all", False):
            texelview.allow_kernels()
            self.assertIn("k.cu", texelview._recipe.as_text("r.json"))


class KernelTest(ArrayTest):
    def setUp(self):
        super().setUp()
        self.torch = need_gpu_library("torch")

    def test_arrays_keep_their_shape_and_their_place(self):
        for shape, values in (((2, 3, 40, 50), "data"), ((40, 50, 3), "srgb"), ((40, 50), "linear")):
            array = textured(shape)
            expected = process(array, steps.blur(2), values=values)
            kernel = steps.cuda(EXAMPLES / "gaussian.cu")
            np.testing.assert_allclose(process(array, kernel, values=values), expected, atol=1e-4)
            on_gpu = process(self.torch.from_numpy(array).cuda(), kernel, values=values)
            self.assertTrue(on_gpu.is_cuda)
            np.testing.assert_allclose(on_gpu.cpu().numpy(), expected, atol=1e-4)

    def test_a_fault_spares_the_programs_context(self):
        ones = self.torch.ones(20, 20, device="cuda")
        Path("k.cu").write_text(GAIN.replace("x * sizeof(float4), y", "x * sizeof(float4), y + 1"))
        with self.assertRaisesRegex(texelview.Error, "out of bounds"):
            process(ones, steps.cuda("k.cu", 2))
        Path("k.cu").write_text(GAIN)
        self.assertEqual(process(ones, steps.cuda("k.cu", 2)).sum().item(), 800)

    def test_a_changed_header_counts(self):
        Path("k.cu").write_text('#include "own.cuh"\n' + GAIN.replace("p.x", "FACTOR"))
        for factor in (2, 3):
            Path("own.cuh").write_text(f"#define FACTOR {factor}")
            self.assertEqual(process(np.ones((4, 4), np.float32), steps.cuda("k.cu"))[0, 0], factor)

    def test_no_helper_outlives_its_use(self):
        def helpers():
            found = []
            for file in Path("/proc").glob("[0-9]*/stat"):
                with contextlib.suppress(OSError):
                    found.append(file.read_text().split())
            return [each for each in found if each[1] == "(texel-kernels)" and int(each[3]) == os.getpid()]

        process(np.ones((4, 4), np.float32), steps.cuda(EXAMPLES / "copy.cu"))
        self.assertTrue(helpers())
        texelview.release_memory()
        self.assertFalse(helpers())


class ViewTest(test_view.ViewCase):
    def test_a_view_runs_it(self):
        need_gpu_library("torch")
        page = self.page(
            np.full((64, 64), 0.5, np.float32), steps=[steps.cuda(EXAMPLES / "gain.cu", 1, 0.25)]
        )
        page.do()
        self.assertIn("PSNR", page.figures)
