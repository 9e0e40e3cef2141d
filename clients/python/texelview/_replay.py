"""Gives a new window elsewhere what the last one was shown, as a run outlasts the laptop's windows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ._arrays import Pixels
from ._connection import Connection, Kind
from ._error import ClosedError, Error
from ._parcels import Parcel

#: Past it, those that were first shown are forgotten.
_MOST_BYTES = 512 << 20


class Replay:
    """For one thread at a time. It keeps a copy of each image on the host."""

    def __init__(self) -> None:
        self._window = ""
        self._images: dict[str, Parcel] = {}

    def forget(self) -> None:
        self._images = {}

    def send(self, parcel: Parcel, viewer: Connection) -> None:
        if not viewer.is_remote:
            return parcel.send(viewer)
        if viewer.window != self._window:
            self._show_all(viewer)
        if parcel.pixels:
            packed = parcel.pixels.packed()
            is_borrowed = not parcel.pixels.device and np.may_share_memory(packed, parcel.pixels.view)
            parcel = replace(parcel, pixels=Pixels(packed.copy() if is_borrowed else packed))
        elif parcel.kind == Kind.CLOSE:
            self._images.pop(parcel.name, None)
        parcel.send(viewer)
        return self._keep(parcel)

    def _show_all(self, viewer: Connection) -> None:
        try:
            for image in self._images.values():
                image.send(viewer)
        except Error as error:
            if not isinstance(error, ClosedError):
                # This window has no room for them, and must not be asked again.
                self.forget()
            raise
        self._window = viewer.window

    def _keep(self, parcel: Parcel) -> None:
        image = self._images.get(parcel.name)
        if parcel.kind == Kind.SHOW:
            self._images[parcel.name] = parcel
            while sum(each.pixels.nbytes for each in self._images.values() if each.pixels) > _MOST_BYTES:
                del self._images[next(iter(self._images))]
        elif parcel.pixels and image and image.pixels:
            (x, y), (_, height, width, _) = parcel.at, parcel.pixels.shape
            # Another program may have replaced it.
            with suppress(ValueError):
                image.pixels.view[..., y : y + height, x : x + width, :] = parcel.pixels.view
