"""A view's two outputs in a notebook: the widget, and a still for when there is no kernel."""

from __future__ import annotations

import base64
import html
import uuid
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython
from IPython.display import display

from ._cells import Message

#: Not every release of IPython gives their types.
_display: Any = display
_get_shell: Any = get_ipython
#: Without a kernel, JupyterLab would put an error in the widget's place.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .texelview-still):not(:has(.texelview))"
    "{display:none}</style>"
)


class Run(NamedTuple):
    """What the kernel is doing: running a cell, or a callback of another widget."""

    #: The same each time that it runs.
    source: str
    number: str
    #: The cells that the user has deleted since the last.
    deleted: tuple[str, ...]
    #: Nobody watches, and the notebook may be saved as soon as the cell ends.
    is_batch: bool


def shell() -> Any:
    """None outside a kernel."""
    found = _get_shell()
    return found if hasattr(found, "kernel") else None


def run_now() -> Run:
    request = getattr(shell(), "parent_header", None) or {}
    notes, content = request.get("metadata", {}), request.get("content", {})
    source = notes.get("cellId") or content.get("comm_id") or content.get("code", "")
    number = request.get("header", {}).get("msg_id", "")
    return Run(source, number, tuple(notes.get("deletedCells", ())), content.get("allow_stdin") is False)


class Outputs:
    def __init__(self, names: list[str]) -> None:
        #: A class of HTML, by which the widget hides the still for as long as it is there itself.
        self.mark = f"texelview-{uuid.uuid4().hex}"
        self._names = ", ".join(names)
        self._still: dict[str, str] = {"text/plain": ""}
        self._is_shown = False
        self._page: object = None
        self._is_out_of_reach = False

    def show(self, widget: dict[str, Any]) -> None:
        self._is_shown = True
        _display({**widget, "text/plain": ""}, raw=True, display_id=f"{self.mark}-widget")
        _display(self._still, raw=True, display_id=self.mark)

    def meet(self, page: object) -> None:
        self._is_out_of_reach |= self._page not in (None, page)
        self._page = page

    def bring_still_in_reach(self) -> None:
        """A reloaded page renews no earlier output, so the running cell gets a still of its own."""
        if self._is_shown and self._is_out_of_reach:
            self._is_out_of_reach = False
            _display(self._still, raw=True, display_id=self.mark)

    def set_still(self, message: Message, file: bytes, is_last: bool) -> None:
        """Only HTML can be hidden, but not every converter reads it. So the last one is also a plain PNG."""
        if not file:
            return
        picture = base64.b64encode(file).decode()
        kind = "png" if file.startswith(b"\x89PNG") else "jpeg"
        figures = " · ".join(f"{title} {text}".strip() for title, text in message["figures"])
        caption = " ".join(filter(None, (figures + "." * bool(figures), message["remarks"])))
        self._still = {
            "text/plain": f"{self._names}: {caption}" if caption else self._names,
            "text/html": f'{_HIDE_DEAD_WIDGET}<div class="texelview-still {self.mark}">'
            f'<img src="data:image/{kind};base64,{picture}" width="{int(message["width"])}" '
            f'alt="{html.escape(self._names)}">'
            f'<div class="tex2jax_ignore mathjax_ignore">{html.escape(caption)}</div></div>',
            **({f"image/{kind}": picture} if is_last else {}),
        }
        if self._is_shown:
            _display(self._still, raw=True, display_id=self.mark, update=True)

    def remove_widget(self) -> None:
        if self._is_shown:
            _display({"text/plain": ""}, raw=True, display_id=f"{self.mark}-widget", update=True)
