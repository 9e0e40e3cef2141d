"""Arrays, steps and assertions for the tests of the engine inside Python."""

import json
import os
import subprocess
import tempfile
import unittest
import warnings

import numpy as np
from texelview import steps
from viewer import PROGRAM

EVERY_KIND_OF_STEP = (
    [],
    [steps.blur(2)],
    [steps.blur(0.7, edge="mirror")],
    [steps.blur(9, edge="wrap")],
    [steps.blur(60)],
    [steps.blur(1.5, edge="transparent")],
    [steps.sharpen(1, 0.8)],
    [steps.sharpen(6)],
    [steps.scale(0.25)],
    [steps.scale(0.072, 0.02)],
    [steps.scale(1.7, 0.6, edge="wrap")],
    [steps.scale(0.5, 1)],
    [steps.resize(40, 90, filter="bilinear")],
    [steps.scale(0.3, filter="nearest")],
    [steps.rotate(30)],
    [steps.rotate(-50, edge="mirror")],
    [steps.rotate(45, filter="lanczos", edge="clamp")],
    [steps.rotate(100, filter="bilinear")],
    [steps.rotate(10, filter="nearest", edge="wrap")],
    [steps.rotate(90), steps.flip("v")],
    [steps.crop(50, 31, 3, 5), steps.blur(1), steps.flip("h")],
    [steps.rotate(270), steps.straighten(4), steps.scale(0.5), steps.sharpen(1)],
    [steps.median(2)],
    [steps.gain(0.5), steps.erode(1, edge="wrap")],
    [steps.scale(0.5), steps.gain(0.5), steps.dilate(1), steps.sobel()],
    [steps.kernel([[1, 2, 1], [0, 3, 0], [0, 0, 1]], 8)],
    [steps.window(0.4)],
    [steps.formula("v * y / 200")],
    [steps.curve([[0, 0], [0.4, 0.6], [1, 1]])],
)


def textured(shape, dtype=np.float32, seed=1):
    """Waves under noise, over the range that pictures of the type have."""
    wave = sum(np.sin(axis * (0.05 + 0.07 * i)) for i, axis in enumerate(np.indices(shape, sparse=True)))
    values = 0.4 + 0.35 * wave / len(shape) + 0.2 * np.random.default_rng(seed).random(shape)
    return (values * (1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max)).astype(dtype)


def need(name):
    try:
        return __import__(name)
    except ImportError:
        if os.environ.get("CI"):
            raise
        raise unittest.SkipTest(f"needs {name}") from None


class ArrayTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        warnings.filterwarnings("ignore", "texelview: ")

    def command(self, *words, status=0, **arrays):
        for name, array in arrays.items():
            np.save(name, array)
        done = subprocess.run([PROGRAM, *words], capture_output=True, text=True, timeout=200)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def compared(self, *words, **more):
        return json.loads(self.command("compare", "--json", *words, **more).stdout)

    def assert_same_array(self, found, expected, tolerance=0):
        self.assertEqual((found.shape, found.dtype), (expected.shape, expected.dtype))
        np.testing.assert_allclose(found.astype(float), expected.astype(float), rtol=0, atol=tolerance)

    def assert_same_figures(self, found, expected, tolerance, key=""):
        if isinstance(expected, dict):
            self.assertEqual(set(found), set(expected))
            for each in set(expected) - {"name"}:
                self.assert_same_figures(found[each], expected[each], tolerance, each)
        elif key == "pairs":
            self.assertEqual(len(found), len(expected))
            for own, other in zip(found, sorted(expected, key=lambda pair: pair.get("frame", 1))):
                self.assert_same_figures(own, other, tolerance)
        elif isinstance(expected, float):
            self.assertAlmostEqual(found, expected, delta=tolerance * max(abs(expected), 1), msg=key)
        else:
            self.assertEqual(found, expected, key)
