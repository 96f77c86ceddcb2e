"""A program on a real pseudo-terminal, timed from outside. POSIX only."""

import fcntl
import os
import pty
import select
import signal
import struct
import termios
from time import perf_counter

KEYS = {"right": "\x1b[C", "left": "\x1b[D", "up": "\x1b[A", "down": "\x1b[B"}
KEYS |= {"home": "\x1b[H", "end": "\x1b[F", "enter": "\r"}


class Terminal:
    def __init__(self, command: list[str], size: tuple[int, int] = (80, 24)) -> None:
        self.began = perf_counter()
        self._pid, self._fd = pty.fork()
        if not self._pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
            env = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
            os.execvpe(command[0], command, env)

    def send(self, key: str) -> None:
        os.write(self._fd, KEYS.get(key, key).encode())

    def until(self, text: str, patience: float = 40) -> float:
        """The time at which this text has arrived."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._fd], [], [], patience)[0]:
                raise TimeoutError(f"{text!r} never came")
            seen = seen[-200:] + os.read(self._fd, 1 << 16)
        return perf_counter()

    def drain(self, quiet: float = 0.06) -> list[float]:
        """The time of each piece of output, until there is a pause."""
        times = []
        while select.select([self._fd], [], [], quiet)[0]:
            os.read(self._fd, 1 << 16)
            times.append(perf_counter())
        return times

    def answer(self, key: str, quiet: float = 0.06) -> tuple[float, float]:
        """Seconds from a key to the first output, and to the last."""
        self.send(key)
        sent = perf_counter()
        select.select([self._fd], [], [], 5)
        times = self.drain(quiet)
        if not times:
            raise TimeoutError(f"{key!r} changed nothing")
        return times[0] - sent, times[-1] - sent

    def close(self) -> float:
        """Its peak memory in MB."""
        os.kill(self._pid, signal.SIGKILL)
        os.close(self._fd)
        return os.wait4(self._pid, 0)[2].ru_maxrss / 1024
