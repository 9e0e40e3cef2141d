import base64
import unittest

import nbclient
import nbformat
import numpy as np
from lab import Lab
from page import pixels_of
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from viewer import until

SET_UP = """
import os, time, numpy as np, torch, texelview
from texelview.notebook import _cells, _widget
noise = torch.rand(3, 2000, 3000, generator=torch.Generator().manual_seed(1))
def flat(value): return torch.full((1, 64, 64), float(value))
"""
NAME = "<img src=x onerror='window.hasRunName=1'>$x$"


def still_in(cell):
    return cell.outputs[-1].data["text/html"]


def picture_in(still):
    return pixels_of(base64.b64decode(still.partition("base64,")[2].partition('"')[0]))


class LabTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.lab = Lab(cls.addClassCleanup, scale=1.5, size=(1100, 900))
        cls.lab.network.delay, cls.lab.network.bits = 0.025, 100e6

    def open(self, *cells):
        self.lab.open(SET_UP, *cells)
        self.addCleanup(self.lab.command, "kernelmenu:shutdown")
        self.lab.run(0)
        return self.lab

    def mouse(self):
        return ActionChains(self.lab.browser, duration=0).move_to_element(self.lab.one(".texelview-stage"))

    def assert_shows_its_screenshot(self):
        def is_same():
            self.lab.evaluate("view.screenshot('own.png')")
            return np.array_equal(self.lab.picture(), pixels_of((self.lab.folder / "own.png").read_bytes()))

        until(is_same)

    def test_two_tensors_are_compared(self):
        options = f"names=['truth', {NAME!r}], metrics='psnr', height=300"
        lab = self.open(f"view = texelview.view(noise, noise + 0.125, {options})\nview")
        lab.run(1)
        until(lambda: "PSNR 18.06 dB" in lab.text("figures"))
        self.assertEqual(len(lab.all(".texelview")), 1)

        lab.control("wipe").click()
        lab.control("actual").click()
        until(lambda: lab.control("actual").get_attribute("aria-pressed") == "true")
        self.mouse().move_by_offset(-100, 0).click_and_hold().move_by_offset(40, 20).release().perform()
        self.assert_shows_its_screenshot()
        self.assertEqual(lab.picture().shape[0], 450)
        until(lambda: "B − A" in lab.text("readout"))
        x, y, _, red = lab.text("readout").replace(",", "").split()[:4]
        self.assertAlmostEqual(float(red), lab.evaluate(f"noise[0, {y}, {x}].item()"), 5)
        self.assertAlmostEqual(int(x), 1500 - 150, delta=2)

        self.mouse().scroll_from_origin(
            ScrollOrigin.from_element(lab.one(".texelview-stage")), 0, -100
        ).perform()
        until(lambda: "150%" in lab.text("top"))
        lab.control("difference").click()
        lab.control("gain").send_keys(Keys.CONTROL, "a", Keys.NULL, "2,5", Keys.ENTER)
        until(lambda: lab.control("gain").get_attribute("value") == "2.5")
        self.assert_shows_its_screenshot()
        lab.one(".texelview-screenshot").click()
        until((lab.folder / "texelview.png").exists)
        np.testing.assert_array_equal(pixels_of((lab.folder / "texelview.png").read_bytes()), lab.picture())

        fetched = lab.script("return performance.getEntriesByType('resource').map(each => each.name)")
        self.assertEqual([each for each in fetched if "//127.0.0.1:" not in each], [])

    def test_a_loop_is_watched_and_its_last_picture_saved(self):
        lab = self.open(
            f"""
view = texelview.view(flat(0), flat(0), names=['truth', {NAME!r}],
                      overlay={{{NAME!r}: flat(0) > 1}}, data_range=255, metrics='max_abs')
step = 0
while not os.path.exists("stop"):
    step += 1
    view.update(None, flat(step % 100))
    time.sleep(0.002)
view.update(None, flat(200))"""
        )
        lab.run(1, waits=False)
        seen = set()
        until(lambda: seen.add(lab.text("figures")) or len(seen) > 5)
        self.mouse().move_by_offset(200, 0).perform()
        until(lambda: "B − A" in lab.text("readout"))
        self.assertIn(NAME, lab.script("return document.querySelector('.texelview').textContent"))
        (lab.folder / "stop").touch()
        lab.wait_for_run()
        until(lambda: " 200" in lab.saved().cells[1].outputs[-1].data["text/plain"])
        last = picture_in(still_in(lab.saved().cells[1]))
        np.testing.assert_array_equal(last, lab.picture())
        self.assertFalse(lab.all(".texelview-still")[0].is_displayed())

        lab.command("kernelmenu:shutdown")
        lab.reload()
        shown = lab.one(".texelview-still img")
        np.testing.assert_array_equal(picture_in(shown.get_attribute("src")), last)
        self.assertEqual(shown.get_attribute("alt"), f"truth, {NAME}")
        self.assertNotIn("widget", lab.one(".jp-Notebook .jp-Cell:nth-of-type(2) .jp-OutputArea").text)
        self.assertFalse(lab.script("return window.hasRunName"))

    def test_views_end_with_their_cells(self):
        lab = self.open(
            "texelview.view(flat(1))",
            "view = texelview.view(flat(2), data_range=255)",
            "view.close()",
            "view.update(flat(77))",
        )
        for index in (1, 1, 1, 2):
            lab.run(index)
        self.assertEqual(lab.evaluate("len(_widget._open)"), 2)
        until(lambda: len(lab.all("[data-is-exact=true]")) == 2)

        lab.saved()
        lab.reload()
        until(lambda: len(lab.all("[data-is-exact=true]")) == 2)
        lab.run(4)
        until(lambda: lab.saved().cells[4].outputs)
        until(lambda: picture_in(still_in(lab.saved().cells[4]))[300, 700, 0] == 77)
        lab.select(1)
        lab.command("notebook:delete-cell")
        lab.run(2)
        self.assertIsNotNone(lab.evaluate("_cells._program._process.poll()"))
        until(lambda: not lab.all(".texelview"))
        self.assertTrue(lab.one(".texelview-still img").is_displayed())


class BatchTest(unittest.TestCase):
    def executed(self, *sources):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, (SET_UP, *sources))))
        return nbclient.execute(notebook).cells[1:]

    def test_a_notebook_that_is_run_without_a_browser_has_its_last_pictures(self):
        first, _, *others = self.executed(
            "view = texelview.view(flat(0), flat(0), data_range=255)",
            "view.update(flat(9), flat(200))",
            *["texelview.view(noise[:, :600, :600], noise[:, 1:601, :600]).close()"] * 4,
        )
        still = first.outputs[-1].data
        picture = pixels_of(base64.b64decode(still["image/png"]))
        self.assertEqual(picture[200, [200, 700], 0].tolist(), [9, 200])
        self.assertIn("PSNR 2.51 dB", still["text/plain"])
        for cell in others:
            self.assertIn("PSNR", still_in(cell))

    def test_a_loop_that_makes_views_keeps_few_open(self):
        count = "print(len(_widget._open))"
        cleared, _, kept, _ = cells = self.executed(
            "from IPython.display import clear_output\n"
            "for i in range(20): clear_output(wait=True); view = texelview.view(flat(i))\n"
            "clear_output(); display(view)",
            count,
            "for i in range(20): texelview.view(flat(i))",
            count,
        )
        self.assertEqual([cell.outputs[0].text for cell in cells[1::2]], ["1\n", "13\n"])
        self.assertIn("<img", still_in(cleared))
        self.assertEqual(sum("image/png" in each.data for each in kept.outputs), 20)
