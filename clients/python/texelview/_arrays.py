"""Any library's array as frames, rows, columns and channels."""

from __future__ import annotations

import ctypes
import math
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _axes, _cuda
from ._error import Error

_ON_HOST = (1, 3)
_ON_CUDA = (2, 13)
_BFLOAT = 4
_LETTERS = {0: "i", 1: "u", 2: "f", _BFLOAT: "u", 6: "b"}
UNREADABLE = (AttributeError, BufferError, RuntimeError, TypeError, ValueError)


@dataclass(repr=False, eq=False)
class Pixels:
    """On a GPU the view is only for its address and strides, and must not be read.

    To be sent, it has one axis of frames or more, and then rows, columns and channels.
    """

    view: NDArray[Any]
    #: The view then has the bits, which become the top half of a float32.
    is_bfloat: bool = False
    device: _cuda.Device | None = None

    @property
    def dtype(self) -> np.dtype[Any]:
        """As it is sent."""
        return np.dtype(np.float32) if self.is_bfloat else self.view.dtype.newbyteorder("=")

    @property
    def nbytes(self) -> int:
        return self.view.size * self.dtype.itemsize

    @property
    def shape(self) -> tuple[int, ...]:
        """NxHxWxC."""
        return (math.prod(self.view.shape[:-3]), *self.view.shape[-3:])

    def packed(self) -> NDArray[Any]:
        """On the host, without gaps."""
        if self.device:
            copy = np.empty(self.view.shape, self.dtype)
            self.device.download(self.view, self.is_bfloat, copy)
            return copy
        if self.is_bfloat:
            return (self.view.astype(np.uint32, order="C") << 16).view(np.float32)
        return np.ascontiguousarray(self.view, self.dtype)


class _Tensor(ctypes.Structure):
    """DLPack's."""

    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_uint64),
    )


_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def as_frames(pixels: Pixels, letters: str) -> Pixels:
    """From the array's own axes."""
    view = pixels.view
    order = _axes.frames_first(view.shape, letters)
    view = view.transpose(order)
    view = view if _axes.has_channels(pixels.view.shape, letters) else view[..., None]
    return Pixels(view if view.ndim > 3 else view[None], pixels.is_bfloat, pixels.device)


def any_shape_of(array: Any, is_picture: bool, copies: bool = False) -> Pixels:
    """With the array's own axes. A copy stays as it is when the array changes, and any thread may send it."""
    if isinstance(array, (str, os.PathLike)):
        raise Error(f"{array!r:.80} is no image: this takes an array, and the commands take files")
    try:
        if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
            pixels = _through_numpy(array, is_picture)
        elif str(getattr(array, "dtype", "")) == "torch.bool":
            # Older releases hand no booleans over.
            as_bytes = _through_dlpack(array.view(sys.modules["torch"].uint8), copies)
            pixels = Pixels(as_bytes.view.view(bool), device=as_bytes.device)
        else:
            pixels = _through_dlpack(_resolved(array), copies)
    except UNREADABLE as error:
        raise Error(f"this {type(array).__name__} cannot be read as an array: {error}") from error
    if pixels.view.dtype.kind not in "biuf" or pixels.view.itemsize > 8:
        raise Error(f"an array of {pixels.view.dtype} is no image")
    # In the order in which it lies, which is the quickest.
    return Pixels(pixels.view.copy("K"), pixels.is_bfloat) if copies and not pixels.device else pixels


def _through_numpy(array: Any, is_picture: bool) -> Pixels:
    if isinstance(array, (list, tuple)) and any(isinstance(each, np.ma.MaskedArray) for each in array):
        array = np.ma.stack(array)
    view = np.asarray(array)
    # Also where nothing is hidden, so that an image and its updates have one type.
    if isinstance(array, np.ma.MaskedArray):
        view = np.where(array.mask, np.array(np.nan, np.float16), _as_floats(view, is_picture))
    return Pixels(view.view(np.uint16), True) if view.dtype.name == "bfloat16" else Pixels(view)


def _as_floats(view: NDArray[Any], is_picture: bool) -> NDArray[Any]:
    """Only floats can be missing. A picture's white is then 1."""
    if view.dtype.kind in "fc":
        return view
    floats: NDArray[Any] = view.astype(np.float32 if view.itemsize <= 2 else np.float64)
    if is_picture and view.dtype.kind in "iu":
        floats /= np.iinfo(view.dtype).max
    return floats


def _resolved(array: Any) -> Any:
    """PyTorch keeps a tensor's history and its negation apart from its memory, and DLPack gives only that."""
    for name in ("detach", "resolve_neg"):
        array = getattr(array, name)() if hasattr(array, name) else array
    return array


def _on_its_device(array: Any, index: int) -> AbstractContextManager[object]:
    """Libraries hand an array over only from their current device, or order it on that one's stream."""
    for name, make_current in (("torch", "device"), ("cupy", "Device")):
        if any(each.__module__.partition(".")[0] == name for each in type(array).__mro__):
            context: AbstractContextManager[object] = getattr(sys.modules[name].cuda, make_current)(index)
            return context
    return nullcontext()


def _through_the_host(array: Any) -> Pixels:
    """From another maker's device, or from several devices."""
    if hasattr(array, "cpu"):
        return _from_capsule(array.cpu().__dlpack__(), array)
    try:
        capsule = array.__dlpack__(dl_device=(_ON_HOST[0], 0))
    except UNREADABLE:
        # Older CuPy copies only when told to; JAX does so for NumPy.
        return _through_numpy(array.get() if hasattr(array, "get") else array, False)
    return _from_capsule(capsule, array)


def _through_dlpack(array: Any, copies: bool) -> Pixels:
    try:
        kind, index = array.__dlpack_device__()
    except UNREADABLE:
        return _through_the_host(array)
    if kind in _ON_HOST:
        return _from_capsule(array.__dlpack__(), array)
    if kind not in _ON_CUDA:
        return _through_the_host(array)
    # The library's own copy takes its place in the library's stream, so nothing waits for it.
    copy = getattr(array, "clone", None) or getattr(array, "copy", None)
    device = _cuda.device(index, copies)
    with _on_its_device(array, index), device.current():
        source = copy() if copies and copy else array
        # This makes the stream that copies wait for the one that produces.
        pixels = _from_capsule(source.__dlpack__(stream=device.stream), array, device)
    return Pixels(pixels.packed()) if copies and not copy else pixels


def _from_capsule(capsule: object, array: Any, device: _cuda.Device | None = None) -> Pixels:
    tensor = _Tensor.from_address(_address_in(capsule, b"dltensor"))
    if tensor.code not in _LETTERS or tensor.lanes != 1:
        raise Error(f"an array of {array.dtype} is no image")
    if 0 in tensor.shape[: tensor.ndim]:
        return Pixels(np.empty(tensor.shape[: tensor.ndim]))
    size = tensor.bits // 8
    strides = [
        ctypes.c_int64(each * size).value for each in tensor.strides[: tensor.ndim * bool(tensor.strides)]
    ]
    interface = {
        "version": 3,
        "data": (tensor.data + tensor.offset, True),
        "shape": tuple(tensor.shape[: tensor.ndim]),
        "strides": tuple(strides) or None,
        "typestr": np.dtype(f"{_LETTERS[tensor.code]}{size}").str,
    }
    view = np.asarray(SimpleNamespace(__array_interface__=interface, owner=capsule))
    return Pixels(view, tensor.code == _BFLOAT, device)
