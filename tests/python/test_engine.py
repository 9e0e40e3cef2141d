"""`process` and `compare` on the CPU, against the commands."""

import inspect
import json
import multiprocessing
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import texelview
from arrays import EVERY_KIND_OF_STEP, ArrayTest, need, textured
from texelview import compare, process, steps

BATCH = textured((5, 3, 60, 70))
IMAGE = textured((60, 70, 3))
LARGE = textured((1100, 1200))


def save_recipe(some, path="recipe.json", **more):
    Path(path).write_text(json.dumps({"version": 1, "steps": list(map(dict, some)), **more}))


def blurred_sum(sigma):
    return float(process(LARGE, [steps.blur(sigma), steps.median(1)]).sum(dtype=float))


class ProcessTest(ArrayTest):
    def processed(self, *words, **arrays):
        self.command("process", *words, "-o", "out.npy", "--overwrite", "--backend", "cpu", **arrays)
        return np.load("out.npy")

    def test_gives_the_numbers_of_the_command(self):
        gappy = IMAGE.copy()
        gappy[7:11, 20:30, 1] = np.nan
        for array in (BATCH, gappy, textured((60, 70), np.uint16)):
            for some in EVERY_KIND_OF_STEP:
                with self.subTest(shape=array.shape, steps=some):
                    save_recipe(some)
                    result = process(array, some)
                    expected = self.processed("a.npy", "--recipe", "recipe.json", a=array)
                    # A file's writer rounds a half upwards, and the engine to even.
                    self.assert_same_array(result, expected, int(array.dtype.kind == "u"))

    def test_pictures_are_filtered_in_linear_light(self):
        photo = textured((60, 70, 3), np.uint8)
        Path("a.ppm").write_bytes(b"P6 70 60 255\n" + photo.tobytes())
        for light in ("linear", "encoded"):
            expected = self.processed("a.ppm", "--blur", "3", "--rotate", "20", "--light", light)
            found = process(photo, [steps.blur(3), steps.rotate(20)], values="srgb", light=light)
            self.assert_same_array(found, expected)
        stripes = np.array([[0, 1]] * 2, np.float32)
        for values, mean in (("srgb", 0.7354), ("linear", 0.5), ("data", 0.5)):
            grey = process(stripes, steps.resize(1, 1, filter="bilinear"), values=values)
            self.assertAlmostEqual(grey.item(), mean, 3)

    def test_every_form_of_steps_gives_one_result(self):
        listed = [{"step": "Blur", "sigma": 2, "edge": "Wrap"}, {"step": "sobel", "enabled": False}]
        Path("saved.json").write_text(
            "\ufeff" + json.dumps({"version": 1, "steps": listed}), encoding="utf-8"
        )
        expected = process(IMAGE, [steps.blur(2, edge="wrap")])
        for some in (
            listed,
            listed[0],
            "saved.json",
            Path("saved.json"),
            steps.blur(np.int8(2), edge="wrap"),
        ):
            self.assert_same_array(process(IMAGE, some), expected)

    def test_the_stored_recipe_runs_with_its_files(self):
        Path("in").mkdir()
        for name in ("recipe-v1.json", "warm.cube"):
            Path("in", name).write_bytes((Path(__file__).parent.parent / "formats" / name).read_bytes())
        photo = textured((60, 70, 3), np.uint8)
        Path("a.ppm").write_bytes(b"P6 70 60 255\n" + photo.tobytes())
        for shade in ("0.5", "0.25"):
            self.command(
                "process",
                "a.ppm",
                "--crop",
                "20x10+0+0",
                "--gain",
                shade,
                "-o",
                "in/second.png",
                "--overwrite",
            )
            expected = self.processed("a.ppm", "--recipe", "in/recipe-v1.json")
            self.assert_same_array(process(photo, "in/recipe-v1.json", values="srgb"), expected)

    def test_each_step_of_the_command_has_a_typed_function(self):
        section = self.command("--help").stdout.split("\n\n")[1].splitlines()[1:]
        names = [line.split()[0][2:].replace("-", "_") for line in section]
        self.assertEqual(steps.__all__, ["Step", *names])
        self.assertEqual(list(inspect.signature(steps.sharpen).parameters), ["sigma", "amount", "edge"])
        self.assertIn("from 0 to 1000 px", steps.blur.__doc__)

    def test_layout_and_type_stay(self):
        some = [steps.scale(0.5), steps.median(1)]
        expected = process(BATCH, some)
        self.assertEqual(expected.shape, (5, 3, 30, 35))
        for axes in ("NYXC", "CNYX", "XYCN"):
            order = ["NCYX".index(axis) for axis in axes]
            self.assert_same_array(
                process(BATCH.transpose(order).copy(), some, axes=axes), expected.transpose(order)
            )
        self.assert_same_array(process(BATCH[::-2, :, :, ::-1], steps.flip("h")), BATCH[::-2])
        self.assert_same_array(process(BATCH.astype(">f4"), some), expected)
        self.assertTrue(process(BATCH.transpose(0, 2, 3, 1), some).transpose(0, 3, 1, 2).flags.c_contiguous)
        for dtype in (bool, np.int8, np.int64, np.uint32, np.float16, np.float64):
            labels = (IMAGE * 2).astype(np.uint8).astype(dtype)
            self.assert_same_array(
                process(labels, steps.scale(2, filter="nearest")), labels.repeat(2, 0).repeat(2, 1)
            )

    def test_what_a_mask_hides_stays_hidden(self):
        hidden = np.ma.masked_greater(np.array([[1, 1, 9, 1]] * 3, np.float32), 5)
        result = process(hidden, steps.blur(1))
        self.assertEqual(result.mask.tolist(), hidden.mask.tolist())
        self.assertAlmostEqual(result.max(), 1, 5)

    def test_torch(self):
        torch = need("torch")
        batch = torch.tensor(BATCH, requires_grad=True).contiguous(memory_format=torch.channels_last)
        result = process(batch, steps.blur(2))
        self.assertTrue(result.is_contiguous(memory_format=torch.channels_last))
        self.assert_same_array(result.numpy(), process(BATCH, steps.blur(2)))
        coarse = batch.detach().bfloat16()
        self.assertTrue(
            process(coarse, steps.blur(2)).equal(process(coarse.float(), steps.blur(2)).bfloat16())
        )
        self.assertEqual(compare(torch._neg_view(batch.detach()), -BATCH)["status"], "identical")


class CompareTest(ArrayTest):
    def test_gives_the_dict_of_the_command(self):
        a = textured((3, 3, 180, 190)) * np.array([1, 20, 5], np.float32)[:, None, None, None]
        b = a + 0.05 * textured(a.shape, seed=2)
        b[0] = a[0]
        b[2, 1, 40, 50] = np.nan
        mask = (textured((180, 190)) > 0.6).astype(np.uint8)
        np.save("mask.npy", mask)
        for first, second, words, options in (
            (a[1], b[1], [], {}),
            (a[1:], b[1:], ["--metrics", "all"], {"metrics": "all"}),
            (a[::-1], b[::-1], ["--only", "ssim,psnr"], {"metrics": ["ssim", "psnr"]}),
            (a[1], b[1], ["--range", "0,50", "--border", "4"], {"data_range": 50, "border": 4}),
            (a[1:], b[1:], ["--mask", "mask.npy"], {"mask": mask}),
            (a[1, 0, :8], b[1, 0, :8], [], {}),
        ):
            with self.subTest(words):
                axes = ("--axes", "NCYX"[-first.ndim :])
                expected = self.compared(
                    "a.npy", "b.npy", "--backend", "cpu", *axes, *words, a=first, b=second
                )
                self.assert_same_figures(compare(first, second, **options), expected, 1e-9)
        self.assertEqual(compare(a, b)["status"], "differs")

    def test_pictures_and_a_mask_for_each(self):
        a, b = (textured((2, 60, 70, 3), np.uint8, seed) for seed in (1, 2))
        masks = textured((2, 60, 70)) > 0.6
        pairs = compare(a, b, values="srgb", mask=masks)["pairs"]
        for i, pair in enumerate(pairs):
            for name, image in (("a", a[i]), ("b", b[i])):
                Path(f"{name}.ppm").write_bytes(b"P6 70 60 255\n" + image.tobytes())
            (expected,) = self.compared("a.ppm", "b.ppm", "--backend", "cpu", "--mask", "m.npy", m=masks[i])[
                "pairs"
            ]
            self.assert_same_figures(pair, {**expected, "frame": i + 1}, 1e-9)

    def test_a_mask_serves_levels_and_encoded_floats(self):
        a, b = (textured((60, 70, 3), np.uint8, seed) for seed in (1, 2))
        options = {"values": "srgb", "mask": textured((60, 70)) > 0.6}
        expected = compare(a, b, **options)
        self.assert_same_figures(compare(a, b / np.float32(255), **options), expected, 1e-4)
        self.assert_same_figures(compare(a / 255, b, **options), expected, 1e-4)
        self.assert_same_figures(compare(a, b / 255, "mae", **options), compare(a, b, "mae", **options), 1e-4)

    def test_psnr_by_hand(self):
        zeros = np.zeros((20, 20), np.uint8)
        self.assertAlmostEqual(compare(zeros, zeros + 5, "psnr", data_range=50)["psnr"], 20, 5)


class BadInputTest(ArrayTest):
    def test_each_names_its_cause(self):
        Path("broken.json").write_text('{"version": 1, "steps": [{"step": "blur", "sigma": 2,}]}')
        Path("newer.json").write_text('{"version": 2, "steps": []}')
        Path("text.png").write_text("no picture")
        for cause, call in (
            (r"shape \(5,\)", lambda: process(np.zeros(5), [])),
            (r"shape \(0, 5\)", lambda: process(np.zeros((0, 5)), [], axes="YX")),
            (r"shape \(2, 0, 9, 9\)", lambda: process(np.zeros((2, 0, 9, 9)), [])),
            ("complex64", lambda: process(IMAGE.astype(np.complex64), [])),
            ("no image", lambda: process(None, [])),
            ("takes an array", lambda: process("a.png", [])),
            ("int64 is no picture", lambda: compare(*[IMAGE.astype(int)] * 2, values="srgb")),
            ("MODULE:FUNCTION", lambda: compare(IMAGE, IMAGE, [len])),
            ("do not fit", lambda: process(IMAGE, [], axes="YX")),
            ("axes must", lambda: process(IMAGE, [], axes="YYC")),
            ("values must", lambda: process(IMAGE, [], values="rgb")),
            ("no step 'blurr'; did you mean 'blur'", lambda: process(IMAGE, [{"step": "blurr"}])),
            ("a step is a dict", lambda: process(IMAGE, ["blur"])),
            ("blur: sigma is missing", lambda: process(IMAGE, [{"step": "blur"}])),
            ("no key 'sgima'", lambda: process(IMAGE, [{"step": "blur", "sgima": 1}])),
            ("sigma must be a number", lambda: steps.blur("2")),
            ("sigma must be from 0", lambda: process(IMAGE, steps.blur(np.nan))),
            ("crop", lambda: process(IMAGE, steps.crop(500, 5, 0, 0))),
            ("broken.json: .*line 1", lambda: process(IMAGE, "broken.json")),
            ("version is 2", lambda: process(IMAGE, "newer.json")),
            ("absent.cube: No such file", lambda: process(IMAGE, steps.lut("absent.cube"))),
            ("text.png", lambda: process(IMAGE, steps.add("text.png"))),
            ("sizes differ: 70x60 and 70x59", lambda: compare(IMAGE, IMAGE[1:])),
            ("channels differ", lambda: compare(IMAGE, IMAGE[..., 0])),
            ("5 and 4 images", lambda: compare(BATCH, BATCH[1:])),
            ("no metric 'pnsr'", lambda: compare(IMAGE, IMAGE, ["pnsr"])),
            ("data_range must", lambda: compare(IMAGE, IMAGE, data_range=0)),
            ("data_range is for data", lambda: compare(IMAGE, IMAGE, data_range=1, values="srgb")),
            ("leaves nothing", lambda: compare(IMAGE, IMAGE, border=30)),
            ("negative", lambda: compare(IMAGE, IMAGE, border=-1)),
            ("mask of shape", lambda: compare(IMAGE, IMAGE, mask=np.zeros((5, 5)))),
            ("covers everything", lambda: compare(IMAGE, IMAGE, mask=np.ones((60, 70)))),
        ):
            with self.subTest(cause), self.assertRaisesRegex(texelview.Error, cause):
                call()


class WarningTest(ArrayTest):
    def test_what_would_mislead_is_warned_of(self):
        diverged = BATCH.copy()
        diverged[3] = np.nan
        for cause, call in (
            ("1 of 5 pairs differ by a NaN", lambda: compare(BATCH, diverged, "psnr")),
            (
                "ms_ssim needs 176 pixels a side, and has 56",
                lambda: compare(BATCH, BATCH, "ms_ssim", border=2),
            ),
            ("tonemap takes 1 for white", lambda: process(IMAGE.astype(np.uint8), steps.tonemap("aces"))),
        ):
            with self.subTest(cause), self.assertWarnsRegex(RuntimeWarning, cause):
                call()


class GuestTest(ArrayTest):
    def python(self, code):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=200
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_threads_and_forks_beside_a_busy_thread(self):
        expected = [blurred_sum(sigma) for sigma in (1, 2, 3, 4)]
        with ThreadPoolExecutor(4) as threads:
            self.assertEqual(list(threads.map(blurred_sum, (1, 2, 3, 4))), expected)
        stop = threading.Event()
        self.addCleanup(stop.set)
        threading.Thread(
            target=lambda: all(blurred_sum(1) and not stop.is_set() for _ in range(10**4))
        ).start()
        with multiprocessing.get_context("fork").Pool(4) as workers:
            self.assertEqual(workers.map_async(blurred_sum, (1, 2, 3, 4)).get(100), expected)

    def test_no_qt_is_loaded_and_the_engine_only_when_needed(self):
        before, after = self.python("""
            import numpy, texelview
            print(open("/proc/self/maps").read(), "then")
            texelview.process(numpy.ones((9, 9)), texelview.steps.blur(1))
            print(open("/proc/self/maps").read())
        """).split(" then\n")
        self.assertNotIn("libtexelview", before)
        self.assertIn("libtexelview-engine", after)
        self.assertNotIn("libQt", after)

    def test_beside_other_libraries_in_either_order(self):
        for name in ("cv2", "PyQt6", "torch"):
            need(name)
        others = """
            import cv2, torch
            from PyQt6.QtWidgets import QApplication
            application = QApplication(["", "-platform", "offscreen"])
            print(round(cv2.medianBlur(a, 5).sum()), torch.ones(500, 500).sum(0).mean().item())
        """
        ours = """
            import texelview
            print(round(texelview.process(a, texelview.steps.median(2)).sum()), 500.0)
        """
        start = "\n            import numpy; a = numpy.random.default_rng(1).random((900, 900), 'f4')"
        for code in (others + ours, ours + others):
            first, second = self.python(start + code).splitlines()
            self.assertEqual(first, second)
