"""Migrate the oven instructions of a version 1 plan. `Plan` imports this only when it opens such a plan.

Version 1 does not record which values were generated, so this module holds the reader that generated them.
That reader is frozen, errors included: with any change, the values that it wrote would pass for a user's edits.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cooksight.recipes.oven_steps.extractor import extract_oven_instructions
from cooksight.recipes.oven_steps.provenance import SavedInstruction, format_checksums
from cooksight.recipes.oven_steps.schema import OvenInstruction
from cooksight.recipes.recipe import Recipe

_STALE_MINUTES_RATIO = 2.0


def recover_provenance(
    recipe: Recipe, saved: Sequence[OvenInstruction | None], generated: Sequence[OvenInstruction | None]
) -> list[SavedInstruction]:
    """Pair each of the `saved` instructions with the checksums that a version 2 plan would hold for it.

    Args:
        generated: The current reader's instructions for `recipe`.
    """
    if not any(saved):
        return [SavedInstruction(None, None)] * len(saved)
    originals = list(read_version_1_instructions(recipe.title, [step.text for step in recipe.steps]))
    saved = _clear_earlier_title_dish(recipe, saved, originals)
    steps = []
    for instruction, original, current in zip(saved, originals, generated, strict=True):
        if instruction and original and current and _has_stale_minutes(instruction, original, current):
            instruction = instruction.model_copy(update={"minutes": None, "needs_time": True})
        if instruction and not original and current:
            new_fields = {"continues", "actions", "check_core"} & instruction.get_default_fields()
            instruction = instruction.model_copy(update={name: getattr(current, name) for name in new_fields})
        steps.append(SavedInstruction(instruction, format_checksums(original)))
    return steps


def _has_stale_minutes(saved: OvenInstruction, original: OvenInstruction, current: OvenInstruction) -> bool:
    """Whether `saved.minutes` looks like a misreading of the step's text before a user edited that text.

    Such a value differs from the frozen reader's, as a correction does. Unlike a correction, it is far from what the
    text says, and nearer to what the frozen reader makes of the text.
    """
    if not (saved.minutes and original.minutes and current.minutes) or saved.minutes == original.minutes:
        return False
    current_ratio = _compute_ratio(saved.minutes[1], current.minutes[1])
    return (
        current_ratio >= _STALE_MINUTES_RATIO and _compute_ratio(saved.minutes[1], original.minutes[1]) < current_ratio
    )


def _compute_ratio(first: float, second: float) -> float:
    return max(first, second) / min(first, second)


def _clear_earlier_title_dish(
    recipe: Recipe, saved: Sequence[OvenInstruction | None], originals: Sequence[OvenInstruction | None]
) -> list[OvenInstruction | None]:
    """Undo the dish of a title that was since edited, on the steps that do not bake that dish.

    The frozen reader gave every step the title's dish, so a dish that all of several steps share came from a title.
    """
    dishes = [instruction.dish for instruction in saved if instruction]
    is_unedited = dishes == [original.dish for original in originals if original]
    if is_unedited or len(dishes) < 2 or len(set(dishes)) > 1 or dishes[0] is None:
        return list(saved)
    retitled = extract_oven_instructions(replace(recipe, title=dishes[0]))
    if not any(current and current.dish == dishes[0] for current in retitled):
        return list(saved)
    return [
        instruction.model_copy(update={"dish": original.dish})
        if instruction and original and not (current and current.dish == instruction.dish)
        else instruction
        for instruction, original, current in zip(saved, originals, retitled, strict=True)
    ]


# The frozen reader


def _compile_words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE | re.VERBOSE)


_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!approx\.)(?<!\bdeg\.)\s+(?![a-z]{1,3}\b(?<!let)(?<!add)|[)0-9])")
_OVEN = _compile_words(r"(?<!dutch\ )oven|pre-?heat\w*|air[- ]?fryer|gas\ mark")
_TEMPERATURE_CHANGE = _compile_words(r"(?:heat|temperature)\ (?:down\ |up\ )?to\ [0-9]{3}\w?")
_GRILL = _compile_words(r"broil\w*|under\ (?:\w+\ ){1,3}grill")
_INCREMENT = _compile_words(r"more|another|additional|further|longer|extra|continue|then|other\ side")
_CONTINUATION = _compile_words(
    r"^(?:after|turn|flip|rotate|reduce|lower|uncover|remove\ the\ (?:lid|foil)|continue|cook)"
)

_INSERT = _compile_words(
    r"""(?<!\ to\ )(?<!you\ )(?<!will\ )(?<!they\ )(?<!the\ )(?<!\ a\ )(?<!dry[- ])
        (?:(?:re|pre|par|blind)-?)?(?:bake|roast|broil|air[- ]?fry)(?!\ (?:beef|chicken\ stock|time|setting|mode)\b)
    |(?:continue|keep|finish|resume)\ (?:to\ (?:bake|roast|broil)|baking|roasting)
    |oven\ to\ (?:bake|roast)\ (?:for|until)
    |(?<=s\ of\ )(?:baking|roasting)|roasting\ (?:pan|tin)\ for|(?:leave|allow|let)\ (?:\w+\ ){0,2}to\ (?:bake|roast)
    |(?:in|into|to|under|inside)\ (?:[\w°-]+\ ){0,4}(?<!dutch\ )(?:oven|broiler|air[- ]?fryer)
        (?![- ](?:proof|safe|dish|tray|rack|mitts?|to\ [0-9]))
    |under\ (?:\w+\ ){1,3}grill"""
)
_PREHEAT = _compile_words(
    r"pre-?heat|heat\ (?:the\ |your\ )?oven|rack\ (?:in|to)|racks|keep\ (?:\w+\ ){0,3}warm|turned[- ]off"
)
_OTHER_ACTIVITY = _compile_words(
    r"""cool(?:ing)?|rest|stand|sit|chill|refrigerate|freeze|rise|proof|prove|serve|meanwhile|while|simmer|boil
    |fry|saut[eé]|microwave|skillet|saucepan|stove|hob|whisk|mix|beat
    |(?:from|out\ of)\ (?:the\ )?oven|take\ (?:\w+\ )?out|(?:turn|switch)\ off"""
)
_ASIDE = _compile_words(r"^\W*(?:if|note|tip|alternatively|or\ you|you\ can|to\ reheat|do\ not|don.t)")
_CLAUSE_END = re.compile(
    r"(?i)(?<!\bto)(?:,| and| then)(?= (?:then )?(?:uncover|remove|let|allow|cool|leave|bake|roast|broil|reduce"
    r"|lower|turn|increase|return|continue|cook for|take|transfer|serve|place|put)\b)| (?=before |while |if (?!using))"
)
_CONDITION = re.compile(
    r"(?i)(?=\b(?:until|till?|when|should|once|so that|(?:brown|crisp|melt) (?:in|under)"
    r"|(?<!s )(?<!ing )(?<!begin )(?<!start )to (?:brown|crisp|melt)|(?<=minutes )to (?:brown|crisp|melt))\b)"
)
_UNCOVERS = _compile_words(
    r"uncover\w*|unwrap\w*|(?:remove|take\ off|lift|discard|without)\ (?:\w+\ ){0,2}(?:lid|foil|cover)|lid\ off"
)
_COVERS = _compile_words(
    r"""covered(?!\ (?:in|with\ (?!\w*\ ?foil)))|lid\ on|(?:with|replace|on)\ (?:[\w-]+\ ){0,3}lid
    |(?:cover|wrap|tent|seal)\b.{0,50}\b(?:foil|in\ (?:the\ )?parchment)
    |cover(?:\ (?:it|tightly|the\ (?:pot|dish|pan|casserole)))*\W*$"""
)
_COUNTER_ACTIVITY = _compile_words(
    r"cool|rest|stand|sit|chill|refrigerate|fridge|rise|proof|prove|simmer|boil|marinate|drain|serve"
)

_LOOKS: dict[str, re.Pattern[str]] = {
    "deeply browned": _compile_words(
        r"""(?:deep|deeply|dark|well|richly|rich|very)[- ](?:\w+\ )?(?:brown\w*|golden|gold|caramel\w+)
        |char(?:red)?|blackened|mahogany|rusty|blister\w*"""
    ),
    "lightly browned": _compile_words(
        r"""(?:light|lightly|pale|slightly|barely|just|faintly|little|bit)[- ](?:brown\w*|golden|gold|toasted|colou?red)
        |(?:start|begin)\w*\ (?:to\ )?(?:\w+\ )?(?:brown\w*|golden|colou?r)
        |(?:golden|brown\w*)\ (?:\w+\ )?(?:around|at|on)\ the\ edges|edges\ (?:are|turn|become)\ (?:golden|brown\w*)"""
    ),
    "golden": _compile_words(
        r"golden|gold|brown(?:ed|s|ing)?(?!\ (?:sugar|rice|butter))|caramel\w+ed|toasted|crisp\w*|crunchy"
    ),
    "bubbling": _compile_words(r"bubbl\w+|melt(?:ed|s)?(?!\ butter)"),
    "just set": _compile_words(
        r"(?:until|is|are|just|has|have|and|but)\ set(?!\ (?:aside|the|it|a|on))|jiggl\w+|wobbl\w+"
    ),
}
_TESTS: dict[str, re.Pattern[str]] = {
    "thermometer": _compile_words(r"thermometer|internal(?:ly)?|core\ temp\w*|probe|registers?"),
    "skewer": _compile_words(
        r"(?:skewer|tooth\ ?pick|tester|knife|pick|stick)\b.{0,90}\b(?:clean|dry|crumbs|inserted)|comes?\ out\ clean"
    ),
    "touch": _compile_words(
        r"""tender|soft(?:ened)?|(?:cooked|heated|warmed)\ through|hollow|springs?\ back|springy|firm
        |fragrant|flakes|pink|juices\ run|piping\ hot|pierced"""
    ),
}
_DISHES = {
    "frozen-pizza": "frozen pizza", "calzone": "calzone", "pizza-classic-crust": "pizza(?! (?:sauce|stone))",
    "baguettes": "baguette", "cheesecake": "cheesecake", "madeleines": "madeleine", "muffin": "muffin|cupcake",
    "choco-chip-cookie": "cookie(?! sheet)", "cinnamon-rolls": "cinnamon (?:roll|bun)", "croissants": "croissant",
    "croque-monsieur": "croque monsieur", "buttermilk-biscuits": "buttermilk biscuit|scone", "meatballs": "meatball",
    "chicken-nuggets": "nugget", "chicken-tenders": "chicken (?:tender|strip|finger)",
    "chicken-drumsticks": "drumstick|chicken (?:leg|thigh|wing)", "salmon-steak": "salmon",
    "fruit-pie": "(?:apple|cherry|peach|fruit|[a-z]+berry|rhubarb) (?:pie|tart|galette)", "tater-tots": "tater tot",
    "potato-wedges": "wedge", "frozen-oven-chips": "frie|oven chip", "potato-chunks": "roast(?:ed)? potatoe?",
    "brussel-sprouts": "brussels? sprout", "cauliflower-steaks": "cauliflower steak",
    "cauliflower-florets": "cauliflower", "bell-pepper-chunks": "bell pepper", "tortillas": "tortilla",
    "toast": "toast",
    "bread": "(?<!garlic )(?<!banana )bread(?! ?(?:crumb|pudding|flour))|sourdough|focaccia|ciabatta",
}  # fmt: skip


_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)}
_NUMBERS |= {
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
    "sixty": "60",
    "ninety": "90",
}
_NUMBER_REWRITES = {
    r"\b(" + "|".join(_NUMBERS) + r")\b": lambda match: _NUMBERS[match[1]],
    r"\b([2-5])0[- ]5\b(?![0-9])": r"\g<1>5",
    r"(?:\b([0-9]{1,2})(?: and | ?|-))?([¼-¾⅓⅔])": lambda match: (
        f"{int(match[1] or 0) + unicodedata.numeric(match[2]):.3g}"
    ),
    r"(?:\b([0-9]{1,2})(?: and |[ -]))?\b([1-3])[/⁄]([2-4])\b": lambda match: (
        f"{int(match[1] or 0) + int(match[2]) / int(match[3]):.3g}"
    ),
    r"\b(?:an?|1) hour and a half\b": "90 minutes",
    r"\b([0-9]{1,2}) and a half\b": r"\1.5",
    r"\b(?:a )?half[- ](?:an )?hour\b": "30 minutes",
    r"\b(?:a )?quarter of an hour\b": "15 minutes",
    r"\b(?:an?|another) (hour|minute)\b": r"1 \1",
    r"\b(?:a )?couple (?:of )?(?=hour|min)": "2 ",
    r"(?<=[0-9]),(?=[0-9]\b)": ".",
    r"(?<=[0-9] )(?:more|additional|extra|further) ": "",
}
_NUMBER = r"[0-9]{1,3}(?:\.[0-9]{1,3})?"
_HOUR, _MINUTE = r"(?:hours?|hrs?|h)(?![a-z])", r"(?:minutes?|mins?|m)\b"
_TIME = rf"{_NUMBER}[ -]?(?:{_HOUR}(?:(?:,| and)? ?{_NUMBER} ?{_MINUTE}|[0-5][0-9]\b)?|{_MINUTE}|sec(?:ond)?s?\b)"
_RANGE = re.compile(
    rf"(?<![0-9.])(?:({_TIME}|{_NUMBER})\.? ?(?:-|–|—|~|/|to|or|and(?=.{{1,9}}min)) ?)??"
    rf"({_TIME})(?! ?(?:-|–|to) ?[0-9])"
)
_REMINDER_PREFIX = re.compile(r"\b(?:every|last|final|first|at the) (?:\w+ )?$")
_DEGREES = re.compile(
    r"""(?<![0-9.])(?P<fan>fan(?:[- ]\w+)?\ )?(?P<low>[0-9]{2,3})(?:\ ?(?:-|–|/|to)\ ?[0-9]{3})?
    (?:\ ?(?P<mark>[°º˚]|deg(?:ree)?s?\.?))?\ ?(?P<unit>c(?:elsius|entigrade)?\b|f(?:ahrenheit)?\b|[℃℉])?
    (?![0-9]|\ ?(?:min|g\b|ml|gram|cm|sec|%))(?P<later>\ (?:for\ (?:a\ )?)?(?:fan|convection))?""",
    re.VERBOSE,
)
_GAS = re.compile(rf"\bgas(?: mark)? ?({_NUMBER})")
_CORE = re.compile(r"(?:internal|core|thermometer|registers?|reads?|meat reaches)\b.{0,80}")
_NAMED_CELSIUS = {"very hot": 240, "hot": 220, "moderate": 180, "slow": 150, "low": 150}


def read_version_1_instructions(title: str, steps: Sequence[str]) -> Iterator[OvenInstruction | None]:
    celsius = None
    is_covered = is_cover_inherited = is_in_oven = False
    for step in steps:
        ranges: list[tuple[float, float]] = []
        oven_clauses: list[str] = []
        step_celsius = None
        is_hidden = is_baking = False
        is_in_oven = is_in_oven and bool(_CONTINUATION.search(step))
        is_covered = is_covered and not (is_cover_inherited or _find_look(step))
        is_cover_inherited = is_covered
        for clause in (part for sentence in _SENTENCE_END.split(step) for part in _CLAUSE_END.split(sentence)):
            if _ASIDE.match(clause):
                continue
            is_insertion = _is_insertion(clause)
            is_other_activity = _OTHER_ACTIVITY.search(re.split(r"(?i)\buntil\b", clause)[0])
            is_in_oven = is_insertion or (is_in_oven and not is_other_activity)
            if _UNCOVERS.search(clause) or (_COUNTER_ACTIVITY.search(clause) and not is_insertion):
                is_covered = False
            else:
                is_covered = is_covered or bool(_COVERS.search(clause))
            if is_in_oven or _OVEN.search(clause) or (celsius and _TEMPERATURE_CHANGE.search(clause)):
                celsius = _parse_celsius(clause) or celsius
            if not is_in_oven:
                continue
            minutes = _parse_minutes(clause)
            if minutes and ranges and not (is_insertion or _INCREMENT.search(clause)):
                minutes = None
            if minutes:
                ranges.append(minutes)
            is_baking = is_baking or is_insertion or bool(minutes)
            step_celsius = celsius if is_insertion and not ranges[1:] else step_celsius or celsius
            if not oven_clauses and _GRILL.search(clause):
                step_celsius = _parse_celsius(clause)
            is_hidden = is_hidden or (is_covered and bool(minutes or "until" in clause))
            oven_clauses.append(clause)
        oven_text = " ".join(oven_clauses)
        yield _build_instruction(title, step, oven_text, step_celsius, ranges, is_hidden) if is_baking else None


def _build_instruction(
    title: str, step: str, oven_text: str, celsius: int | None, ranges: list[tuple[float, float]], is_covered: bool
) -> OvenInstruction | None:
    look = _find_look(oven_text)
    conditions = " ".join(_CONDITION.split(oven_text)[1:])
    tests = (name for name, pattern in _TESTS.items() if pattern.search(conditions if name == "touch" else step))
    test = next(tests, None)
    if not (ranges or look or test):
        return None
    timer = "covered" if is_covered else test if test != "touch" or not look else None
    shortest, longest = (round(sum(bounds), 2) for bounds in zip((0, 0), *ranges, strict=True))
    minutes = (shortest, longest) if 0 < shortest <= longest <= 6000 else None
    fields = {"dish": _find_dish(title, step), "celsius": celsius, "minutes": minutes, "look": look, "timer": timer}
    return OvenInstruction.model_validate(fields)


def _is_insertion(clause: str) -> bool:
    if not (match := _INSERT.search(clause)) or re.match(r"(?i)\W*(?:while|before)\b[^,]*$", clause):
        return False
    return not (_PREHEAT.search(clause) and re.search(r"(?i)oven|broiler|fryer|grill|^broil$", match[0]))


def _find_look(text: str) -> str | None:
    for condition in reversed(_CONDITION.split(text)[1:]):
        if look := next((name for name, pattern in _LOOKS.items() if pattern.search(condition)), None):
            return look
    return None


def _find_dish(title: str, step: str) -> str | None:
    head = re.split(r" (?:with|in|on|for|from) |[(:|,]| [-–—] ", title.lower())[0].removesuffix(" recipe").strip()
    match = re.search(r"\b(?:bake|roast) (?:the )?(?!for|in|at|until|on)((?:\w+ ?){1,2})", step.lower())
    for name, pattern in _DISHES.items():
        if match and re.match(rf"(?:{pattern})s?\b", match[1]):
            return name
    return next((name for name, pattern in _DISHES.items() if re.search(rf"\b(?:{pattern})s?$", head)), None)


def _parse_minutes(text: str) -> tuple[float, float] | None:
    text = _normalize_numbers(text)
    for match in _RANGE.finditer(text):
        if not _REMINDER_PREFIX.search(text[max(0, match.start() - 30) : match.start()]):
            first = match[1] or match[2]
            last = match[2]
            unit = re.sub(r"^[0-9. -]+([a-z]+).*", r"\1", last)
            first = first if first[-1].isalpha() or "h" in first else f"{first} {unit}"
            bounds = [_convert_to_minutes(first), _convert_to_minutes(last)]
            side_count = 2 if re.match(r".{0,9}\b(?:per|each|a) side", text[match.end() :]) else 1
            return side_count * min(bounds), side_count * max(bounds)
    return None


def _parse_celsius(text: str) -> int | None:
    text = _CORE.sub("", _normalize_numbers(text))
    candidates: list[tuple[bool, bool, int, int]] = []
    for match in _DEGREES.finditer(text):
        number = int(match["low"])
        unit = (match["unit"] or "")[:1].replace("℃", "c").replace("℉", "f")
        is_bare = re.search(r"\b(?:to|at|a) $", text[max(0, match.start() - 4) : match.start()])
        is_rotation = not unit and number in (90, 180) and re.search(r"\b(?:rotat|turn(?!.{0,12}oven))", text)
        if (unit or match["mark"] or (is_bare and number >= 100)) and not is_rotation:
            is_fahrenheit = unit == "f" or (not unit and number > 250)
            degrees = 5 * round((number - 32) / 9) if is_fahrenheit else number
            if 40 <= degrees <= 550:
                candidates.append((bool(match["fan"] or match["later"]), is_fahrenheit, len(candidates), degrees))
    if candidates:
        preferred = min(candidates)[-1]
        return preferred if abs(preferred - candidates[0][-1]) <= 30 else candidates[0][-1]
    if (gas := _GAS.search(text)) and 0 < (gas_mark := float(gas[1])) <= 10:
        return 10 * round(((250 + 25 * gas_mark if gas_mark >= 1 else 200 + 100 * gas_mark) - 32) / 18)
    return next((degrees for phrase, degrees in _NAMED_CELSIUS.items() if f"a {phrase} oven" in text), None)


def _normalize_numbers(text: str) -> str:
    text = text.lower()
    for pattern, replacement in _NUMBER_REWRITES.items():
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    return text


def _convert_to_minutes(duration: str) -> float:
    parts = re.findall(rf"({_NUMBER})[ -]?([hs]?)", duration)
    return sum(float(number) * {"h": 60, "s": 1 / 60, "": 1}[unit] for number, unit in parts)
