"""The widget: it passes messages between its cell and view.js."""

from __future__ import annotations

import atexit
import os
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources

import anywidget
import traitlets

from .. import _screenshots
from .._error import Error
from .._outbox import Outbox
from .._parcels import Parcel
from .._recipe import Step, steps_in
from ._busy_kernel import Bypass
from ._cells import Cell, Message
from ._images import Images
from ._outputs import Outputs, run_now, shell

#: No eye follows more, and each takes a little from the loop.
_FRAME_SECONDS = 1 / 30
_MOST_IN_ONE_RUN = 12


class View(anywidget.AnyWidget):
    """What `texelview.view` gives. It is open until it is closed, or its cell is run again or deleted."""

    _esm = (resources.files(__package__) / "view.js").read_text("utf-8")
    _css = (resources.files(__package__) / "view.css").read_text("utf-8")
    _height = traitlets.Int().tag(sync=True)
    _still_mark = traitlets.Unicode().tag(sync=True)

    def __init__(self, images: Images, parcels: list[Parcel], options: Message) -> None:
        self._images = images
        self._outputs = Outputs(images.names)
        self._made_in = run_now()
        self._shown_in: str | None = None
        self._is_cleared = False
        self._has_news = True
        self._warned_of: set[str] = set()
        self._outbox = Outbox(self._deliver, self._warn_once)
        self._cell = Cell(parcels, options, self._hear_cell)
        super().__init__(_height=options["height"], _still_mark=self._outputs.mark)
        self.on_msg(lambda _, message, _files: self._hear_browser(message))
        _listeners[self.model_id] = self._hear_browser
        _open.append(self)
        _follow_the_kernel()
        # Only now, or the program would end with the last of those, and have to start again.
        _close_outdated()
        _close_forerunners(self)

    def update(self, /, *arrays: object, overlay: object = None, **by_name: object) -> None:
        """Replaces the images: all in their order, with None for one that stays, or some by name.

        It only copies the arrays. The newest are shown once the last have been measured and drawn.
        """
        if self not in _open:
            return self._warn_once(Error("the view has been closed"))
        self._has_news = True
        if bypass := _follow_the_kernel():
            bypass.poll()
        return self._outbox.put(self._images.parcels_for(arrays, by_name, overlay, copies=True))

    @property
    def steps(self) -> list[Step]:
        """As the sliders have them now, for `process`."""
        return steps_in(self._open_cell().ask("steps")[1])

    def screenshot(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Saves the picture on the kernel's machine, as `texelview.screenshot` does the window's."""
        cell = self._open_cell()
        self._outbox.flush()
        _screenshots.save(
            path, overwrite, lambda *request: cell.use(lambda viewer: viewer.screenshot(*request))
        )

    def close(self) -> None:
        """Frees its memory, and leaves its last picture in the notebook."""
        try:
            if self in _open and shell():
                self._renew_still(True)
        finally:
            self._discard()

    def show_in_cell(self) -> None:
        """Once in each run of a cell, however often it is asked to."""
        if shell() and (self._is_cleared or self._shown_in != run_now().number):
            self._shown_in, self._is_cleared = run_now().number, False
            bundle = self._repr_mimebundle_() if self in _open else None
            self._outputs.show(bundle[0] if bundle else {})

    _ipython_display_ = show_in_cell

    def __del__(self) -> None:
        """An open one is only collected as Python ends, when no thread could answer."""

    def _open_cell(self) -> Cell:
        if self not in _open:
            raise Error("the view has been closed")
        return self._cell

    def _discard(self) -> None:
        if self in _open:
            _open.remove(self)
            del _listeners[self.model_id]
            self._outbox.clear()
            self._outputs.remove_widget()
            super().close()
            self._cell.close()

    def _deliver(self, parcels: list[Parcel]) -> None:
        start = time.monotonic()
        try:
            self._cell.send(parcels)
            self._cell.ask("take")
        except Error:
            if self in _open:
                raise
            parcels.clear()
        time.sleep(max(0, start + _FRAME_SECONDS - time.monotonic()))

    def _renew_still(self, is_last: bool) -> None:
        with suppress(Error):
            self._outbox.flush()
            self._outputs.set_still(*self._cell.ask("still", isExact=is_last), is_last)

    def _hear_cell(self, message: Message, file: bytes) -> None:
        if self not in _open:
            return
        if message["kind"] == "still":
            self._outputs.set_still(message, file, False)
        else:
            self.send(message, [file] if file else None)

    def _hear_browser(self, message: Message) -> None:
        self._outputs.meet(message.get("page"))
        self._cell.tell("input", **{key: message.get(key) for key in ("number", "shown", "events")})

    def _warn_once(self, error: Error) -> None:
        if str(error) not in self._warned_of:
            self._warned_of.add(str(error))
            with suppress(RuntimeWarning):
                warnings.warn(f"texelview: {error}; carrying on", RuntimeWarning, stacklevel=3)


_open: list[View] = []
_listeners: dict[str, Callable[[Message], None]] = {}


def _close_outdated(*_: object) -> None:
    """Jupyter keeps every widget and every result, so running one cell often would fill the GPU."""
    now = run_now()
    for view in [*_open]:
        is_past = view._made_in.number != now.number and view._made_in.source in (now.source, *now.deleted)
        # marimo closes the comm of a cell that it runs again, and not the widget.
        if is_past or getattr(view.comm, "_closed", False):
            view._discard()


def _close_forerunners(latest: View) -> None:
    """Of a loop that makes a new view in each pass."""
    earlier = [
        each for each in _open if each._made_in.number == latest._made_in.number and each is not latest
    ]
    for place, view in enumerate(reversed(earlier), 1):
        if view._is_cleared:
            view._discard()
        elif place >= _MOST_IN_ONE_RUN and view._shown_in:
            view.close()


def _notice_clearing(message: Message) -> Message:
    if message["msg_type"] == "clear_output":
        for view in _open:
            view._is_cleared |= view._shown_in == run_now().number
    return message


def _renew_stills(*_: object) -> None:
    for view in [each for each in _open if each._has_news]:
        view._has_news = False
        view._outputs.bring_still_in_reach()
        if run_now().is_batch:
            view._renew_still(True)
        else:
            threading.Thread(target=view._renew_still, args=(False,), daemon=True).start()


@cache
def _follow_the_kernel() -> Bypass | None:
    if not shell():
        return None
    shell().events.register("pre_run_cell", _close_outdated)
    shell().events.register("post_run_cell", _renew_stills)
    if hasattr(shell().display_pub, "register_hook"):
        shell().display_pub.register_hook(_notice_clearing)
    # So that nothing is sent while the kernel closes its sockets.
    atexit.register(_open.clear)
    return Bypass(shell(), _listeners)
