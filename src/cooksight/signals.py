"""The signals that ask a program to end."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


@contextmanager
def on_ending(action: Callable[[int], None]) -> Iterator[None]:
    """Inside the block they only call `action`, so none can cut short the turning off. `nohup` is respected."""
    heeded = [each for each in ENDINGS if signal.getsignal(each) != signal.SIG_IGN or each.name != "SIGHUP"]
    before = {each: signal.signal(each, lambda number, _: action(number)) for each in heeded}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
