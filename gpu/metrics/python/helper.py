"""Computes one metric for the engine, which runs this text as `python -c TEXT KEY FOLDER...`.

Standard input is a socket. The helper says `ready higher|lower` or `error CAUSE`. Then each request is a line
`CHANNELS HEIGHT WIDTH data|picture`, and each answer `value NUMBER` or `error CAUSE`. The planes of A and B
follow the line as floats, unless it goes on with a GPU's index and the bytes of an IPC handle.
"""

import sys

# Before any other import: a file that lies in the current folder must not pass for a package.
sys.path[:] = [folder for folder in sys.argv[2:] + sys.path if folder]

import ctypes
import functools
import importlib
import math
import os
import select
import signal
import socket
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from types import SimpleNamespace
from typing import Any

Metric = Callable[[Any, Any, bool], float]

PACKAGES = {"lpips": "lpips", "lpips_vgg": "lpips", "dists": "DISTS-pytorch torchvision"}
ON_CUDA = 2


class KnownError(Exception):
    """Its text is all that the user needs."""


def cuda(name: str, *arguments: object) -> None:
    if status := getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments):
        raise KnownError(f"the GPU's pixels cannot be shared with Python: {name} gave error {status}")


class DeviceArray:
    """CxHxW floats on a GPU, for the `from_dlpack` of any library. They last until the function returns."""

    def __init__(self, address: int, shape: tuple[int, ...], device: int) -> None:
        self.shape = shape
        self._device = device
        self.__cuda_array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": shape,
            "typestr": "<f4",
            "strides": None,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_CUDA, self._device

    def __dlpack__(self, *, stream: object = None) -> object:
        import numpy as np

        # NumPy makes and frees the capsule without reading the memory. All it gets wrong is the device.
        view = np.asarray(SimpleNamespace(__array_interface__=self.__cuda_array_interface__))
        capsule = view.__dlpack__()
        address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = address_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        (ctypes.c_int32 * 2).from_address(tensor + 8)[:] = [ON_CUDA, self._device]
        return capsule

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        """A copy on the host, so that a function which was written for NumPy works on either back end."""
        import numpy as np

        host = np.empty(self.shape, np.float32)
        address: Any = self.__cuda_array_interface__["data"]
        cuda("cuMemcpyDtoH_v2", *map(ctypes.c_uint64, (host.ctypes.data, address[0], host.nbytes)))
        return host.astype(dtype or np.float32, copy=False)


class IpcHandle(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_ubyte * 64),)


@functools.cache
def context_of(index: int) -> ctypes.c_void_p:
    device, context = ctypes.c_int(), ctypes.c_void_p()
    cuda("cuInit", 0)
    cuda("cuDeviceGet", ctypes.byref(device), index)
    cuda("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    return context


@contextmanager
def on_device(shape: tuple[int, ...], device: int, handle: bytes) -> Iterator[Any]:
    address = ctypes.c_uint64()
    cuda("cuCtxSetCurrent", context_of(device))
    cuda("cuIpcOpenMemHandle_v2", ctypes.byref(address), IpcHandle.from_buffer_copy(handle), 1)
    try:
        size = 4 * shape[0] * shape[1] * shape[2]
        yield [DeviceArray(address.value + side * size, shape, device) for side in (0, 1)]
    finally:
        cuda("cuCtxSetCurrent", context_of(device))
        if ctypes.CDLL("libcuda.so.1").cuCtxSynchronize():
            # A kernel that has faulted spoils the whole process, so the next pair needs another.
            os.abort()
        cuda("cuIpcCloseMemHandle", address)


@contextmanager
def on_host(shape: tuple[int, ...], requests: BufferedReader) -> Iterator[Any]:
    import numpy as np

    both = np.empty((2, *shape), np.float32)
    requests.readinto(both.reshape(-1).view(np.uint8).data)
    yield both


def network_named(key: str) -> Any:
    if key != "dists":
        net = "vgg" if key == "lpips_vgg" else "alex"
        return importlib.import_module("lpips").LPIPS(net=net, verbose=False)
    package, torch = importlib.import_module("DISTS_pytorch"), importlib.import_module("torch")
    # By itself it looks for these in sys.prefix, where only some ways of installing put them.
    network = package.DISTS(load_weights=False)
    weights = torch.load(os.path.join(package.__path__[0], "weights.pt"), map_location="cpu")
    network.alpha.data, network.beta.data = weights["alpha"], weights["beta"]
    return network


def learned_metric(key: str) -> Metric:
    warnings.simplefilter("ignore")
    network = network_named(key).eval()
    torch = importlib.import_module("torch")
    # TensorFloat-32 would make a GPU's figures differ from the CPU's.
    torch.backends.cudnn.allow_tf32 = False

    def tensor_of(array: Any) -> Any:
        if not isinstance(array, DeviceArray):
            return torch.from_numpy(array)
        return torch.from_dlpack(array) if torch.cuda.is_available() else torch.from_numpy(array.__array__())

    def distance(a: Any, b: Any) -> float:
        a, b = (each.expand(1, 3, -1, -1) for each in (a, b))
        return float(network(a, b) if key == "dists" else network(a, b, normalize=True))

    def metric(first: Any, second: Any, is_picture: bool) -> float:
        a, b = tensor_of(first), tensor_of(second)
        network.to(a.device)
        with torch.no_grad():
            if len(a) in (1, 3):
                return distance(a, b)
            if is_picture:
                return max(distance(*(p[:3] + ground * (1 - p[3]) for p in (a, b))) for ground in (0, 1))
            return sum(map(distance, a, b)) / len(a)

    return metric


def function_metric(key: str) -> tuple[Metric, bool]:
    module_name, _, name = key.partition(":")
    sys.path.insert(0, os.getcwd())
    # A file that is saved twice in a second would otherwise run as it was.
    sys.dont_write_bytecode = True
    module = importlib.import_module(module_name)

    def stamp() -> int:
        return os.stat(module.__file__).st_mtime_ns if module.__file__ else 0

    loaded = stamp()

    def function() -> Any:
        return functools.reduce(getattr, name.split("."), module)

    def metric(a: Any, b: Any, _: bool) -> float:
        nonlocal loaded
        if (now := stamp()) != loaded:
            importlib.reload(module)
            loaded = now
        value = function()(a, b)
        if not hasattr(value, "__float__") or math.prod(getattr(value, "shape", ())) != 1:
            raise KnownError(f"it gave {value!r:.80}, and not a number")
        return float(value.item() if hasattr(value, "item") else value)

    return metric, bool(getattr(function(), "higher_is_better", False))


def cause_of(error: BaseException, key: str) -> str:
    module = key.partition(":")[0]
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, KnownError):
        text = str(error)
    elif isinstance(error, ModuleNotFoundError) and error.name:
        missing = error.name.partition(".")[0]
        package = PACKAGES.get(key, missing) if missing in ("lpips", "DISTS_pytorch") else missing
        text = (
            f"there is no {error.name} among Python's packages; run {sys.executable} -m pip install {package}"
        )
        if key not in PACKAGES and f"{module}.".startswith(f"{error.name}."):
            text = f"there is no module {module} in {os.getcwd()}, or among the packages of {sys.executable}"
            text += '; leave out ".py"' * module.endswith(".py")
    elif key in PACKAGES and type(error).__module__ == "urllib.error":
        text = f"PyTorch cannot download the network's weights: {error}"
    elif own := [each for each in traceback.extract_tb(error.__traceback__) if each.filename[0] != "<"]:
        text += f" ({os.path.basename(own[0].filename)}, line {own[0].lineno})" * (key not in PACKAGES)
    return " ".join(text.split())[:500]


def end_with(engine: socket.socket) -> None:
    watch = select.poll()
    watch.register(engine, select.POLLHUP)
    watch.poll()
    os.killpg(os.getpid(), signal.SIGKILL)


def serve(key: str, engine: socket.socket) -> None:
    def say(line: str) -> None:
        engine.sendall(line.encode(errors="backslashreplace") + b"\n")

    try:
        importlib.import_module("numpy")
        metric, is_higher_better = (learned_metric(key), False) if key in PACKAGES else function_metric(key)
    except BaseException as error:
        return say(f"error {cause_of(error, key)}")
    say("ready higher" if is_higher_better else "ready lower")
    requests = engine.makefile("rb")
    while words := requests.readline().split():
        shape, shared = tuple(map(int, words[:3])), list(map(int, words[4:]))
        pair = on_device(shape, shared[0], bytes(shared[1:])) if shared else on_host(shape, requests)
        try:
            with pair as (a, b):
                value = metric(a, b, words[3] == b"picture")
            # Infinity stands for identical images, as in PSNR, and is left out of means.
            is_usable = math.isfinite(value) or (is_higher_better and value > 0)
            answer = f"value {value!r}" if is_usable else f"error it gave {value}"
        except BaseException as error:
            answer = f"error {cause_of(error, key)}"
        sys.stdout.flush()
        say(answer)
    return None


def main() -> None:
    engine = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=end_with, args=(engine,), daemon=True).start()
    serve(sys.argv[1], engine)
    os._exit(0)


main()
