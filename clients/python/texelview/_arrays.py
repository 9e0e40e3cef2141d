"""Any library's array as frames, rows, columns and channels."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _cuda
from ._error import Error

_ON_HOST = (1, 3)
_ON_CUDA = (2, 13)
_BFLOAT = 4
_LETTERS = {0: "i", 1: "u", 2: "f", _BFLOAT: "u", 6: "b"}
_LEGACY_STREAM = 1


@dataclass(repr=False, eq=False)
class Pixels:
    """NxHxWxC. On a GPU the view is only for its address and strides, and must not be read."""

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


def pixels_of(array: Any) -> Pixels:
    try:
        if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
            view = np.asarray(array)
            pixels = Pixels(view.view(np.uint16), True) if view.dtype.name == "bfloat16" else Pixels(view)
        else:
            pixels = _through_dlpack(array.detach() if hasattr(array, "detach") else array)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Error(f"this {type(array).__name__} cannot be read as an array: {error}") from error
    if pixels.view.dtype.kind not in "biuf" or pixels.view.itemsize > 8:
        raise Error(f"an array of {pixels.view.dtype} is no image")
    pixels.view = _with_four_axes(pixels.view)
    return pixels


def _through_dlpack(array: Any) -> Pixels:
    kind, index = array.__dlpack_device__()
    device = None
    if kind in _ON_CUDA:
        device = _cuda.device(index)
        with device.current():
            # This makes the stream that copies wait for the one that produces.
            capsule = array.__dlpack__(stream=_LEGACY_STREAM)
    elif kind in _ON_HOST:
        capsule = array.__dlpack__()
    else:
        raise Error("an array must be on the host or on a CUDA device")
    tensor = _Tensor.from_address(_address_in(capsule, b"dltensor"))
    if tensor.code not in _LETTERS or tensor.lanes != 1:
        raise Error(f"an array of {array.dtype} is no image")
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


def _with_four_axes(view: NDArray[Any]) -> NDArray[Any]:
    """By the rule for .npy files: HxWxC where both that and CxHxW fit."""
    shape = view.shape
    if view.ndim < 3 or shape[-1] > 4:
        has_planes = view.ndim > 2 and shape[-3] <= 4
        view = np.moveaxis(view, -3, -1) if has_planes else view[..., None]
    if view.ndim not in (3, 4) or view.size == 0 or max(shape) >= 2**31:
        raise Error(
            f"an array of shape {shape} is no image: it must be HxW, HxWxC or CxHxW with C up to 4, "
            "or a stack of those"
        )
    return view if view.ndim == 4 else view[None]
