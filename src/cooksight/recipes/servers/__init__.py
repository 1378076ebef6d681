"""Recipes on a Mealie or Tandoor server. The environment says where those are, so no other site sees their tokens."""

import os
import re

from cooksight.errors import CooksightError
from cooksight.recipes.fetching import url_of
from cooksight.recipes.servers.base import Hosted
from cooksight.recipes.servers.mealie import Mealie
from cooksight.recipes.servers.tandoor import Tandoor


def find(address: str) -> Hosted | None:
    url = url_of(address)
    for kind in (Mealie, Tandoor):
        variable = kind.KIND.upper()
        if not (given := os.environ.get(f"{variable}_URL")):
            continue
        try:
            base = url_of(given)
        except CooksightError:
            raise CooksightError(f"{variable}_URL must be like https://recipes.example.com") from None
        page = re.match(rf"{re.escape(base.path.rstrip('/'))}/{kind.PAGE}", url.path)
        if page and (url.scheme, url.netloc) == (base.scheme, base.netloc):
            if not re.fullmatch(r"[!-~]+", token := os.environ.get(f"{variable}_TOKEN", "").strip()):
                raise CooksightError(f"set {variable}_TOKEN to an API token from {kind.KIND}")
            return kind(base, page[1], token)
    return None
