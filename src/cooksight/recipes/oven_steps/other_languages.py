"""Mark the steps of a German, French, Spanish or Italian recipe that have meat or fish in the oven.

Their times are not read, so each mark has `needs_time`. It exists so that the cook gets the core warning.
"""

from cooksight.recipes.english import is_english
from cooksight.recipes.oven_steps.phrases import Phrases
from cooksight.recipes.oven_steps.schema import OvenInstruction
from cooksight.recipes.recipe import Recipe

_INTO_OVEN = Phrases(
    r"""(?:im|in den|ins) (?:[\w°]+ ){0,4}(?:back|brat)?(?:ofen|rohr)|(?:über|fertig)?backen|heißluftfritteuse
    |enfourne\w*|au four|(?:dans le|centre du|milieu du) four|gratiner
    |(?:in|nel|al) forno|inforna\w*|(?:al|en el) horno|horn[eé][aeo]\w*|gratinar"""
)
_MEAT = Phrases(
    r"""\w*(?:fleisch|hähnchen|hühnchen|hendl|huhn|steak|schnitzel|lachs|fisch|keule|kotelett|haxe|rippchen|bratwurst
    |bratwürst|roulade|frikadelle|kabeljau|zander|garnele|kasseler|roastbeef)\w*|hack(?:bällchen|braten|masse)?
    |(?:puten?|enten?|lamm|schweine?|rinder|kalbs|gänse|reh|hirsch|krusten|roll)(?:braten|brust|filets?|rücken|bauch)?
    |gans|forellen?|doraden?|(?:de[nmr]) braten
    |(?:poulet|volaille|dinde|canard|pintade|chapon|caille|b(?:œ|oe)uf|veau|porc|agneau|lapin|viande|saumon|cabillaud
    |colin|poisson|truite|daurade|maquereau|gigot|magret|rosbif|filet mignon|pilon|saucisse|paupiette|crevette)s?
    |pollo|tacchino|anatra|faraona|manzo|vitello|maiale|agnello|capretto|coniglio|carne|salsicc(?:ia|e)|polpett\w+
    |arista|stinc(?:o|hi)|costine|salmone|merluzzo|baccalà|pesc[ei](?! sciroppat)|orat[ae]|branzin[oi]|spigol[ae]
    |trot[ae]|sgombr[oi]|gamber\w+
    |pavo|pato|ternera|cerdo|cordero|cochinillo|conejo|solomillo|costillas?|pechugas?|albóndigas|salmón|bacalao|merluza
    |pescados?|lubinas?|truchas?|besugo|gambas|(?:la|las|una) doradas?"""
)
_NON_MEAT = Phrases(
    r"""(?:bouillon|fond|fumet|brodo|dado|caldo|salsa|sauce) (?:de|di) \w+|\w*(?:brühe|fond|sauce|soße|tomaten?)
    |\w*(?:frucht|kürbis)fleisch"""
)
# A step that names one of these cooks its meat through before the oven.
_COOKED_ON_HOB = Phrases(
    r"krümelig|köcheln|gekochte\w*|mijoter|revenir|cuite?s?|ragù|less(?:o|ato)|sofr[eíi]\w+|cocid[oa]s?"
)
_MINCED = Phrases(r"\w*hack\w*|faschiert\w*|hachée?s?|macinat[oa]|trita|picada|molida")
_SHAPED_OR_STUFFED = Phrases(
    r"""\w*(?:bällchen|hackbraten|frikadelle|füll|form(?:en|t)|verkneten|roh)\w*|boulettes?|farc\w+|pain de viande
    |terrine|form(?:ez|er|a|ar|are|ate)|polpett\w+|ripien\w+|impast\w+|albóndigas|rellen\w+|pastel de carne"""
)


def find_meat_instructions(recipe: Recipe) -> list[OvenInstruction | None]:
    """Return an instruction for each oven step that follows raw meat, or for every one if the title names a meat."""
    texts = [step.text.lower() for step in recipe.steps]
    instructions: list[OvenInstruction | None] = [None] * len(texts)
    if not any(map(_INTO_OVEN.search, texts)) or is_english(texts):
        return instructions
    if _is_mince_sauce(recipe):
        return instructions
    has_raw_meat = _has_meat(recipe.title.lower())
    for index, text in enumerate(texts):
        has_raw_meat = has_raw_meat or (_has_meat(text) and not _COOKED_ON_HOB.search(text))
        if has_raw_meat and _INTO_OVEN.search(text):
            instructions[index] = OvenInstruction(check_core=True, needs_time=True)
    return instructions


def _is_mince_sauce(recipe: Recipe) -> bool:
    """Whether all the meat is minced and stays loose. Such meat is cooked on the hob before it is baked."""
    meat_lines = [line for ingredient in recipe.ingredients if _has_meat(line := ingredient.text.lower())]
    text = " ".join([recipe.title, *(step.text for step in recipe.steps)]).lower()
    return bool(meat_lines) and all(map(_MINCED.search, meat_lines)) and not _SHAPED_OR_STUFFED.search(text)


def _has_meat(text: str) -> bool:
    return bool(_MEAT.search(_NON_MEAT.sub("", text)))
