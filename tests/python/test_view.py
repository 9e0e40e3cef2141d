import os
import signal
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import texelview
from page import Page, pixels_of
from texelview import steps
from texelview.notebook import _cells
from viewer import PROGRAM, until

RANDOM = np.random.default_rng(4)
#: Each fills half of a page at 100%.
NOISE = RANDOM.integers(0, 256, (2, 320, 320, 3), np.uint8)
#: Below the labels.
LOWER = slice(60, 240)


def flat(value, shape=(32, 32)):
    return np.full(shape, value, np.float32)


class ViewCase(unittest.TestCase):
    def page(self, *arrays, answers=True, **options):
        view = texelview.view(*arrays, display=False, **options)
        self.addCleanup(view.close)
        return Page(view, answers=answers)


class PictureTest(ViewCase):
    def test_at_rest_every_pixel_is_the_arrays_own(self):
        page = self.page(*NOISE, values="srgb")
        for half, array in ((slice(0, 310), NOISE[0][:, :310]), (slice(330, 640), NOISE[1][:, 10:])):
            page.shows(
                lambda picture, half=half, array=array: np.array_equal(picture[LOWER, half], array[LOWER])
            )

    def test_it_is_the_picture_of_its_screenshot_and_of_the_window(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        arrays = RANDOM.normal(size=(2, 90, 70)).astype("f4")
        page = self.page(*arrays, names=["a.npy", "b.npy"], mode="wipe", colormap="magma")
        page.view.screenshot(folder / "view.png")
        for name, array in zip("ab", arrays):
            np.save(folder / name, array)
        words = "a.npy b.npy --view wipe --display-colormap magma --size 640x320 --screenshot window.png"
        subprocess.run(
            [PROGRAM, *words.split()],
            cwd=folder,
            check=True,
            env={**os.environ, "QT_QPA_PLATFORM": "offscreen"},
        )
        own, window = (pixels_of((folder / name).read_bytes()) for name in ("view.png", "window.png"))
        np.testing.assert_array_equal(own, window)
        page.shows(lambda picture: np.array_equal(picture, own))
        self.assertRaisesRegex(texelview.Error, "overwrite=True", page.view.screenshot, folder / "window.png")

    def test_a_drag_pans_and_what_travels_does_not_follow_the_arrays_size(self):
        large = RANDOM.integers(0, 256, (2000, 3000, 3), np.uint8)
        page = self.page(large, values="srgb")
        page.set("actual")
        page.shows(lambda picture: np.array_equal(picture[LOWER], large[840:1160, 1180:1820][LOWER]))
        page.drag((300, 200), (250, 170))
        page.shows(lambda picture: np.array_equal(picture[LOWER], large[870:1190, 1230:1870][LOWER]))
        self.assertLess(sum(each["bytes"] for each in page.packets), large.nbytes / 4)

    def test_flicker_sends_each_side_once(self):
        page = self.page(*NOISE, values="srgb", mode="flicker")
        page.set("actual")
        for side in (0, 1, 0, 1):
            page.shows(lambda picture, side=side: np.array_equal(picture[LOWER, 160:480], NOISE[side][LOWER]))
        self.assertEqual(page.packets[-1]["bytes"], 0)

    def test_a_page_that_cannot_answer_still_gets_the_newest_in_small_packets(self):
        page = self.page(NOISE[0], values="srgb", answers=False)
        for step in range(30):
            page.view.update(NOISE[0] + np.uint8(step))
            page.do()
        page.shows(lambda picture: np.array_equal(picture[LOWER, 160:480], NOISE[0][LOWER] + np.uint8(29)))
        self.assertLess(max(each["bytes"] for each in page.packets), 100_000)


class NumbersTest(ViewCase):
    def test_the_pointer_reads_true_values(self):
        a = np.arange(100, dtype=np.int64).reshape(10, 10) + 2**40
        readout = self.page(a, a + 7).readout(100, 160)
        x, y = map(int, readout[""].split(", "))
        self.assertEqual(
            (readout["A"], readout["B"], readout["B − A"]), (str(a[y, x]), str(a[y, x] + 7), "+7")
        )

    def test_the_figures_are_those_of_compare(self):
        a = RANDOM.random((64, 64, 3), np.float32)
        b = np.round(a * 8) / 8
        for options in ({"values": "srgb"}, {"data_range": 4}):
            expected = texelview.compare(a, b, ["psnr", "ssim"], **options)
            figures = self.page(a, b, metrics=["psnr", "ssim"], **options).figures
            self.assertEqual(list(figures)[1:], ["PSNR", "SSIM"])
            self.assertEqual(figures["PSNR"], f"{expected['psnr']:.2f} dB")
            self.assertEqual(figures["SSIM"], f"{expected['ssim']:.5f}")

    def test_a_region_is_measured_alone(self):
        a, b = flat(0.5), flat(0.5)
        b[:, 24:] = 1
        page = self.page(a, b)
        page.drag((20, 100), (150, 200), shift=True)
        self.assertRegex(page.figures.popitem()[1], "^0")
        page.do({"type": "escape"})
        self.assertEqual(page.figures["Differing pixels"], "256 (25.0%)")

    def test_range_and_colour_map(self):
        page = self.page(flat(30))
        page.set("low", 20)
        page.set("high", 40)
        page.shows(lambda picture: (abs(picture[160, 320].astype(int) - 128) <= 1).all())
        page.set("colormap", 1)
        page.shows(lambda picture: np.allclose(picture[160, 320], (33, 145, 140), atol=2))

    def test_a_slider_changes_its_step_on_both_sides(self):
        page = self.page(flat(1), flat(2), steps=[steps.formula("v * p1", p1=3), steps.blur(2)])
        self.assertNotIn("step0.p2", page.controls)
        page.set("step0.p1", 5)
        page.set("step1.sigma.slider", 0)
        readout = page.readout(100, 160)
        self.assertEqual((readout["A"], readout["B"]), ("5", "10"))
        self.assertEqual(page.view.steps[1]["sigma"], float(page.controls["step1.sigma"]["value"]))
        np.testing.assert_allclose(texelview.process(flat(1), page.view.steps), 5)

    def test_stacks_have_a_slider_a_mosaic_and_overlays(self):
        stack = np.arange(6, dtype="f4")[:, None, None] + flat(0)
        page = self.page(stack, stack * 2, overlay=(stack.astype(np.uint8) + 10, "labels"))
        page.set("axisN", 4)
        self.assertEqual(page.readout(100, 160)["B"], "8")
        self.assertIn(["", "overlay: 14"], page.state["readout"])
        page.set("mosaic")
        self.assertNotIn("axisN", page.controls)
        page.do(page.at("press", 160, 100), page.at("release", 160, 100))
        self.assertEqual(page.controls["axisN"]["text"], "2 of 6")

    def test_the_gain_fits_a_small_error(self):
        page = self.page(flat(0.5), flat(0.5 + 2**-9), mode="difference")
        page.set("fitGain")
        self.assertEqual(page.controls["gain"]["value"], "512")

    def test_several_candidates(self):
        page = self.page(flat(0), flat(0.5), flat(0.25), metrics="mae")
        self.assertTrue(page.controls["grid"]["value"])
        page.set("b", 1)
        self.assertEqual(float(page.figures["MAE"]), 0.25)


class LifeTest(ViewCase):
    def test_the_newest_update_wins_and_no_pair_is_mixed(self):
        page = self.page(flat(0), flat(1), names=["truth", "ours"], metrics="max_abs")
        seen, receive = set(), page.view.send

        def watch(message, files):
            seen.update(text for _, text in message.get("figures", [])[1:])
            receive(message, files)

        page.view.send = watch
        a, b = flat(0), flat(1)
        for _ in range(2000):
            page.view.update(np.add(a, 1, out=a), np.add(b, 1, out=b))
        a[:] = -1
        self.assertEqual(page.readout(100, 160)["A"], "2000")
        self.assertEqual(set(map(float, seen)), {1})
        page.view.update(ours=flat(7))
        self.assertEqual(page.readout(100, 160)["B − A"], "-1993")

    def test_an_update_never_waits(self):
        page = self.page(flat(0))
        os.kill(_cells._program._process.pid, signal.SIGSTOP)
        for step in range(50):
            page.view.update(flat(step, (1000, 1000)))
        os.kill(_cells._program._process.pid, signal.SIGCONT)
        self.assertEqual(page.readout(320, 160)["="], "49")

    def test_views_share_a_program_that_ends_with_the_last(self):
        first, second = self.page(flat(1)), self.page(flat(2))
        program = _cells._program._process
        first.view.update(flat(3))
        first.view.close()
        self.assertEqual(second.readout(320, 160)["="], "2")
        second.view.close()
        self.assertIsNotNone(program.poll())
        self.assertWarnsRegex(RuntimeWarning, "closed", first.view.update, flat(4))

    def test_a_loop_outlives_the_program(self):
        page = self.page(flat(1))
        _cells._program._process.kill()
        until(lambda: "has ended" in page.state.get("notice", ""))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(3):
                page.view.update(flat(2))
                page.view._outbox.flush()
        self.assertEqual(len(caught), 1)
        self.assertEqual(self.page(flat(5)).readout(320, 160)["="], "5")

    def test_mistakes_are_named(self):
        for cause, arrays, options in (
            ("1 to 9 arrays", [], {}),
            ("2 that differ", [flat(0)] * 2, {"names": ["a", "a"]}),
            ("is no image", [flat(0), None], {}),
            ("colormap", [flat(0)], {"colormap": "jet"}),
            ("mode", [flat(0)], {"mode": "grid"}),
            ("metrics", [flat(0)], {"metrics": ["psrn"]}),
            ("absent.cube", [flat(0)], {"steps": [steps.lut("absent.cube")]}),
            ("no image 'b'", [flat(0)], {"overlay": {"b": flat(0)}}),
            ("height", [flat(0)], {"height": "50%"}),
        ):
            with self.subTest(cause):
                self.assertRaisesRegex(texelview.Error, cause, texelview.view, *arrays, **options)
        self.assertTrue(_cells._program.has_ended)
        with self.assertWarnsRegex(RuntimeWarning, "no notebook"):
            view = texelview.view(flat(0), flat(0))
        self.addCleanup(view.close)
        self.assertRaisesRegex(texelview.Error, "None for each", view.update, flat(1))
