"""What a recipe's headings mean, in the commonest languages."""

import re
from enum import Enum, auto


class Part(Enum):
    METHOD = auto()
    INGREDIENTS = auto()
    ASIDE = auto()
    """Notes, equipment, nutrition: all that is neither."""


_WORDS = {
    Part.METHOD: r"""
        (?:(?:cooking|baking|recipe|prep|preparation|step.by.step|the)\ )?
            (?:methods?|directions?|instructions?|steps|procedure|process|preparations?)(?:\ (?:and|&)\ \w+)?
        |method\ of\ preparation|what\ to\ do|how\ to\ (?:make|cook|prepare|bake|do)\b.{0,60}
        |zubereitung|anleitung|préparation|étapes|preparación|elaboración|instrucciones|pasos|preparazione
        |procedimento|modo\ de\ (?:preparo|fazer)|preparação|bereiding(?:swijze)?|gör\ så\ här|fremgangsmåd?t?e
        |zo\ maak\ je\ het|postup|elkészítése?|yapılışı|hazırlanışı|εκτέλεση
        |(?:sposób\ )?przygotowani[ea]|(?:способ\ )?приготовлени[ея]
        |操作|做法|步骤|步驟|制作步骤|作り方|만드는\ 법|조리법""",
    Part.INGREDIENTS: r"""
        (?:\w+\ )?(?<!ing\ )(?<!the\ )(?<!mix\ )(?<!add\ )(?<!combine\ )(?<!prepare\ )ingredients?(?:\ list|\ needed)?
        |(?:what\ )?you(?:.ll|\ will)?\ need|shopping\ list
        |zutaten|ingrédients|ingredientes|ingredienti|ingrediënten|ingredienser|składniki|ингредиенты
        |必备原料和工具|原料|材料|食材|用料|재료""",
    Part.ASIDE: r"""
        (?:[\w'’]+\ ){0,2}(?:notes?|tips?|hints?|variations?|suggestions?|substitutions?)(?:\ (?:and|&)\ \w+)?
        |(?:[\w/]+[ /])?(?:equipment|tools|utensils|cookware)(?:\ needed)?|nutrition.{0,30}|storage|storing|leftovers
        |make.ahead|description|about|introduction|summary|background|history|sources?|references?|credits?|links
        |contribut\w+|comments|reviews|faqs?|extras?|see\ also|related.{0,20}|troubleshooting|n\.?b|p\.?s|why\ .{0,60}
        |tipps?|hinweise?|anmerkungen|remarques?|astuces?|conseils?|notas?|consejos|consigli|dicas?
        |附加内容|计算|小贴士|注意事项|备注|ポイント|советы""",
}
_FOR = r"(?:\ (?:for|für|pour|para|per|voor)\ .{1,60})?"
_PATTERNS = {part: re.compile(rf"(?:{words}){_FOR}", re.IGNORECASE | re.VERBOSE) for part, words in _WORDS.items()}
_FACT = re.compile(
    r"""\W*(?:(?:(?:prep\w*|cook\w*|bak\w+|total|rest\w*|wait\w*|chill\w*|active)\ ?time|servings?|yields?|portions?
        |difficulty|calories|source|author|tags|category|cuisine|course)\s*(?::|\d)
        |(?:prep|total)\s*:|(?:serves|makes|feeds):?\ (?:about\ )?\d
        |https?://\S+$|(?:originally\ published|adapted\ from|recipe\ (?:by|from))\b|(?:enjoy|bon\ app\w+)\W*$)""",
    re.IGNORECASE | re.VERBOSE,
)


def part_named(heading: str) -> Part | None:
    name = re.sub(r"^\W+|\W+$", "", re.split(r"[:：(（]", heading[:100])[0])
    found = next((part for part, pattern in _PATTERNS.items() if pattern.fullmatch(name)), None)
    return found or (Part.ASIDE if heading.endswith(("?", "？")) else None)


def is_fact(text: str) -> bool:
    """A line about the recipe, such as "Serves 4", and no part of it."""
    return bool(_FACT.match(text[:200]))
