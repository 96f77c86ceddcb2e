import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Static

from ...render.cells import safe
from ..panels.keybar import Hint
from .dialog import Dialog


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "close")]
    heading = "Are you sure?"

    def __init__(
        self, question: str, yes: str, go_ahead: Callable[[], object], id: str | None = None
    ):
        super().__init__(id)
        self._question, self._yes, self._go_ahead = question, yes, go_ahead

    def body(self) -> Iterable[Widget]:
        yield Static(safe(self._question), markup=False)

    def hints(self) -> list[Hint]:
        return [("y", self._yes, "agree"), ("n", "go back", "close")]

    def action_agree(self) -> None:
        self.action_close()
        self._go_ahead()


def unless_overwriting(app: App[Any], path: Path, go_ahead: Callable[[], object]) -> None:
    if os.path.lexists(path):
        app.push_screen(Confirm(f"{path} is already there. Replace it?", "replace it", go_ahead))
    else:
        go_ahead()


def unless_unsaved(
    app: App[Any], unsaved: bool, go_ahead: Callable[[], object], id: str | None = None
) -> None:
    if unsaved:
        question = "Your edits are not saved. Drop them?"
        app.push_screen(Confirm(question, "drop them", go_ahead, id))
    else:
        go_ahead()
