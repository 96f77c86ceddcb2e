"""Keys that arrive together are dealt with one at a time.

Textual hands a key to the widget in focus at once, though the key before may be about to open a
dialog or move the focus.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Key

PATIENCE = 0.5  # seconds, for a widget that closes without answering


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Key], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Key] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_empty(self) -> bool:
        return not self._task or self._task.done()

    def add(self, key: Key) -> None:
        self._waiting.append(key)
        if self.is_empty:
            self._task = asyncio.create_task(self._feed())

    async def _feed(self) -> None:
        while self._waiting and self._app.screen_stack:
            await self._deliver(self._waiting.popleft())
            for _ in ("the key bubbles up", "what it opened gets ready"):
                await self._catch_up()

    async def _catch_up(self) -> None:
        """Wait for each widget from the focus up to the app to get through its messages."""
        if len(self._app.screen_stack) < 2:  # the tracer's own keys have acted already
            return
        for node in (self._app.focused or self._app.screen).ancestors_with_self:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(reached.wait(), PATIENCE)
