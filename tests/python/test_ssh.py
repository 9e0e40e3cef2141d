import os
import stat
import subprocess
import sys
import time
import unittest
import warnings
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import numpy as np
import texelview
from host import Host
from texelview import _launch
from texelview._connection import Connection
from texelview._parcels import image_of
from viewer import PROGRAM, need_program, start, until, use_own_folder

RANDOM = np.random.default_rng(3)
CLIENTS = Path(__file__).parents[2] / "clients"


def flat(value):
    return np.full((64, 64, 1), value, np.float32)


class LinkCase(unittest.TestCase):
    """This process is a program on the host. The window also has a socket for its own machine."""

    def setUp(self):
        self.folder = Path(use_own_folder(self.addCleanup))
        self.link = Path(os.environ["TEXELVIEW_SOCKET"])
        self.warnings = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", RuntimeWarning)
        self.addCleanup(texelview._live._warned_of.clear)
        self.addCleanup(texelview._live._replay.forget)
        outbox = texelview._live._outbox
        self.addCleanup(until, lambda: outbox.clear() or not outbox._is_served)

    def start_host(self, *settings):
        self.host = Host(self.addCleanup, self.folder, f"SetEnv TEXELVIEW_SOCKET={self.link}", *settings)

    def start_window(self, *arguments):
        environment = {**self.host.environment, "TEXELVIEW_SOCKET": f"{self.folder}/here.sock"}
        words = ("--from", "gpu", "--live", "--backend", "cpu", *arguments)
        self.window = start(self.addCleanup, PROGRAM, *words, env=environment, cwd=self.folder)
        until(self.link.exists)
        # After this round trip, the window too knows that the link holds.
        self.assertRaisesRegex(texelview.Error, "no live image", texelview.fetch, "nothing")

    def here(self):
        return closing(Connection(_launch.connect(f"{self.folder}/here.sock")))

    def holds(self, name, array):
        with self.here() as window, suppress(texelview.Error):
            return window.fetch(name.encode()).tobytes() == array.tobytes()


class SendingTest(LinkCase):
    def setUp(self):
        super().setUp()
        self.start_host("StreamLocalBindMask 0000")

    def test_every_bit_arrives_in_fewer_bytes(self):
        self.start_window()
        self.assertEqual(stat.S_IMODE(self.link.stat().st_mode), 0o600)
        self.host.network.delay, self.host.network.bits = 0, 1e9
        for dtype, channels in (("?", 1), ("u1", 3), ("i2", 2), ("f2", 4), ("f4", 3), ("f8", 1), ("u8", 3)):
            bits = RANDOM.integers(
                0, 2 if dtype == "?" else 256, (3, 150, 211, channels * np.dtype(dtype).itemsize), np.uint8
            )
            texelview.show(bits.view(dtype), dtype, axes="NYXC")
            self.assertTrue(self.holds(dtype, bits), dtype)

        smooth = np.add.outer(*[np.sin(np.arange(1000, dtype="f4") / 99)] * 2)
        before = self.host.network.bytes_from_target
        texelview.show(smooth, "smooth")
        self.assertLess(self.host.network.bytes_from_target - before, 0.7 * smooth.nbytes)
        texelview.update("smooth", flat(5), 10, 20)
        smooth[20:84, 10:74] = 5
        self.assertTrue(self.holds("smooth", smooth))

    def test_the_host_reaches_only_what_it_has_sent(self):
        np.save(self.folder / "secret.npy", flat(7))
        (self.folder / "mine.py").write_text("open('ran', 'w')\ndef f(a, b): return 0\n")
        self.start_window("secret.npy")
        with self.here() as window:
            image_of(flat(8), "local", "data", None, False).send(window)
        texelview.show(flat(0), "a")
        texelview.show(flat(0.5), "b")
        self.assertEqual(texelview.measure("a", "b", "mae")["mae"], 0.5)
        self.assertEqual(texelview.fetch("b").max(), 0.5)

        for name in ("secret.npy", "local"):
            self.assertRaisesRegex(texelview.Error, "no live image", texelview.fetch, name)
            self.assertRaisesRegex(texelview.Error, "no live image", texelview.measure, "a", name)
            self.assertRaisesRegex(
                texelview.Error, "no live image", texelview.update, name, flat(1), strict=True
            )
            self.assertRaisesRegex(texelview.Error, "no live image", texelview.close, name, strict=True)
        texelview.show(flat(9), "local")
        self.assertEqual(texelview.fetch("local").max(), 9)
        self.assertTrue(self.holds("local (gpu)", flat(9)))
        self.assertTrue(self.holds("local", flat(8)))
        for metric in ("mine:f", "lpips"):
            self.assertRaisesRegex(texelview.Error, "cannot run Python", texelview.measure, "a", "b", metric)
        self.assertRaisesRegex(
            texelview.Error, "another machine", texelview.screenshot, self.folder / "out.png"
        )
        self.assertFalse((self.folder / "ran").exists())
        self.assertFalse((self.folder / "out.png").exists())

    def test_a_program_that_ends_delivers_its_last_frame(self):
        self.start_window()
        loop = "for i in range(500): texelview.show(numpy.full((64, 64), i, 'f4'), wait=False)"
        subprocess.run([sys.executable, "-c", f"import numpy, texelview\n{loop}"], check=True)
        self.assertTrue(self.holds("image", flat(499)))

        forwarded = self.link.resolve()
        self.window.kill()
        until(lambda: not forwarded.exists() and not self.link.is_symlink())

    def test_any_program_of_the_user_finds_the_window(self):
        self.link = Path(f"/tmp/texelview-{os.getuid()}/remote.sock")
        if (used := Path(f"{self.link}.used")).exists():
            self.skipTest("this machine is somebody's host")
        self.addCleanup(used.unlink, missing_ok=True)
        (self.folder / "plain").mkdir()
        self.host = Host(self.addCleanup, self.folder / "plain")
        with mock.patch.dict(os.environ, TEXELVIEW_SOCKET="", XDG_RUNTIME_DIR="/absent"):
            self.start_window()
            texelview.show(flat(3), strict=True)
            self.run_sender('viewer.show("c++", ramp);')
        self.assertTrue(self.holds("image", flat(3)))
        self.assertTrue(self.holds("c++", np.arange(700 * 600, dtype="f4")))
        self.window.terminate()
        until(lambda: not self.link.is_symlink())

    def test_a_sender_in_cpp_compresses_and_outlives_a_silent_link(self):
        self.start_window()
        sender = self.run_sender(
            'viewer.show("c++", ramp); std::getchar(); return viewer.show("c++", ramp) ? 1 : 0;', waits=False
        )
        until(lambda: self.holds("c++", np.arange(700 * 600, dtype="f4")))
        self.assertLess(self.host.network.bytes_from_target, 700 * 600)
        self.host.network.silence()
        sender.communicate(b"\n")
        self.assertEqual(sender.returncode, 0)

    def run_sender(self, statements, waits=True):
        source = f"""#include <texelview.h>
            int main() {{
                std::vector<float> values(700 * 600);
                std::iota(values.begin(), values.end(), 0.0F);
                const texelview::client::Pixels ramp(values.data(), 700, 600, 1);
                texelview::client::Viewer viewer;
                {statements}
            }}"""
        words = ["-std=c++17", f"-I{CLIENTS}/cpp", "-xc++", "-", "-o", self.folder / "sender"]
        subprocess.run([need_program("c++"), *words], input=source.encode(), check=True)
        sender = start(self.addCleanup, self.folder / "sender", stdin=subprocess.PIPE)
        if waits:
            sender.communicate()
        return sender


class DroppingTest(LinkCase):
    def setUp(self):
        super().setUp()
        self.start_host()
        self.start_window()

    def watch_a_loop(self, drop, wait):
        texelview.show(flat(-1), "truth", wait=wait)
        array = flat(0)

        def train():
            texelview.show(np.add(array, 1, out=array), "ours", wait=wait)
            time.sleep(0.002)

        until(lambda: train() or self.holds("truth", flat(-1)))
        drop()
        until(lambda: train() or self.warnings)
        texelview.show(flat(-2), "shown once", wait=wait)
        texelview.update("shown once", flat(-3)[:32], wait=wait)
        for _ in range(20):
            train()
        last = array.copy()
        array[:] = np.nan
        self.host.network.mend()
        until(lambda: self.holds("ours", last))
        until(lambda: self.holds("shown once", np.concatenate([flat(-3)[:32], flat(-2)[32:]])))
        self.assertTrue(self.holds("truth", flat(-1)))
        self.assertEqual(len(self.warnings), 1)
        self.assertIn("link", str(self.warnings[0].message))

    def test_a_cut(self):
        self.watch_a_loop(self.host.network.cut, wait=False)

    def test_a_cut_under_a_sender_that_waits(self):
        self.watch_a_loop(self.host.network.cut, wait=True)

    def test_silence_under_a_sender_that_waits(self):
        self.watch_a_loop(self.host.network.silence, wait=True)

    def test_a_new_window_gets_what_the_last_was_shown(self):
        truth = flat(1)
        texelview.show(truth, "truth")
        texelview.update("truth", flat(2)[:32])
        texelview.show(truth, "gone")
        texelview.close("gone")
        truth[:] = 0
        self.window.terminate()
        self.window.wait()
        until(lambda: not self.link.is_symlink())
        self.start_window()
        texelview.show(flat(3), "ours")
        self.assertTrue(self.holds("truth", np.concatenate([flat(2)[:32], flat(1)[32:]])))
        self.assertRaisesRegex(texelview.Error, "no live image", texelview.fetch, "gone")

    def test_a_run_that_starts_while_the_link_is_down(self):
        self.host.network.cut()
        until(lambda: not self.link.is_symlink())
        texelview._connection._was_remote.clear()
        with mock.patch.dict(os.environ, DISPLAY="", WAYLAND_DISPLAY=""):
            texelview.show(flat(4))
        self.host.network.mend()
        until(lambda: self.holds("image", flat(4)))

    def test_a_key_that_is_refused_is_not_tried_again_and_again(self):
        self.host.authorized.write_text("")
        self.host.network.cut()
        self.host.network.mend()
        refusals = until(lambda: (self.folder / "sshd.log").read_text().count("authenticating user"))
        time.sleep(3)
        self.assertEqual((self.folder / "sshd.log").read_text().count("authenticating user"), refusals)
        self.assertIsNone(self.window.poll())


class RefusalTest(LinkCase):
    def assert_refused(self, host, cause, **variables):
        done = subprocess.run(
            [PROGRAM, f"--from={host}"],
            env={**self.host.environment, **variables},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, f"^texelview: --from.*{cause}.*\n$")

    def test_a_link_that_cannot_be_made_is_an_error(self):
        self.start_host("AllowStreamLocalForwarding no")
        self.assert_refused("gpu", "does not allow a socket")
        self.assert_refused("-oProxyCommand=false", "name of a machine")
        self.assert_refused("gpu", "ssh cannot be started", PATH="/absent")
        self.host.authorized.write_text("")
        self.assert_refused("gpu", "Permission denied")
