"""Stands in for view.js, where a browser would only slow a test down."""

import io
import threading

import numpy as np
from PIL import Image
from viewer import until


def pixels_of(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB"))


class Page:
    def __init__(self, view, size=(640, 320), answers=True):
        self.view, self.size, self.answers = view, size, answers
        self.state = {}
        #: Each picture's message, with its bytes.
        self.packets = []
        self._sheets = [None, None]
        self._number = 0
        self._lock = threading.RLock()
        view.send = self._receive
        self.do({"type": "size", "width": size[0], "height": size[1], "scale": 1}, {"type": "hello"})

    def tell(self, *events):
        with self._lock:
            self._number += 1
            shown = self.packets[-1]["number"] if self.packets and self.answers else 0
            self.view._handle_custom_msg({"number": self._number, "shown": shown, "events": events}, [])
            return self._number

    def do(self, *events):
        """Returns once all that follows from them has been computed and told."""
        self.tell(*events)
        self.view._outbox.flush()
        self.view._cell.ask("take")
        number = self.tell()
        until(lambda: self.state.get("heard", 0) >= number)

    def set(self, key, value=1):
        assert key in self.controls, self.controls.keys()
        self.do({"type": "control", "key": key, "value": value})

    def at(self, kind, x, y, **more):
        return {"type": kind, "x": (x + 0.5) / self.size[0], "y": (y + 0.5) / self.size[1], **more}

    def drag(self, start, end, **more):
        self.do(
            self.at("press", *start, **more), self.at("move", *end, **more), self.at("release", *end, **more)
        )

    def readout(self, x, y):
        self.do(self.at("move", x, y))
        return dict(self.state["readout"])

    @property
    def controls(self):
        self.do()
        return {each["key"]: each for each in self.state["controls"]}

    @property
    def figures(self):
        self.do()
        return dict(self.state["figures"])

    def shows(self, is_right):
        """Waits for an exact picture that is right, and gives it."""

        def find():
            with self._lock:
                if (
                    self.packets
                    and self.packets[-1]["isExact"]
                    and tuple(self.packets[-1]["size"]) == self.size
                ):
                    picture = np.asarray(self._sheets[self.packets[-1]["sheet"]])
                    return is_right(picture) and [picture]

        return until(find)[0]

    def _receive(self, message, files):
        with self._lock:
            if message["kind"] == "state":
                return self.state.update(message)
            width, height = message["size"]
            if files:
                if not message["top"]:
                    old = self._sheets[message["sheet"]]
                    self._sheets[message["sheet"]] = (
                        old if old and old.size == (width, height) else Image.new("RGB", (width, height))
                    )
                band = Image.open(io.BytesIO(files[0])).convert("RGB").resize((width, message["rows"]))
                self._sheets[message["sheet"]].paste(band, (0, message["top"]))
            self.packets.append({**message, "bytes": len(files[0]) if files else 0})
            if self.answers:
                self.tell()
