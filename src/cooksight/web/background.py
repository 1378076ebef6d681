"""Work in a process of its own, which yields the processor and memory to a running cook, and can be killed."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Generic, TypeVar

from cooksight.errors import CooksightError

Result = TypeVar("Result")
Post = Callable[[Any], None]
_SPAWN = multiprocessing.get_context("spawn")


class Task(Generic[Result]):
    def __init__(self, work: Callable[..., Result], *arguments: object) -> None:
        """`work` is first given a function that posts its news."""
        self._news, theirs = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(target=_run, args=(theirs, work, arguments), daemon=True)
        self._process.start()
        theirs.close()
        with suppress(AttributeError, OSError):  # each is for the systems that have it
            os.setpriority(os.PRIO_PROCESS, self.pid, 19)
            os.sched_setscheduler(self.pid, os.SCHED_IDLE, os.sched_param(0))
            Path(f"/proc/{self.pid}/oom_score_adj").write_text("1000")

    @property
    def pid(self) -> int:
        assert self._process.pid
        return self._process.pid

    def result(self, hear: Post = lambda _: None, seconds: float | None = None) -> Result:
        deadline = seconds and time.monotonic() + seconds
        try:
            while self._news.poll(deadline and max(deadline - time.monotonic(), 0)):
                kind, value = self._news.recv()
                if kind == "error":
                    raise CooksightError(value)
                if kind == "result":
                    return value  # type: ignore[no-any-return]
                hear(value)
            raise CooksightError(f"that took more than {seconds:g} seconds: use the command line for it")
        except (EOFError, OSError):
            raise CooksightError("the work was cut short, perhaps for lack of memory") from None
        finally:
            self.kill()
            self._process.join()
            self._news.close()

    def kill(self) -> None:
        self._process.kill()


def _run(news: Connection, work: Callable[..., object], arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BrokenPipeError):  # the server has gone
        try:
            news.send(("result", work(lambda value: news.send(("news", value)), *arguments)))
        except Exception as error:
            news.send(("error", str(error) or type(error).__name__))
