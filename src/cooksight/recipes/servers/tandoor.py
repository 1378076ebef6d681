"""Tandoor, where a step has one file."""

from collections.abc import Iterator
from typing import Any

from cooksight.recipes.servers.base import Hosted, Picture


class Tandoor(Hosted):
    KIND, PAGE, ROUTE = "Tandoor", r"(?:view/|api/)?recipe/([0-9]+)", "recipe/{}/"

    def _attach(self, data: Any, shares: list[list[Picture]], dry_run: bool) -> Iterator[tuple[Picture, str | None]]:
        ours = f"cooksight-{self.key}-"
        for step, share in zip(data["steps"], shares, strict=True):
            yield from ((picture, "left out: Tandoor has it in one step with the next") for picture in share[:-1])
            for picture in share[-1:]:
                name, held = ours + picture.label, step.get("file")
                if held and (held["name"] == name or not held["name"].startswith(ours)):
                    yield picture, "there already" if held["name"] == name else "left out: it has a file of your own"
                    continue
                upload = {"data": {"name": name}, "files": {"file": (f"{name}.jpg", picture.jpeg, "image/jpeg")}}
                if held and not dry_run:
                    self._ask("PATCH", f"user-file/{int(held['id'])}/", **upload)
                elif not dry_run:
                    file = self._uploaded(name) or self._ask("POST", "user-file/", **upload)
                    self._ask("PATCH", f"step/{int(step['id'])}/", json={"file": {"id": file["id"], "name": name}})
                yield picture, None

    def _uploaded(self, name: str) -> Any:
        """By a run that was cut short. Tandoor 2 gives its lists in pages."""
        found = self._ask("GET", "user-file/", params={"query": name})
        return next((f for f in (found["results"] if isinstance(found, dict) else found) if f["name"] == name), None)
