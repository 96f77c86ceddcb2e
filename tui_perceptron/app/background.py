"""Work done off the screen's thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from textual.message_pump import MessagePump

from ..core.errors import InputError

Result = TypeVar("Result")
running: set[Future[Any]] = set()


def in_background(
    owner: MessagePump,
    work: Callable[[], Result],
    done: Callable[[Result], object],
    failed: Callable[[str], object],
    patience: float = 0.0,
) -> None:
    """Call `done` with the result, or `failed` with a message, on the screen's thread.

    Work that ends within `patience` seconds is answered before this returns, so small problems
    never show a state in between. The thread is a daemon: quitting must not wait for a compiler.
    """
    future: Future[Result] = Future()
    loop = asyncio.get_running_loop()

    def perform() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    def answer() -> None:
        try:
            result = future.result()
        except (InputError, OSError) as error:
            failed(str(error))
        except MemoryError:
            failed("There is not enough memory for this.")
        else:
            done(result)
        finally:
            running.discard(future)

    def hand_over() -> None:
        if not owner.call_later(answer):  # it has closed
            running.discard(future)

    def wake(_: object) -> None:
        with suppress(RuntimeError):  # the app has quit
            loop.call_soon_threadsafe(hand_over)

    running.add(future)
    Thread(target=perform, daemon=True).start()
    if wait([future], patience).done:
        answer()
    else:
        future.add_done_callback(wake)
