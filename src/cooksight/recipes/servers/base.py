"""A recipe on its owner's server, which can be read and given pictures."""

import hashlib
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar

import httpx
from pydantic import ValidationError

from cooksight.errors import CooksightError
from cooksight.recipes import fetching
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import managers


@dataclass(frozen=True)
class Picture:
    number: int
    """Of its step in the plan, from 1."""
    jpeg: bytes

    @property
    def label(self) -> str:
        """The same for the same picture, which is how a second run knows it."""
        return f"step-{self.number}-{hashlib.sha256(self.jpeg).hexdigest()[:10]}"


class Hosted(ABC):
    KIND: ClassVar[str]
    PAGE: ClassVar[str]
    """Matches the path of a recipe's page, and captures its key."""
    ROUTE: ClassVar[str]

    def __init__(self, base: httpx.URL, key: str, token: str) -> None:
        self._base, self.key, self._token = base, key, token
        self.name = f"{self.KIND} recipe {key}"

    def read(self) -> managers.Stored:
        return self._stored(self._get())

    def attach(self, plan: Plan, jpegs: Sequence[bytes], dry_run: bool) -> Iterator[str]:
        """Gives a line for each picture as it goes."""
        data = self._get()
        stored = self._stored(data)
        if [step.text for step in stored.recipe.steps] != [step.text for step in plan.steps]:
            raise CooksightError(f"the steps of {self.name} are not those of these pictures: illustrate it again")
        pictures = [Picture(number, jpeg) for number, jpeg in enumerate(jpegs, 1)]
        shares = [pictures[end - n : end] for n, end in zip(stored.counts, accumulate(stored.counts), strict=True)]
        try:
            for picture, outcome in self._attach(data, shares, dry_run):
                yield f"Step {picture.number}: {outcome or ('would be attached' if dry_run else 'attached')}"
        except (LookupError, TypeError, AttributeError):
            raise self._strange() from None

    @abstractmethod
    def _attach(self, data: Any, shares: list[list[Picture]], dry_run: bool) -> Iterator[tuple[Picture, str | None]]:
        """`shares` has the pictures of each of the server's steps. Gives each, with why it was left, if it was."""

    def _get(self) -> Any:
        return self._ask("GET", self.ROUTE.format(self.key))

    def _stored(self, data: Any) -> managers.Stored:
        try:
            return managers.read(data, self.name)
        except (ValidationError, AttributeError):
            raise self._strange() from None

    def _strange(self) -> CooksightError:
        return CooksightError(
            f"{self.KIND} gave an answer that is not as its API describes: check {self._variable}_URL"
        )

    @property
    def _variable(self) -> str:
        return self.KIND.upper()

    def _ask(self, method: str, route: str, **content: Any) -> Any:
        """Redirects are not followed, so the token goes to this server alone."""
        url = self._base.copy_with(path=f"{self._base.path.rstrip('/')}/api/{route}")
        headers = fetching.HEADERS | {"Accept": "application/json", "Authorization": f"Bearer {self._token}"}
        try:
            with httpx.stream(method, url, headers=headers, timeout=fetching.SECONDS, **content) as response:
                if not response.is_success:
                    refused = response.status_code in (401, 403)
                    advice = f"check {self._variable}_TOKEN and its rights" if refused else "check the address"
                    raise CooksightError(
                        f"{self.KIND} answered {response.status_code} to {method} {url.path}: {advice}"
                    )
                return json.loads(fetching.body(response, self.name, time.monotonic() + fetching.SECONDS))
        except httpx.HTTPError:
            raise CooksightError(f"cannot reach {self.KIND} at {url.netloc.decode()}") from None
        except (ValueError, RecursionError):
            raise self._strange() from None
