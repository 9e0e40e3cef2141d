import os
import socket
import stat
import struct
import tempfile
import threading
import unittest
import warnings
from types import SimpleNamespace
from unittest import mock

import numpy as np
import texelview
from texelview._arrays import any_shape_of
from viewer import PROGRAM, start_viewer, use_own_folder

random = np.random.default_rng(1)


class Foreign:
    """An array of some other library, which only DLPack reaches."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def write_placed_exr(path, left, side=20):
    """A grey square in the top rows of a display window of 100 by 100, uncompressed."""
    attributes = (
        (b"channels", b"chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
        (b"compression", b"compression", b"\0"),
        (b"dataWindow", b"box2i", struct.pack("<4i", left, 0, left + side - 1, side - 1)),
        (b"displayWindow", b"box2i", struct.pack("<4i", 0, 0, 99, 99)),
    )
    header = struct.pack("<2i", 20000630, 2)
    for name, kind, value in attributes:
        header += name + b"\0" + kind + b"\0" + struct.pack("<i", len(value)) + value
    header += b"\0"
    rows = [struct.pack(f"<2i{side}f", y, 4 * side, *[0.5] * side) for y in range(side)]
    offsets = (len(header) + 8 * side + y * len(rows[0]) for y in range(side))
    with open(path, "wb") as file:
        file.write(header + struct.pack(f"<{side}Q", *offsets) + b"".join(rows))


class HostTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        start_viewer(cls.addClassCleanup, "--backend", "cpu")

    def assert_holds(self, expected, name="image"):
        found = texelview.fetch(name)
        self.assertEqual((found.shape, found.dtype), (expected.shape, expected.dtype))
        self.assertEqual(found.tobytes(), expected.tobytes())

    def test_every_type_comes_back_bit_for_bit(self):
        for code in ("u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"):
            for channels in (1, 2, 3, 4):
                bits = random.integers(0, 256, (6, 7, channels * int(code[1])), np.uint8).view(code)
                for values in ("data", "linear", "srgb"):
                    texelview.show(bits, values=values)
                    self.assert_holds(bits)
        texelview.show(np.eye(5, dtype=bool))
        self.assert_holds(np.eye(5, dtype=bool)[..., None])

    def test_layouts_are_those_of_npy_files(self):
        image = random.random((9, 8, 3), np.float32)
        for sent, expected in (
            (image.transpose(2, 0, 1), image),
            (np.asfortranarray(image), image),
            (image[::-1, ::-2], image[::-1, ::-2]),
            (image.astype(">f4"), image),
            (image[..., 0], image[..., :1]),
            (image[:3], image[:3]),
            (image.transpose(2, 0, 1)[None], image),
            (np.stack([image, -image]), np.stack([image, -image])),
            (Foreign(image.transpose(2, 0, 1)[:, 1:]), image[1:]),
        ):
            texelview.show(sent)
            self.assert_holds(expected)

    def test_updates_change_their_rectangle_only(self):
        expected = np.zeros((40, 50, 3), np.uint16)
        texelview.show(expected, "näme <b>")
        for _ in range(200):
            x, y = random.integers(0, 30, 2)
            expected[y : y + 10, x : x + 20] = patch = random.integers(0, 65536, (10, 20, 3), np.uint16)
            texelview.update("näme <b>", patch, x, y)
        self.assert_holds(expected, "näme <b>")

    def test_measures_are_those_of_compare(self):
        texelview.show(np.full((20, 20), 0.5), "a")
        texelview.show(np.full((20, 20), 0.6), "b")
        figures = texelview.measure("a", "b", ["mae"])
        self.assertAlmostEqual(figures["psnr"], 20, 3)
        self.assertAlmostEqual(figures["mae"], 0.1, 5)
        self.assertEqual(figures["differing_pixels"], 400)
        self.assertIsNone(texelview.measure("a", "a")["psnr"])

    def test_a_batch_is_measured_whole(self):
        batch = random.random((5, 12, 14, 3), np.float32)
        texelview.show(batch, "batch")
        batch[3] /= 2
        texelview.show(batch, "halved")
        figures = texelview.measure("batch", "halved")
        self.assertEqual((figures["status"], figures["range"]), ("differs", [0, 1]))
        self.assertEqual(len(figures["pairs"]), 5)
        self.assertEqual([pair["frame"] for pair in figures["pairs"] if pair["differing_pixels"]], [4])

    def test_failures_give_their_cause_and_lose_nothing(self):
        image = np.ones((8, 8, 1), np.float32)
        texelview.show(image, "kept")
        texelview.show(np.ones((9, 8), np.float32), "taller")
        for call, cause in (
            (lambda: texelview.update("kept", image, 1, 0, strict=True), "does not lie within"),
            (lambda: texelview.update("kept", image, -1, 2**40, strict=True), "does not lie within"),
            (lambda: texelview.update("kept", image.astype(float)), "float64"),
            (lambda: texelview.update("absent", image, strict=True), "absent"),
            (lambda: texelview.close("absent", strict=True), "absent"),
            (lambda: texelview.measure("kept", "taller"), "8x9"),
            (lambda: texelview.measure("kept", "kept", ["nonsense"]), "nonsense"),
            (lambda: texelview.show(np.ones(5)), "shape"),
            (lambda: texelview.show(np.ones((5, 5), complex)), "complex"),
            (lambda: texelview.show(image, values="rgb"), "srgb"),
            (lambda: texelview.show(np.ones((1, 2**20 + 1), np.uint8)), "1048577"),
            (lambda: texelview.screenshot("/absent/shot.png"), "absent"),
            (lambda: texelview.update("kept", image, 1.5, 0), "whole numbers"),
        ):
            with self.assertRaisesRegex(texelview.Error, cause):
                call()
        self.assert_holds(image, "kept")
        texelview.close("kept")
        self.assertRaises(texelview.Error, texelview.fetch, "kept")

    def test_a_closed_image_or_a_tile_over_the_edge_warns_once(self):
        image = np.ones((8, 8, 1))
        texelview.show(image, "edge")
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            for x in (1, 2, -3):
                texelview.update("edge", image * 2, x, 0)
                texelview.update("closed", image)
                texelview.close("closed")
        self.assertEqual([each.filename for each in heard], [__file__] * 2)
        self.assert_holds(image, "edge")

    def test_what_a_mask_hides_is_missing(self):
        hidden = np.eye(5, 6, dtype=bool)[..., None]
        numbers = np.full(hidden.shape, 51, np.uint8)
        for array, values, expected in (
            (numbers.astype(np.float16), "data", np.float16(51)),
            (numbers, "data", np.float32(51)),
            (numbers.astype(np.int32) + 2**24, "data", np.float64(2**24 + 51)),
            (numbers, "srgb", np.float32(0.2)),
        ):
            texelview.show(np.ma.array(array, mask=hidden), values=values)
            texelview.update("image", np.ma.array(array[:1, 1:]), 1, 0)
            self.assert_holds(np.where(hidden, np.nan, expected).astype(expected.dtype))

    def test_a_lazy_negation_is_made(self):
        image = random.random((5, 6, 1))
        lazy = Foreign(image)
        lazy.resolve_neg = lambda: Foreign(-image)
        texelview.show(lazy)
        self.assert_holds(-image)

    def test_other_makers_devices_go_through_the_host(self):
        image = random.random((5, 6, 1))

        def no_device():
            raise BufferError("it lies on several")

        rocm = {"__dlpack_device__": lambda: (10, 0), "__dlpack__": lambda: None}
        for array in (
            SimpleNamespace(**rocm, cpu=lambda: image),
            SimpleNamespace(**rocm, get=lambda: image),
            SimpleNamespace(__dlpack_device__=no_device, __dlpack__=lambda dl_device: image.__dlpack__()),
        ):
            texelview.show(np.zeros((5, 5)))
            texelview.show(array)
            self.assert_holds(image)

    def test_a_tensor_is_taken_while_its_own_gpu_is_current(self):
        image = random.random((5, 6, 1))
        torch = mock.MagicMock()

        class Tensor:
            __module__ = "torch"

            def __dlpack_device__(self):
                return 2, 3

            def __dlpack__(self, stream):
                torch.cuda.device.assert_called_once_with(3)
                torch.cuda.device.return_value.__enter__.assert_called_once()
                torch.cuda.device.return_value.__exit__.assert_not_called()
                return image.__dlpack__()

        with mock.patch.dict("sys.modules", torch=torch), mock.patch("texelview._cuda.device") as device:
            self.assertIs(any_shape_of(Tensor(), False).device, device.return_value)

    def test_without_waiting_the_newest_copy_arrives_in_its_order(self):
        array = np.zeros((40, 40, 1), np.int32)
        for _ in range(300):
            texelview.show(np.add(array, 1, out=array), "loop", wait=False)
        texelview.update("loop", array[:5] * 2, wait=False)
        array[:5] *= 2
        expected = array.copy()
        array[:] = 0
        self.assert_holds(expected, "loop")
        self.assertRaisesRegex(texelview.Error, "wait=True", texelview.show, array, strict=True, wait=False)

    def test_threads_take_turns(self):
        def send(number):
            for _ in range(20):
                texelview.show(np.full((30, 30), number), f"thread {number}")

        threads = [threading.Thread(target=send, args=(number,)) for number in range(3)]
        for thread in threads:
            thread.start()
        for number, thread in enumerate(threads):
            thread.join()
            self.assert_holds(np.full((30, 30, 1), number), f"thread {number}")

    def test_only_the_user_can_reach_the_socket(self):
        self.assertEqual(stat.S_IMODE(os.stat(os.environ["TEXELVIEW_SOCKET"]).st_mode), 0o600)


class LifeTest(unittest.TestCase):
    def test_a_screenshot_shows_the_last_update(self):
        start_viewer(self.addCleanup, "--backend", "cpu")
        for level in range(100, 201):
            texelview.show(np.full((64, 64), level, np.uint8))
        with tempfile.TemporaryDirectory() as folder:
            texelview.screenshot(f"{folder}/shot.npy")
            shot = np.load(f"{folder}/shot.npy")
        self.assertEqual(list(shot[shot.shape[0] // 2, shot.shape[1] // 2, :3]), [200] * 3)

    def test_open_files_are_measured_where_their_data_windows_put_them(self):
        with tempfile.TemporaryDirectory() as folder:
            write_placed_exr(f"{folder}/a.exr", 10)
            write_placed_exr(f"{folder}/b.exr", 15)
            start_viewer(self.addCleanup, "--backend", "cpu", f"{folder}/a.exr", f"{folder}/b.exr")
            texelview.screenshot(f"{folder}/shot.png")
            self.assertEqual(texelview.measure("a.exr", "b.exr")["differing_pixels"], 2 * 5 * 20)

    def test_a_screenshot_replaces_only_its_own_files(self):
        start_viewer(self.addCleanup, "--backend", "cpu")
        texelview.show(np.ones((8, 8)))
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/precious.npy"
            for _ in range(2):
                np.save(path, [1, 2, 3])
                self.assertRaisesRegex(texelview.Error, "overwrite=True", texelview.screenshot, path)
                self.assertEqual(list(np.load(path)), [1, 2, 3])
                texelview.screenshot(path, overwrite=True)
                texelview.screenshot(path)
                self.assertEqual(np.load(path).ndim, 3)

    def test_a_sender_outlives_its_viewer_and_finds_the_next(self):
        viewer = start_viewer(self.addCleanup, "--backend", "cpu")
        image = np.ones((500, 500))
        texelview.show(image)
        threading.Timer(0.2, viewer.kill).start()
        with warnings.catch_warnings(record=True) as heard, mock.patch("subprocess.Popen") as start:
            warnings.simplefilter("always")
            while not heard:
                texelview.show(image)
            texelview.show(image)
            texelview.update("image", image)
            texelview.close()
            self.assertRaisesRegex(texelview.Error, "closed", texelview.show, image, strict=True)
            self.assertRaisesRegex(texelview.Error, "closed", texelview.fetch)
        self.assertEqual(len(heard), 1)
        start.assert_not_called()
        viewer.wait()
        start_viewer(self.addCleanup, "--backend", "cpu", on_same_socket=True)
        texelview.show(image, strict=True)
        self.assertEqual(texelview.fetch().sum(), image.size)

    def test_show_starts_a_viewer_in_place_of_a_dead_one(self):
        folder = use_own_folder(self.addCleanup)
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(f"{folder}/live.sock")
        for program, cause in (("/absent/texelview", "TEXELVIEW_PROGRAM"), ("false", "status 1")):
            with mock.patch.dict(os.environ, TEXELVIEW_PROGRAM=program):
                self.assertRaisesRegex(texelview.Error, cause, texelview.show, np.ones((8, 8)))
        with mock.patch.dict(os.environ, TEXELVIEW_PROGRAM=PROGRAM):
            texelview.show(np.ones((8, 8)))
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(os.environ["TEXELVIEW_SOCKET"])
            process = struct.unpack("iII", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
        self.addCleanup(os.kill, process, 9)
        self.assertEqual(texelview.fetch().sum(), 64)
