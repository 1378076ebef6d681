"""The results of `evaluate steps` as tables of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from cooksight.evaluate.reports import Table, number

SCORES = {
    "goal_faithfulness": "Goal",
    "step_faithfulness": "Step",
    "consistency": "Consistency",
    "reference_consistency": "Reference",
    "consistency_gap": "Gap",
    "step_count_difference": "Count off by",
    "judged_faithfulness": "Judged step",
    "ingredient_accuracy": "Ingredients",
    "usability": "Usability",
}
ASPECTS = {f"usability_{name}": name.capitalize() for name in ("size", "clarity", "variety", "completeness", "count")}


def heading(results: Mapping[str, Any]) -> str:
    count, failed = len(results["recipes"]), results["failed_judgements"]
    lost = f" {failed} of {results['judgements']} judgements failed, and are left out of the means." if failed else ""
    return f"Scored {count} recipe{'s' * (count > 1)}.{lost}"


def tables(results: Mapping[str, Any]) -> Iterator[Table]:
    notes = {
        "goal_faithfulness": f"Goal and step faithfulness are 100 x the cosine by {results['clip']}.",
        "consistency": f"Consistency is the mean distance between a recipe's pictures by {results['embedder']}.",
        "consistency_gap": "The gap from the reference photos' is better when small.",
        "usability": "The judge marks out of 10.",
    }
    lengths = [(str(row["steps"]), row["recipes"], row) for row in results["by_length"]]
    lengths.append(("All", len(results["recipes"]), results))
    recipes = [(row["name"], row["steps"], row) for row in results["recipes"]]

    def rows(first: list[str], lines: list[Any], columns: Mapping[str, str]) -> list[list[str]]:
        shown = [name for name in columns if name in results]
        cells = ([label, str(count), *(number(row.get(name), 2) for name in shown)] for label, count, row in lines)
        return [[*first, *(columns[name] for name in shown)], *cells]

    note = " ".join(text for name, text in notes.items() if name in results)
    yield Table("lengths", "By length (tables 2 and 3)", note, rows(["Steps", "Recipes"], lengths, SCORES))
    if "usability" in results:
        yield Table("usability", "Usability (table 7)", "Each out of 2.", rows(["Steps", "Recipes"], lengths, ASPECTS))
    yield Table("recipes", "By recipe", "", rows(["Recipe", "Steps"], recipes, SCORES))
