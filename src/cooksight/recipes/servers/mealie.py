"""Mealie, which shows a recipe's asset where a step's text has an `img` for it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from cooksight.errors import CooksightError
from cooksight.recipes.servers.base import Hosted, Picture

_OUR_TAG = re.compile(r'(?:\n\n)?<img src="[^"]*/assets/cooksight-step-[^"]*"[^<>]*>')


class Mealie(Hosted):
    KIND, PAGE, ROUTE = "Mealie", r"(?:g/[^/]+/r|recipe|api/recipes)/([\w-]+)", "recipes/{}"

    def _attach(self, data: Any, shares: list[list[Picture]], dry_run: bool) -> Iterator[tuple[Picture, str | None]]:
        steps, route = data["recipeInstructions"], self.ROUTE.format(self.key)
        names = {picture: f"cooksight-{picture.label}" for share in shares for picture in share}
        had = {asset["name"] for asset in data.get("assets") or ()}
        folder = html.escape(f"{self._base.path.rstrip('/')}/api/media/recipes/{data['id']}/assets")
        tags = {p: f'<img src="{folder}/{name}.jpg" alt="Generated picture" width="100%">' for p, name in names.items()}
        texts = [
            "\n\n".join([_OUR_TAG.sub("", step["text"]), *(tags[picture] for picture in share)])
            for step, share in zip(steps, shares, strict=True)
        ]
        new = [p for p in names if names[p] not in had or not any(tags[p] in step["text"] for step in steps)]
        if new and not dry_run:
            for picture in (each for each in new if names[each] not in had):
                form = {"name": names[picture], "icon": "mdi-file-image", "extension": "jpg"}
                file = (f"{names[picture]}.jpg", picture.jpeg, "image/jpeg")
                self._ask("POST", f"{route}/assets", data=form, files={"file": file})
            now = self._get()
            if [step["text"] for step in now["recipeInstructions"]] != [step["text"] for step in steps]:
                raise CooksightError(f"{self.name} was edited meanwhile: run this again")
            # Whole steps go back, since Mealie takes a field that is left out for one that was emptied.
            changed = [step | {"text": text} for step, text in zip(now["recipeInstructions"], texts, strict=True)]
            kept = [
                a for a in now["assets"] if a["name"] in names.values() or not a["name"].startswith("cooksight-step-")
            ]
            self._ask("PATCH", route, json={"recipeInstructions": changed, "assets": kept})
        yield from ((picture, None if picture in new else "there already") for picture in names)
