from collections.abc import Callable, Sequence

from textual import events

from ...render.lines import Line, fit
from ..ascii import key_name
from .panel import Panel

Hint = tuple[str, str, str]  # key, label, action


class KeyBar(Panel):
    """The keys that apply now, as many as fit. The last two always stay. Each can be clicked."""

    def __init__(self, hints: Callable[[], Sequence[Hint]]) -> None:
        super().__init__()
        self._hints = hints
        self._actions: list[str] = []

    def draw(self, width: int, height: int) -> list[Line]:
        hints = [(key_name(self.app, key), label, action) for key, label, action in self._hints()]
        needed = sum(len(key + label) + 3 for key, label, _ in hints)
        while len(hints) > 2 and needed > width + 1:
            needed -= len("".join(hints.pop(-3)[:2])) + 3
        line, self._actions = [], []
        for key, label, action in hints:
            line += [(f" {key}", "key on-bar"), (f" {label} ", "heading on-bar")]
            self._actions += [action] * (len(key + label) + 3)
        line[-1] = (line[-1][0].rstrip(), line[-1][1])
        return [fit(line, width, "on-bar")]

    async def on_click(self, event: events.Click) -> None:
        if event.x < len(self._actions) and self._actions[event.x]:
            await self.app.run_action(self._actions[event.x], self.screen)
