"""Writes the types of `texelview.steps`, which come from the engine's catalogue: write_stub.py FILE"""

import inspect
import sys
import textwrap
from pathlib import Path

from texelview import steps

HEAD = """from os import PathLike
from typing import Literal

from numpy.typing import ArrayLike

from ._recipe import Step as Step
"""


def declaration_of(name: str) -> str:
    function = getattr(steps, name)
    parts = []
    for each in inspect.signature(function).parameters.values():
        if each.kind == each.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parts.append(f"{each.name}: {each.annotation}{default}")
    text = textwrap.indent(f'"""{function.__doc__}\n"""', "    ")
    return f"def {name}({', '.join(parts)}) -> Step:\n{text}\n"


declarations = [declaration_of(name) for name in steps.__all__ if name != "Step"]
Path(sys.argv[1]).write_text("\n".join([HEAD, *declarations]), encoding="utf-8")
