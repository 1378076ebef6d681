"""Match recipes to the output of earlier runs, so that each keeps its directory or file name."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cooksight.recipes import names
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Recipe

EDIT_SIMILARITY_THRESHOLD = 0.6  # recipes with one title are versions of each other above this Dice coefficient
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+")  # unspaced scripts: by character
_STOP_WORDS = frozenset("a an and for in into it of on or the them then to until with".split())


@dataclass(frozen=True)
class _Fingerprint:
    slug: str
    steps: tuple[str, ...]
    ingredients: tuple[str, ...]
    captions: tuple[str, ...]

    @classmethod
    def from_recipe(cls, recipe: Recipe | Plan) -> "_Fingerprint":
        return cls(
            names.slugify_title(recipe.title),
            tuple(step.text for step in recipe.steps),
            tuple(ingredient.text for ingredient in recipe.ingredients),
            tuple(step.caption for step in recipe.steps) if isinstance(recipe, Plan) else (),
        )

    @cached_property
    def tokens(self) -> set[str]:
        return set(_TOKEN.findall(" ".join((*self.steps, *self.ingredients)).casefold())) - _STOP_WORDS

    def get_similarity(self, other: "_Fingerprint") -> float:
        """Return the Dice coefficient of the two token sets, from 0 to 1."""
        return 2 * len(self.tokens & other.tokens) / max(1, len(self.tokens) + len(other.tokens))


def _get_text_key(fingerprint: _Fingerprint) -> Hashable:
    return fingerprint.slug, fingerprint.steps, fingerprint.ingredients


_EXACT_KEYS: tuple[Callable[[_Fingerprint], Hashable], ...] = (
    lambda fingerprint: fingerprint,
    _get_text_key,
    lambda fingerprint: (fingerprint.steps, fingerprint.ingredients),  # only the title was edited
)


def has_same_text(first: Recipe | Plan, second: Recipe | Plan) -> bool:
    """Return whether two recipes have the same title, steps and ingredients."""
    return _get_text_key(_Fingerprint.from_recipe(first)) == _get_text_key(_Fingerprint.from_recipe(second))


def assign_names(
    recipes: Sequence[Recipe | Plan], stored_recipes: Mapping[str, Recipe | Plan], reserved_names: Iterable[str] = ()
) -> list[str]:
    """Return a distinct name for each of `recipes`.

    `stored_recipes` maps each existing name to the recipe that was written under it. A recipe gets the name of its
    stored version: an identical one, else a retitled one, else the most similar one with its title. Any other recipe
    gets a new name that is in neither `stored_recipes` nor `reserved_names`.
    """
    unmatched = {index: _Fingerprint.from_recipe(recipe) for index, recipe in enumerate(recipes)}
    stored = {name: _Fingerprint.from_recipe(recipe) for name, recipe in stored_recipes.items()}
    # Among identical copies, "soup" comes before "soup-2", "soup-10" and a user's "old-soup".
    order = sorted(stored, key=lambda name: (not name.startswith(stored[name].slug), len(name), name))
    available = {name: stored[name] for name in order}
    assigned: dict[int, str] = {}

    def assign_name(index: int, name: str) -> None:
        assigned[index] = name
        del unmatched[index], available[name]

    for get_key in _EXACT_KEYS:
        names_by_key = _group_names(available, get_key)
        for index, fingerprint in list(unmatched.items()):
            if candidates := names_by_key[get_key(fingerprint)]:
                assign_name(index, candidates.popleft())

    names_by_slug = _group_names(available, lambda fingerprint: fingerprint.slug)
    scored_pairs = [
        (similarity, index, name)
        for index, fingerprint in unmatched.items()
        for name in names_by_slug[fingerprint.slug]
        if (similarity := fingerprint.get_similarity(available[name])) > EDIT_SIMILARITY_THRESHOLD
    ]
    for _, index, name in sorted(scored_pairs, key=lambda pair: -pair[0]):
        if index in unmatched and name in available:
            assign_name(index, name)

    new_names = names.of_titles((recipes[index].title for index in unmatched), (*stored_recipes, *reserved_names))
    assigned.update(zip(unmatched, new_names, strict=True))
    return [assigned[index] for index in range(len(recipes))]


def _group_names(
    fingerprints: Mapping[str, _Fingerprint], get_key: Callable[[_Fingerprint], Hashable]
) -> defaultdict[Hashable, deque[str]]:
    groups: defaultdict[Hashable, deque[str]] = defaultdict(deque)
    for name, fingerprint in fingerprints.items():
        groups[get_key(fingerprint)].append(name)
    return groups
