"""Read what each step of a recipe asks of the oven.

`extractor.extract_oven_instructions` runs this pipeline on each step:

1. `numbers` rewrites numbers as digits.
2. `clauses` splits the step, with tokens in place of the values that `temperatures` and `durations` parse.
3. `branches` separates the main instructions from those that apply only in some cases, and `readings` chooses.
4. `activities` classifies each clause, and `tracking` follows the food and the oven from clause to clause.
5. `roles` classifies each duration, `stages` assigns those that heat the food, and `timeline` adds them up.
6. `looks`, `actions`, `dishes`, `meat` and `continuation` fill the other fields of the `OvenInstruction`.

The words are in the `english` package. `provenance` keeps a user's edits when a saved plan is read again.
"""
