"""Texelview for a running program: `process` and `compare` its arrays, and `show` them in the window or
`view` them in a notebook.

Arrays may be NumPy's, or any that DLPack hands over, such as PyTorch's, CuPy's and JAX's. One on a GPU never
leaves it. A failure raises `Error`, but closing the viewer or an image never ends the program: `show`,
`update` and `close` then warn once, unless they are `strict`.
"""

from . import steps
from ._compare import compare
from ._engine import gpu_memory, release_memory
from ._error import Error
from ._kernels import allow_kernels
from ._live import close, fetch, measure, screenshot, show, update
from ._process import process
from .notebook import view

__all__ = [
    "Error",
    "allow_kernels",
    "close",
    "compare",
    "fetch",
    "gpu_memory",
    "measure",
    "process",
    "release_memory",
    "screenshot",
    "show",
    "steps",
    "update",
    "view",
]
