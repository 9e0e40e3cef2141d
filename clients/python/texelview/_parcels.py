"""Arrays as they go to a viewer."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from ._arrays import Pixels, any_shape_of, as_frames
from ._axes import axes_of, of_overlay
from ._connection import Connection, Kind
from ._error import Error, MissedError
from ._tensors import VALUES

_OVERLAY_KINDS = ("labels", "mask", "heat", "flow")


@dataclass(repr=False, eq=False)
class Parcel:
    """An image, a tile of one, or its end."""

    kind: Kind
    name: str
    pixels: Pixels | None = None
    #: Those that follow a SHOW's name.
    notes: tuple[str, ...] = ()
    values: str = "data"
    at: tuple[int, int] = (0, 0)
    #: The array's own.
    shape: tuple[int, ...] = ()
    letters: str = ""
    #: It is no matter if the image is not there.
    may_miss: bool = False

    def send(self, viewer: Connection) -> None:
        text = b"\0".join(map(encoded, (self.name, *self.notes)))
        with suppress(*[MissedError] * self.may_miss):
            if self.pixels:
                viewer.send_pixels(self.kind, text, self.pixels, self.at, VALUES.index(self.values))
            else:
                viewer.ask(self.kind, text)

    def outdates(self, earlier: Parcel) -> bool:
        if earlier.name != self.name:
            return False
        return self.kind != Kind.UPDATE or (earlier.kind, earlier.at, earlier.shape) == (
            self.kind,
            self.at,
            self.shape,
        )


def image_of(array: object, name: str, values: str, axes: str | None, copies: bool, kind: str = "") -> Parcel:
    """With a kind, it is an overlay on all other images."""
    encoded(name)
    if values not in VALUES:
        raise Error(f"values must be one of {', '.join(VALUES)}, not {values!r}")
    own = any_shape_of(array, values != "data", copies)
    likely = of_overlay(own.view.shape, kind, None) if kind and not axes else axes
    return _shown(own, name, values, axes_of(own.view.shape, likely), not axes, (kind, ""))


def overlay_of(
    array: object, name: str, kind: str, under: Parcel, copies: bool, covers_all: bool = False
) -> Parcel:
    """Its axes are guessed from those of the image under it."""
    own = any_shape_of(array, False, copies)
    letters = axes_of(own.view.shape, of_overlay(own.view.shape, kind, (under.shape, under.letters)))
    return _shown(own, name, "data", letters, True, (kind, "" if covers_all else under.name))


def _shown(
    own: Pixels, name: str, values: str, letters: str, is_guess: bool, role: tuple[str, str]
) -> Parcel:
    shape = own.view.shape
    lengths = ",".join(f"{letter}{length}" for letter, length in zip(letters, shape))
    notes = ("?" * is_guess + lengths, *role)
    return Parcel(Kind.SHOW, name, as_frames(own, letters), notes, values, shape=shape, letters=letters)


def overlay_in(overlay: object) -> tuple[str, object]:
    """Its kind, which is empty for none; and its array, if it has one."""
    kind, array = "auto", overlay
    if isinstance(overlay, str):
        kind, array = overlay, None
    elif isinstance(overlay, (tuple, list)) and len(overlay) == 2 and isinstance(overlay[1], str):
        array, kind = overlay
    if kind not in ("auto", *_OVERLAY_KINDS):
        raise Error(f"an overlay's kind must be one of {', '.join(_OVERLAY_KINDS)}, not {kind!r:.80}")
    return "" if overlay is None else kind, array


def overlay_name(name: str) -> str:
    return f"{name} overlay"


def encoded(name: str) -> bytes:
    if not isinstance(name, str) or "\0" in name:
        raise Error(f"a name must be text without NUL, not {name!r:.80}")
    return name.encode(errors="backslashreplace")
