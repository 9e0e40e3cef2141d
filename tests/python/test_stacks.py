"""Stacks and overlays, through the commands and the package, against NumPy and its peers."""

import gzip
import itertools
import json
import os
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import texelview
from arrays import ArrayTest, need, textured
from texelview import steps
from viewer import PROGRAM, start_viewer

STACK = textured((3, 6, 2, 20, 30), np.uint16)


def write_flow(path, vectors):
    size = struct.pack("<2i", vectors.shape[1], vectors.shape[0])
    Path(path).write_bytes(b"PIEH" + size + vectors.astype("<f4").tobytes())


def write_slice(path, stored, position, number):
    pydicom = need("pydicom")
    meta = pydicom.dataset.FileMetaDataset()
    meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
    meta.MediaStorageSOPClassUID, meta.MediaStorageSOPInstanceUID = (
        pydicom.uid.CTImageStorage,
        f"1.2.{number}",
    )
    scan = pydicom.FileDataset(path, {}, file_meta=meta, preamble=bytes(128))
    scan.Rows, scan.Columns = stored.shape
    scan.SamplesPerPixel, scan.PhotometricInterpretation, scan.PixelRepresentation = 1, "MONOCHROME2", 0
    scan.BitsAllocated, scan.BitsStored, scan.HighBit = 16, 16, 15
    scan.SeriesInstanceUID, scan.InstanceNumber, scan.PixelSpacing = "1.2.3", number, [0.5, 0.5]
    scan.ImageOrientationPatient, scan.ImagePositionPatient = [1, 0, 0, 0, 1, 0], [0, 0, position]
    scan.PixelData = stored.astype("<u2").tobytes()
    scan.is_little_endian, scan.is_implicit_VR = True, False
    scan.save_as(path)


class Trap:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


class StackTest(ArrayTest):
    def info(self, *words, **arrays):
        return json.loads(self.command("info", "--json", *words, **arrays).stdout)

    def processed(self, *words, **arrays):
        self.command("process", *words, "-o", "out.npy", "--overwrite", **arrays)
        return np.load("out.npy")

    def assert_refused(self, cause, *words, **arrays):
        [line] = self.command(*words, status=2, **arrays).stderr.splitlines()
        self.assertIn(cause, line)


class FilesTest(StackTest):
    def test_a_candidate_does_not_win_by_lacking_values(self):
        a = textured((64, 64))
        holed = np.where(np.arange(64) < 8, a + 0.001, np.nan)
        words = ("compare", "a.npy", "holed.npy", "whole.npy", "--only", "psnr")
        first, second = self.command(*words, a=a, holed=holed, whole=a + 0.02).stdout.splitlines()[1:3]
        self.assertRegex(first, r"^whole.npy .*\*33.98 dB")
        self.assertRegex(second, "^holed.npy .* 60.00 dB with gaps")

    def test_files_and_the_package_guess_alike(self):
        for letters, shape in (
            ("YXC", (9, 8, 3)),
            ("CYX", (3, 9, 8)),
            ("NYX", (12, 16, 31)),
            ("NCYX", (1, 64, 9, 8)),
            ("TZCYX", (3, 6, 2, 9, 8)),
            ("NCZYX", (2, 1, 7, 9, 8)),
        ):
            array = textured(shape)
            found = self.info("a.npy", a=array)
            self.assertEqual((found["axes"], tuple(found["shape"])), (letters, shape))
            flipped = np.flip(array, letters.index("X"))
            self.assert_same_array(self.processed("a.npy", "--flip", "h"), flipped)
            self.assert_same_array(texelview.process(array, [steps.flip("h")]), flipped)

    def test_axes_are_named_and_must_fit(self):
        cube = textured((12, 16, 31))
        self.assert_same_array(self.processed("a.npy", "--axes", "yxc", "--flip", "v", a=cube), cube[::-1])
        self.assert_refused("12x16x31", "info", "a.npy", "--axes", "NCYX")
        self.assert_refused("--axes", "info", "a.npy", "--axes", "YYC")
        with self.assertRaisesRegex(texelview.Error, "do not fit"):
            texelview.process(cube, [], axes="NCYX")

    def test_a_projection_is_numpys(self):
        for flag, axis in (("", 1), (",T", 0), (",C", 2)):
            for method, expected in (("max", STACK.max(axis)), ("mean", STACK.mean(axis).astype("f4"))):
                tolerance = 0.01 * (method == "mean")
                found = self.processed("a.npy", "--project", method + flag, a=STACK)
                self.assert_same_array(found, expected, tolerance)
                step = {"step": "project", "method": method, "axis": flag[1:] or "auto"}
                self.assert_same_array(texelview.process(STACK, [step]), expected, tolerance)
        features = textured((1, 9, 8, 7))
        self.assert_same_array(self.processed("b.npy", "--project", "max", b=features), features.max(1))
        self.assert_refused("N", "process", "a.npy", "--project", "max,N", "-o", "none.npy")

    def test_steps_before_a_projection_run_on_each_slice(self):
        expected = texelview.process(STACK, [steps.erode(1)]).max(1)[..., ::-1]
        found = self.processed("a.npy", "--erode", "1", "--project", "max", "--flip", "h", a=STACK)
        self.assert_same_array(found, expected)
        some = [steps.erode(1), steps.project("max"), steps.flip("h")]
        self.assert_same_array(texelview.process(STACK, some), expected)

    def test_microscopes_say_their_axes(self):
        tifffile = need("tifffile")
        notes = {"axes": "TZCYX", "unit": "um", "spacing": 3}
        tifffile.imwrite("a.tif", STACK, imagej=True, resolution=(1 / 0.325, 1 / 0.325), metadata=notes)
        notes = {"axes": "TZCYX", "PhysicalSizeX": 0.325, "PhysicalSizeY": 0.325, "PhysicalSizeZ": 3}
        notes["Channel"] = {"Name": ["DAPI", "Actin <β>"]}
        tifffile.imwrite("a.ome.tif", STACK, metadata=notes)
        for name in ("a.tif", "a.ome.tif"):
            found = self.info(name)
            self.assertEqual((found["axes"], tuple(found["shape"])), ("TZCYX", STACK.shape))
            self.assertEqual((found["spacing"][1], found["spacing"][4], found["units"][4]), (3, 0.325, "µm"))
            self.command("process", name, "--project", "max", "-o", "b.tif", "--overwrite")
            self.assert_same_array(tifffile.imread("b.tif"), STACK.max(1))
            self.assertEqual(self.info("b.tif")["spacing"][3], 0.325)
        written = tifffile.xml2dict(tifffile.tiffcomment("b.tif"))["OME"]["Image"]["Pixels"]
        self.assertEqual([each["Name"] for each in written["Channel"]], notes["Channel"]["Name"])

    def test_a_folder_of_slices_is_in_the_order_of_their_positions(self):
        if not os.path.exists(f"{os.path.dirname(PROGRAM)}/../lib/texelview/texelview-oiio"):
            self.assertFalse(os.environ.get("CI"))
            self.skipTest("needs the module that scripts/add-module builds")
        os.mkdir("scan")
        for number, place in enumerate((3, 0, 5, 1, 4, 2)):
            write_slice(f"scan/IM{number}", STACK[0, place, 0], 2.5 * place - 6, number + 1)
        found = self.info("scan")
        self.assertEqual((found["axes"], found["spacing"]), ("ZYX", [2.5, 0.5, 0.5]))
        np.testing.assert_array_equal(self.processed("scan"), STACK[0, :, 0])

    def test_the_arrays_of_an_archive_are_layers(self):
        for save in (np.savez, np.savez_compressed):
            save("a.npz", step=3, stack=STACK, depth=np.asfortranarray(textured((9, 8))))
            self.assertEqual(self.info("a.npz")["layers"], ["stack", "depth"])
            self.assert_same_array(self.processed("a.npz", "--layer", "stack"), STACK)
            self.assert_same_array(self.processed("a.npz", "--layer", "depth"), textured((9, 8)))

    def test_a_bad_archive_gets_one_line(self):
        for save in (np.savez, np.savez_compressed):
            save("a.npz", stack=STACK)
            whole = Path("a.npz").read_bytes()
            for damaged in (whole[:-30], whole[:9000] + bytes(8) + whole[9008:]):
                Path("bad.npz").write_bytes(damaged)
                self.assert_refused("bad.npz", "info", "bad.npz")
        with zipfile.ZipFile("trap.npz", "w") as archive, archive.open("a.npy", "w") as member:
            np.lib.format.write_array_header_1_0(
                member, {"descr": "|O", "fortran_order": False, "shape": (2, 2)}
            )
            pickle.dump(Trap(), member)
        self.assert_refused("object", "info", "trap.npz")
        self.assertFalse(os.path.exists("unpickled"))
        with zipfile.ZipFile("bomb.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            with archive.open("a.npy", "w") as member:
                header = {"descr": "<f4", "fortran_order": False, "shape": (10000, 1000, 1000)}
                np.lib.format.write_array_header_1_0(member, header)
            archive.filelist[0].file_size += 4 * 10**10
        self.assert_refused("past the limit", "info", "bomb.npz")

    def test_flow_is_judged_where_its_truth_is_known(self):
        truth, ours = textured((20, 30, 2)) * 40 - 20, textured((20, 30, 2), seed=2) * 40 - 20
        expected = np.linalg.norm(ours - truth, axis=2)[3:].mean()
        truth[:3] = 1e10
        write_flow("truth.flo", truth)
        write_flow("ours.flo", ours)
        self.assertAlmostEqual(self.compared("truth.flo", "ours.flo", "--only", "epe")["epe"], expected, 5)
        Path("short.flo").write_bytes(Path("ours.flo").read_bytes()[:-1])
        self.assert_refused("short.flo", "info", "short.flo")

    def test_classes_are_the_same_however_they_are_stored(self):
        image = need("PIL.Image").Image
        truth = (textured((4, 30, 40)) * 8).astype(np.int64)
        ours = np.roll(truth, 1, 2)

        def miou(a, b):
            return np.mean(
                [((a == c) & (b == c)).sum() / ((a == c) | (b == c)).sum() for c in np.union1d(a, b)]
            )

        for name, labels in (("a", truth[0]), ("b", ours[0])):
            np.save(name, labels)
            picture = image.fromarray(labels.astype(np.uint8))
            picture.save(f"{name}-grey.png")
            picture.putpalette(textured((768,), np.uint8, ord(name)).tobytes())
            picture.save(f"{name}-palette.png")
        for first, second in itertools.product((".npy", "-grey.png", "-palette.png"), repeat=2):
            found = self.compared("a" + first, "b" + second, "--only", "miou")["miou"]
            self.assertAlmostEqual(found, miou(truth[0], ours[0]), msg=first + second)
        found = texelview.compare(truth, ours, ["miou"])["mean"]["miou"]
        self.assertAlmostEqual(found, np.mean(list(map(miou, truth, ours))))

    def test_bytes_against_fractions_get_a_remark(self):
        found = self.compared("a.npy", "b.npy", a=textured((20, 30), np.uint8), b=textured((20, 30)))
        self.assertIn("255", " ".join(found["remarks"]))

    def test_gzipped_fits(self):
        need("astropy.io.fits").io.fits.writeto("a.fits", STACK[0, 0, 0])
        Path("a.fits.gz").write_bytes(gzip.compress(Path("a.fits").read_bytes()))
        np.testing.assert_array_equal(self.processed("a.fits.gz"), STACK[0, 0, 0, ::-1])

    def test_percentiles_are_numpys(self):
        depth = textured((50, 61))
        depth[4, 5:40] = np.nan
        [found] = self.info("a.npy", "--stats", a=depth)["stats"].values()
        expected = np.nanpercentile(depth.astype(float), (1, 25, 50, 75, 99))
        np.testing.assert_allclose(
            [found[key] for key in ("p1", "p25", "median", "p75", "p99")], expected, 1e-7
        )


class DrawingTest(StackTest):
    def picture(self, path):
        return need("skimage.io").io.imread(path)[..., :3].astype(int)

    def figure(self, *words, **arrays):
        self.command("figure", *words, "-o", "figure.png", "--overwrite", "--width", "600", **arrays)
        return self.picture("figure.png")

    def test_a_figure_has_maps_composites_and_overlays(self):
        def share_of(color, picture):
            return np.all(picture == color, axis=2).mean()

        halves = np.zeros((2, 40, 40), np.float32)
        halves[0, :, :20], halves[1, :, 20:] = 7, 0.1
        plain = self.figure("a.npy", "b.npy", a=halves[0], b=halves[1])
        self.assertGreater(len(self.figure("a.npy", "b.npy", "--maps")), 1.6 * len(plain))
        composite = self.figure("both.npy", "--view", "composite", both=halves)
        self.assertGreater(min(share_of((0, 255, 0), composite), share_of((255, 0, 255), composite)), 0.2)
        self.assertGreater(share_of((0, 0, 0), self.figure("b.npy")), 0.2)
        self.assertLess(share_of((0, 0, 0), self.figure("b.npy", "--overlay", "a.npy,labels")), 0.02)

    def test_a_composite_has_imagejs_colours(self):
        tables = [np.outer(color, np.arange(256)).astype(np.uint8) for color in ((0, 0, 1), (1, 1, 0))]
        stack = np.zeros((3, 2, 40, 40), np.uint16)
        stack[1, 0, :, :20], stack[2, 1, :, 20:] = 900, 50
        for order in "<>":
            notes = {"axes": "ZCYX", "Info": "a note", "LUTs": tables}
            need("tifffile").imwrite("a.tif", stack, imagej=True, byteorder=order, metadata=notes)
            figure = self.figure("a.tif", "--project", "max", "--view", "composite")
            self.assertEqual(figure[300, 150::300].tolist(), [[0, 0, 255], [255, 255, 0]])

    def test_a_stack_of_labels_is_projected_with_its_image(self):
        labels = np.zeros((6, 20, 30), np.int32)
        labels[4] = 2
        words = ("a.npy", "--project", "max", "--overlay", "labels.npy")
        red, _, blue = self.figure(*words, a=np.ones((6, 20, 30)), labels=labels)[200, 200]
        self.assertGreater(red, blue + 50)

    def test_a_batch_shows_each_mask_over_its_own_picture(self):
        start_viewer(self.addCleanup, "--backend", "cpu", "--view", "mosaic", "--size", "600x600")
        batch = np.full((4, 3, 32, 32), 0.5, np.float32)
        for marked in (1, 2, None):
            masks = (
                None if marked is None else np.multiply.outer(np.arange(4) == marked, np.full((32, 32), 2))
            )
            texelview.show(batch, values="srgb", overlay=masks)
            texelview.screenshot("shot.png")
            middles = self.picture("shot.png")[200::250, 200::250].reshape(4, 3)
            self.assertEqual(list(np.ptp(middles, axis=1) > 10), [tile == marked for tile in range(4)])

    def test_many_channels_and_axes_arrive_whole(self):
        start_viewer(self.addCleanup, "--backend", "cpu")
        texelview.show(STACK)
        self.assert_same_array(texelview.fetch(), STACK.transpose(0, 1, 3, 4, 2).reshape(18, 20, 30, 2))
        cube = textured((12, 16, 31))
        texelview.show(cube, axes="YXC")
        self.assert_same_array(texelview.fetch(), cube.transpose(2, 0, 1)[..., None])
