"""The same work on several things at once: many with a process for each core, or a few on threads."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from typing import TypeVar

import cv2

from cooksight.progress import Report

Item = TypeVar("Item")
Result = TypeVar("Result")


def each(
    work: Callable[[Item], Result], items: Sequence[Item], task: str, report: Report, many: int
) -> Iterator[Result]:
    """The results in order. For fewer than `many` items, starting the workers would take longer than the work."""
    with ExitStack() as stack:
        results: Iterator[Result] = map(work, items)
        if len(items) >= many:
            pool = ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), _start)
            stack.callback(pool.shutdown, cancel_futures=True)
            results = pool.map(work, items, chunksize=min(1 + len(items) // 200, 32))
        for count, result in enumerate(results, 1):
            report(task, count, len(items))
            yield result


def at_once(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """For work of a millisecond or more that lets go of the GIL. This thread takes all that no other has begun."""
    offered = [_threads(os.getpid()).submit(work, item) for item in items[1:]]
    first = [work(item) for item in items[:1]]
    taken = {place: work(items[place + 1]) for place in reversed(range(len(offered))) if offered[place].cancel()}
    return first + [taken[place] if place in taken else future.result() for place, future in enumerate(offered)]


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's."""
    return ThreadPoolExecutor(3)


def _start() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
