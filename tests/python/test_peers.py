"""The commands, with no options, against the tools that users already trust."""

import json
import os
import subprocess
import tempfile
import unittest

import numpy as np
from viewer import PROGRAM

try:
    import pydicom
    import tifffile
    from astropy.io import fits
    from scipy import ndimage
    from skimage import color, io, metrics
except ImportError as error:
    if os.environ.get("CI"):
        raise
    raise unittest.SkipTest(f"needs {error.name}") from error

random = np.random.default_rng(2)


def smooth(*shape):
    """From 0 to 1."""
    field = ndimage.gaussian_filter(random.normal(size=shape), 2)
    return (field - field.min()) / np.ptp(field)


def ssim(a, b, **options):
    return metrics.structural_similarity(a, b, gaussian_weights=True, use_sample_covariance=False, **options)


def item(**fields):
    dataset = pydicom.Dataset()
    dataset.update(fields)
    return dataset


def write_scan(path, stored, slopes):
    """An enhanced CT file, in which every frame has a slope of its own."""
    meta = pydicom.dataset.FileMetaDataset()
    meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
    meta.MediaStorageSOPClassUID = "1.2.840.10008.5.1.4.1.1.2.1"
    meta.MediaStorageSOPInstanceUID = "1.2.3"
    scan = pydicom.FileDataset(path, {}, file_meta=meta, preamble=bytes(128))
    scan.NumberOfFrames, scan.Rows, scan.Columns = stored.shape
    scan.SamplesPerPixel, scan.PhotometricInterpretation, scan.PixelRepresentation = 1, "MONOCHROME2", 0
    scan.BitsAllocated, scan.BitsStored, scan.HighBit = 16, 12, 11
    scan.PerFrameFunctionalGroupsSequence = [
        item(PixelValueTransformationSequence=[item(RescaleSlope=slope, RescaleIntercept=-1024)])
        for slope in slopes
    ]
    scan.PixelData = stored.astype("<u2").tobytes()
    scan.is_little_endian, scan.is_implicit_VR = True, False
    scan.save_as(path)


class PeersTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_program(self, line):
        run = subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, check=False)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return run.stdout

    def compare(self, line):
        return json.loads(self.run_program(f"compare {line} --json"))

    def processed(self, line):
        self.run_program(f"process {line} -o out.npy --overwrite")
        return np.load("out.npy")

    def test_metrics_of_pictures_are_those_of_scikit_image_and_numpy(self):
        a = (255 * smooth(60, 70, 3)).astype(np.uint8)
        b = np.clip(a + random.normal(2, 6, a.shape), 0, 255).astype(np.uint8)
        io.imsave("a.png", a)
        io.imsave("b.png", b)
        luma = [color.rgb2ycbcr(each)[..., 0] for each in (a, b)]
        light = [np.where(x < 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4) for x in (a / 255, b / 255)]
        errors = np.abs(b.astype(float) - a)
        expected = {
            "psnr": (metrics.peak_signal_noise_ratio(a, b), 1e-3),
            "ssim": (ssim(a, b, channel_axis=2), 1e-4),
            "mse": (metrics.mean_squared_error(a, b), 4e-3),
            "psnr_y": (metrics.peak_signal_noise_ratio(*luma, data_range=255), 1e-3),
            "ssim_y": (ssim(*luma, data_range=255), 1e-4),
            "delta_e": (color.deltaE_ciede2000(color.rgb2lab(a), color.rgb2lab(b)).mean(), 5e-3),
            "mae": (errors.mean(), 5e-4),
            "max_abs": (errors.max(), 0),
            "max_error": (errors.max() / 255, 1e-6),
            "differing_pixels": (errors.any(axis=2).sum(), 0),
            "bias": ((light[1] - light[0]).mean(), 1e-6),
            "relmse": (((light[1] - light[0]) ** 2 / (light[0] ** 2 + 0.01)).mean(), 1e-6),
        }
        figures = self.compare("a.png b.png --metrics all")
        for key, (value, slack) in expected.items():
            self.assertLessEqual(abs(figures[key] - value), slack, key)

    def test_a_batch_from_minus_one_to_one(self):
        a = (2 * smooth(6, 3, 40, 50) - 1).astype(np.float32)
        b = (a + random.normal(0, 0.05, a.shape)).astype(np.float32)
        np.save("a.npy", a)
        np.save("b.npy", b)
        pairs = self.compare("a.npy b.npy")["pairs"]
        self.assertEqual(len(pairs), 6)
        for pair in pairs:
            first, second = a[pair["frame"] - 1], b[pair["frame"] - 1]
            self.assertEqual(pair["range"], [-1, 1])
            psnr = metrics.peak_signal_noise_ratio(first, second, data_range=2)
            self.assertAlmostEqual(pair["psnr"], psnr, delta=1e-3)
            likeness = ssim((first + 1) / 2, (second + 1) / 2, data_range=1, channel_axis=0)
            self.assertAlmostEqual(pair["ssim"], likeness, delta=1e-4)
        blurred = ndimage.gaussian_filter(a, (0, 0, 2, 2), mode="nearest", truncate=8)
        np.testing.assert_allclose(self.processed("a.npy --blur 2"), blurred, atol=5e-4)

    def test_a_depth_map_with_holes(self):
        depth = (2 + 6 * smooth(50, 60)).astype(np.float32)
        holes = random.random(depth.shape) < 0.2
        depth[holes] = np.nan
        other = depth + random.normal(0.1, 0.2, depth.shape).astype(np.float32)
        np.save("a.npy", depth)
        np.save("b.npy", other)
        span = np.ptp(depth[~holes])
        psnr = metrics.peak_signal_noise_ratio(depth[~holes], other[~holes], data_range=span)
        self.assertAlmostEqual(self.compare("a.npy b.npy")["psnr"], psnr, delta=1e-3)
        median = ndimage.generic_filter(depth, np.nanmedian, 5, mode="nearest")
        np.testing.assert_allclose(self.processed("a.npy --median 2"), np.where(holes, np.nan, median), 1e-6)

    def test_each_frame_of_a_scan_has_its_own_scale(self):
        if not os.path.exists(f"{os.path.dirname(PROGRAM)}/../lib/texelview/texelview-oiio"):
            self.assertFalse(os.environ.get("CI"))
            self.skipTest("needs the module that scripts/add-module builds")
        stored = (2000 * smooth(5, 30, 40)).astype(int)
        write_scan("a.dcm", stored, [1, 1, 2, 0.5, 1])
        write_scan("b.dcm", stored, [1, 1, 2, 1, 1])
        units = pydicom.dcmread("a.dcm").pixel_array * np.reshape([1, 1, 2, 0.5, 1], (5, 1, 1)) - 1024
        median = ndimage.median_filter(units, (1, 3, 3), mode="nearest")
        np.testing.assert_array_equal(self.processed("a.dcm --median 1").squeeze(), median)
        pairs = self.compare("a.dcm b.dcm --only max_abs")["pairs"]
        differing = [(pair["frame"], pair["max_abs"]) for pair in pairs if pair["status"] != "identical"]
        self.assertEqual(differing, [(4, stored[3].max() / 2)])

    def test_fits_is_scaled_unpacked_and_turned_upright(self):
        counts = (60000 * smooth(20, 30)).astype(np.uint16)
        scaled = fits.PrimaryHDU(counts / 4 + 10.0)
        scaled.scale("int16", bscale=0.25, bzero=8202)
        scaled.writeto("scaled.fits")
        fits.CompImageHDU(counts).writeto("packed.fits")
        fits.PrimaryHDU(counts, fits.Header({"ROWORDER": "TOP-DOWN"})).writeto("down.fits")
        for name, order in (("scaled.fits", -1), ("packed.fits", -1), ("down.fits", 1)):
            np.testing.assert_array_equal(self.processed(name), fits.getdata(name)[::order], name)

    def test_a_stack_keeps_its_axes_and_calibration(self):
        stack = (4000 * smooth(5, 2, 20, 30)).astype(np.uint16)
        notes = {"axes": "ZCYX", "unit": "um", "spacing": 3.0}
        tifffile.imwrite("a.tif", stack, imagej=True, resolution=(4, 4), metadata=notes)
        self.run_program("process a.tif -o b.tif --scale 0.5")
        with tifffile.TiffFile("b.tif") as halved:
            self.assertEqual((halved.series[0].axes, halved.series[0].shape), ("ZCYX", (5, 2, 10, 15)))
            self.assertEqual((halved.imagej_metadata["unit"], halved.imagej_metadata["spacing"]), ("um", 3))
            self.assertEqual(np.divide(*halved.pages[0].tags["XResolution"].value), 2)

    def test_georeferencing_follows_the_pixels(self):
        tags = [(33550, "d", 3, (30, 30, 0)), (33922, "d", 6, (0, 0, 0, 5000, 9000, 0))]
        tifffile.imwrite("a.tif", smooth(20, 30).astype(np.float32), extratags=tags)
        self.run_program("process a.tif -o b.tif --flip h")
        with tifffile.TiffFile("b.tif") as flipped:
            matrix = np.reshape(flipped.pages[0].tags[34264].value, (4, 4))
        np.testing.assert_allclose(matrix @ (30, 20, 0, 1), (5000, 8400, 0, 1))
