"""How long work tells its caller where it stands."""

import logging
from collections.abc import Callable

Report = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is."""

Tell = Callable[[str], None]
"""Takes a line that the user should see, such as the size of a download."""


def unreported(task: str, done: int, total: int) -> None:
    """The Report of a caller who wants none."""


def to_log(line: str) -> None:
    logging.getLogger("cooksight").warning("%s", line)
