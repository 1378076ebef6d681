"""English phrases for the end condition of a bake."""

from cooksight.recipes.oven_steps.phrases import Phrases
from cooksight.recipes.oven_steps.schema import Look

# An end condition starts at each match.
CONDITION_START = Phrases(
    r"""until|untill|till?|(?:ready|done|cooked|finished|out|oven) (?:when|once)|should(?:n't)?|so (?:that|the|it|they)
    |(?:will|must|they'll|it'll|won't) (?:\w+ )?(?:be|look|have|turn|brown|colou?r)|(?:want|looking for)
    |(?:^|(?<=, ))(?:when|once)|(?<=TIME )(?:when|once)|(?:brown|crisp|melt) (?:\w+ ){0,3}(?:in|under)
    |(?<!s )(?<!ing )(?<!ed )(?<!begin )(?<!start )(?<!not )to (?:\w+ly )?(?:brown|melt|get)
    |(?:let|allow) \w+ (?:\w+ )?brown"""
)
_COLOR = r"(?:brown\w*|golden|gold|colou?r\w*|dark\w*)"
# Color that the cook is told to avoid, in excess only. These say nothing of the target.
EXCESS_COLOR = Phrases(
    rf"""(?:too|overly|over)[- ]?(?:\w+ )?{_COLOR}|{_COLOR} too \w+
    |(?:not|never) (?:\w+ )?(?:burn\w*|charred|blackened)
    |(?:prevent|stop|avoid)\w* (?:\w+ ){{0,3}}(?:further|excess\w*|more) {_COLOR}
    |not (?:\w+ )?(?:dark|deep)\w*(?: {_COLOR})?"""
)
NEGATED_COLOR = Phrases(
    rf"""(?:not|\w+n't|never|without|no|avoid\w*|before|nor|rather than|(?:barely|hardly)(?= take| any))
    (?: (?:yet|at all|be|been|get|gets|getting|got|let|letting|allow|allowing|want|it|them|they|the|their|tops?|edges
    |\w+ies|\w+s|pastry|to|have|has|take|takes|taking|taken|on|any|much|turn|turning|become|go|really|actually|quite
    |look|start|begin|starting|sign|signs|of|show|showing|pick|picking|up|even|very|a|gain|gaining|develop
    |hint)){{0,7}}(?: {_COLOR})+(?! sugar)|un(?:browned|colou?red)
    |(?:still|stay|remain|remains|stays|be|are|is|but) (?:\w+ )?(?:pale|white|blond)(?![- ](?:gold|brown))"""
)
TEXTURE = Phrases(r"crisp\w*|crunchy|toasted")  # these imply a color only if none is ruled out
# In order of precedence.
LOOKS: dict[Look, str] = {
    "deeply browned": r"""(?:deep|deeply|dark|darkly|well|richly|rich|very)[- ](?:\w+[- ])?
        (?:brown\w*|golden|gold|caramel\w+|amber|colou?red)|(?<!lightly )(?<!slightly )(?<!to )char(?:red)?|blackened
        |mahogany|rusty|blister\w*""",
    "lightly browned": r"""(?:light|lightly|pale|slight|slightly|barely|just|faintly|little|bit)[- ]
        (?:turning |a )?(?:brown\w*|golden|gold|toasted|colou?r(?:ed)?)
        |(?:start|begin|begun)\w* (?:to )?(?:\w+ ){0,2}(?:brown\w*|golden|colou?r)
        |(?:golden|brown\w*) (?:\w+ )?(?:around|at|on) the edges|edges (?:are|turn|become) (?:golden|brown\w*)|tinged?
        |hint of (?:gold|colou?r|brown)""",
    "golden": r"""golden|gold|brown(?:ed|s|ing)?(?! (?:sugar|rice|butter))|caramel\w+ed|toasted|crisp\w*|crunchy
        |char(?:red)?|bronzed""",
    "bubbling": r"bubbl\w+|(?<!the )melt(?:ed|s|y)?(?! butter)",
    "just set": r"""(?:until|is|are|just|has|have|and|but|almost|barely|nearly|look|looks|appear|appears|be|softly
        |mostly) set(?! (?:aside|the|it|a|on a))|jiggl\w+|wobbl\w+""",
}
LOOK_PATTERNS = {look: Phrases(source) for look, source in LOOKS.items()}
THERMOMETER = Phrases(r"thermometer|internal(?:ly)?|core temp\w*|probe|registers?")
SKEWER = Phrases(
    r"(?:skewer|tooth ?pick|tester|knife|pick|stick)\b.{0,90}\b(?:clean|dry|crumbs|inserted)|comes? out clean"
)
TOUCH = Phrases(
    r"""tender|soft(?:ened)?|(?:cooked|heated|warmed) through|hollow|springs? back|springy|firm|fragrant|flakes|pink
    |juices run|piping hot|pierced"""
)
UNTIL = Phrases(r"until|untill|till?")
# An end condition that is reached within a few minutes.
BRIEF_CONDITION = Phrases(r"melt(?:ed|s)?|wilt(?:ed|s)?")
