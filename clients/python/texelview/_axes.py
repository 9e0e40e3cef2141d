"""What an array's axes are: letters of NTZCYX, by the rules for .npy files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._error import Error

_MOST_CHANNELS = 4


def axes_of(shape: Sequence[int], axes: str | None) -> str:
    """Those that were named, or a guess."""
    if not 2 <= len(shape) <= 6 or not 0 < min(shape) <= max(shape) < 2**31:
        raise Error(
            f"an array of shape {tuple(shape)} is no image: it must have 2 to 6 axes, of which none is empty"
        )
    if axes is None:
        return _guessed(shape)
    letters = str(axes).upper().translate(str.maketrans("BDHW", "NZYX"))
    if len(set(letters)) < len(letters) or not {"Y", "X"} <= set(letters) <= set("NTZCYX"):
        raise Error(f"axes must have Y, X and any of N, T, Z and C, each once, not {axes!r:.80}")
    if len(letters) != len(shape):
        raise Error(f"the axes {axes} do not fit the shape {tuple(shape)}")
    return letters


def _guessed(shape: Sequence[int]) -> str:
    if len(shape) == 2:
        return "YX"
    before = ("", "N", "TZ", "NTZ")[len(shape) - 3]
    if shape[-1] <= _MOST_CHANNELS:
        return before + "YXC"
    if len(shape) == 3 and shape[0] > _MOST_CHANNELS:
        return "NYX"
    return "NCZYX" if len(shape) == 5 and shape[1] <= _MOST_CHANNELS < shape[2] else before + "CYX"


def has_channels(shape: Sequence[int], letters: str) -> bool:
    """More than four are frames."""
    return "C" in letters and shape[letters.index("C")] <= _MOST_CHANNELS


def frame_axes(shape: Sequence[int], letters: str) -> str:
    within = "YXC" if has_channels(shape, letters) else "YX"
    return "".join(letter for letter in letters if letter not in within)


def frames_first(shape: Sequence[int], letters: str) -> list[int]:
    """The order that ends in rows, columns and any channels."""
    wanted = frame_axes(shape, letters) + ("YXC" if has_channels(shape, letters) else "YX")
    return [letters.index(letter) for letter in wanted]


def as_batch(shape: Sequence[int], letters: str) -> str | None:
    """As letters of NCYX; None where several axes index its frames."""
    stacked = frame_axes(shape, letters)
    return None if len(stacked) > 1 else letters.replace(stacked, "N") if stacked else letters


def of_overlay(shape: Sequence[int], kind: str, under: tuple[Sequence[int], str] | None) -> str | None:
    """None where only the usual guess is left. `under` is the shape and the axes of the image."""
    if under:
        image = dict(zip(under[1], under[0]))
        without_channels = under[1].replace("C", "")
        for letters in (without_channels, under[1]):
            if len(letters) == len(shape) and all(
                letter in "YXC" or length == image[letter] for letter, length in zip(letters, shape)
            ):
                return letters
    # A few masks are a batch, and not channels.
    is_batch = len(shape) == 3 and shape[-1] > _MOST_CHANNELS and kind in ("labels", "mask", "heat")
    return "NYX" if is_batch else None


def rearranged(array: Any, order: Sequence[int]) -> Any:
    """By the array's own library, which copies nothing for it."""
    if hasattr(array, "permute"):
        return array.detach().permute(*order)
    return (array if hasattr(array, "transpose") else np.asanyarray(array)).transpose(tuple(order))


def flattened(array: Any, shape: Sequence[int], letters: str) -> tuple[Any, str]:
    """With one axis of frames, and its letters."""
    own = "YXC" if has_channels(shape, letters) else "YX"
    lengths = tuple(shape[letters.index(letter)] for letter in own)
    return rearranged(array, frames_first(shape, letters)).reshape((-1, *lengths)), "N" + own
