"""English words for numbers, durations, weights and temperatures."""

from cooksight.recipes.oven_steps.phrases import Phrases

# Numbers

UNITS = dict(zip("one two three four five six seven eight nine".split(), range(1, 10), strict=True))
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TEENS = dict(zip(_TEENS.split(), range(10, 20), strict=True))
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
TENS = dict(zip(_TENS.split(), range(20, 100, 10), strict=True)) | {"fourty": 40}
HUNDRED = r"(?:a |(?P<hundreds>[1-9]) )?hundred(?: (?:and )?(?P<remainder>\d\d?))?"
FRACTION_CONNECTOR = r" and | & | |-"

HOUR = r"hours?|hrs?|h"
MINUTE = r"minutes?|minuets?|mins?|mn|mts|m"
SECOND = r"seconds?|secs?"
_UNIT = r"(?:hours?|hrs?|minutes?|mins?|pounds?|kilos?)\b"
_OF_ONE = r"[- ](?:of )?(?:an?[- ])?"
_INCREMENT = r"more|additional|extra|further"

# (pattern, replacement), applied in order after number words have become digits.
NUMBER_REWRITES = (
    (r"\b([2-5]) ([1-9]\d)(?= degrees)", r"\1\2"),  # "three fifty degrees"
    (r"\b(?:a )?couple (?:of )?(?=(?:more |extra )?(?:hour|min))", "2 "),
    (r"\ba dozen\b", "12"),
    (r"(?<=\d)-and-(?=a-|[13]-)", " and "),
    (r"\b3[- ]quarters?\b", "3/4"),
    (rf"(?:\b(?:a|1)[- ])?\bquarter(?={_OF_ONE}{_UNIT})|(?<=and )(?:a|1)[- ]quarter\b", "1/4"),
    (rf"(?:\b(?:a|1)[- ])?\bhalf(?={_OF_ONE}{_UNIT})|(?<=and )(?:(?:a|1)[- ])?half\b", "1/2"),
    (rf"(?<=\d/\d){_OF_ONE}(?={_UNIT})", " "),
    (r"\b(?:an?|1) (?:good |full |solid |whole )?(?=(?:hour|hr|minute)\b)", "1 "),
    (r"\b(another|further|extra|additional|every|each|first|next|last|final) (?=hour\b|minute\b)", r"\1 1 "),
    (r"\b(\d) (hours?|hrs?|minutes?) and (\d/\d)(?! hour)", r"\1 \3 \2"),
    (r"\b(\d) (hour|minute) or (\d)(?=[.,;)]|$| until| more| longer)", r"\1-\3 \2s"),
    (r"(?<=\d)(?:-?ish| or so| or more|\+|[- ]odd| full)(?= (?:hour|min))", ""),
    (rf"(?<=\d) (?:{_INCREMENT}) ({_UNIT})", r" \1 more"),
    (r" ?\+ ?(?=\d)", " plus "),
    (r"(?<=\d[cf])(?=fan)|(?<=°[cf])(?=fan)|(?<=fan)(?=\d)", " "),
    (r"\b(\d):([0-5]\d) ?(?:hours?|hrs?|h)\b", r"\1 h \2 min"),
)

# Durations

SUBUNIT_CONNECTOR = r" ?(?:and |& )?"
SUBUNIT_AFTER_COMMA = r"(?= ?(?:[.,;)]|$|or\b|until\b|to\b|more\b))"
RANGE_CONNECTOR = r"\.? ?(?:-|~|/|to|-to-|,? ?(?:or |and )?up to|(?:to|or) about|or) ?"
BETWEEN = r"(?:between|at|after) (?:about )?$"
BETWEEN_CONNECTOR = r" (?:and|&) "
# "20 minutes or 30 minutes if frozen" is not a range.
OR_CONNECTOR = r"\bor\b|/"
QUALIFIER_AFTER_DURATION = r" \(?(?:if|for|in|from|when|with|at|on|using)\b"
# A number without a unit is a duration only between these contexts.
UNITLESS_PREFIX = r"(?:\b(?:for|another|further|additional|extra|plus|about|around|approx\.?|bake|roast)|,) $"
UNITLESS_SUFFIX = r" ?(?:[.,;)']|$|(?:more|longer)(?: ?[.,;)]|$| until| or)|(?:until|or|at|with|and|uncovered)\b)"
# After a duration in minutes, these contexts count too: "then 15 uncovered".
ELLIPSIS_PREFIX = r"\b(?:and|then) $"
ELLIPSIS_SUFFIX = r" (?:on the (?:other|second)|(?:un)?covered|with(?:out)?|at|more)\b"
# A unit that is still a word after tokenization has an amount that was not understood.
UNQUANTIFIED_LONG_DURATION = Phrases(
    r"""hours?|minutes|mins|overnight|all (?:day|night)
    |(?:calculated|remaining|required|(?:remainder|rest) of the) (?:\w+ ){0,2}time"""
)
UNQUANTIFIED_SHORT_DURATION = Phrases(r"(?:several|few|some) (?:\w+ )?(?:minutes|mins|seconds)|briefly")
PER_SIDE = r"(?: more)?,? ?(?:per|/|a|(?:on |for )?(?:each|either|both)) ?sides?\b"
PER_WEIGHT = r"(?: more)?(?: of)?(?: (?:cooking|roasting)(?: time)?)? ?(?:per|/|an?|(?:for )?(?:each|every)|to the) ?"
# A rate that no ingredient line resolves, such as "10 minutes per inch of thickness".
PER_OTHER_UNIT = r" (?:per|for (?:each|every)) (?:[\d.]+[- ]?)?(?:inch|cm|centimet)"

# Weights

METRIC_GRAMS = {r"kilo(?:gram(?:me)?)?s?|kgs?": 1000.0, r"gram(?:me)?s?|gr?": 1.0}
IMPERIAL_GRAMS = {r"pounds?|lbs?": 453.592, r"ounces?|oz": 28.3495}
WEIGHT_RANGE_CONNECTOR = r" ?(?:-? ?to|-|or) ?"
EXAMPLE_WEIGHT_PREFIX = r"\b(?:for|so|e\.g\.?|example,?) an? $"

# Temperatures

DEGREE = r"°|deg(?:ree)?s?\b\.?"
CELSIUS = r"c(?:el[sc]ius|entigrade)?"
FAHRENHEIT = r"f(?:ah?renheit)?"
GAS_MARK = r"gas(?: mark)?:?|regulo|mark"
BARE_TEMPERATURE_PREFIX = r"\b(?:to|at|an?|oven|fan|preheated|on) (?:about |around )?$|[/@] ?$"
NON_TEMPERATURE_SUFFIX = r"(?: ?(?:-|to) ?\d+)?[- ]?(?:min|sec|hour|g\b|gr|ml|cm|mm|%|w\b|watt|cal|kcal)"
ROTATION_PREFIX = r"\b(?:rotat|spin|turn)\w*(?: (?!oven|heat|temp|down|up|to\b|at\b)\w+){0,3} $"
_FAN = r"fan(?:[- ]?(?:forced|assisted))?|convection|forced[- ]air"
FAN = Phrases(_FAN)
NO_FAN = Phrases(
    rf"""(?:no|non|not|without)[- ](?:an? |the |use |using )?(?:{_FAN})|(?:{_FAN}) off|conventional|static
    |(?:regular|standard|normal|ordinary) (?:oven|1)|(?:less|lower|reduce|subtract)\b[^.;]{{0,50}}?(?:{_FAN})"""
)
_OVEN_MODE = rf"(?:{_FAN}|conventional|static|electric|regular|standard)(?: (?:ovens?|setting|mode))?"
# The words that may join, precede and follow the equivalent figures of one oven setting.
SETTING_CONNECTOR = rf"(?:[ ,/()|=;:-]|\.(?= ?[(/])|\b(?:or|for|in|an?|if|using|with|{_OVEN_MODE})\b){{0,16}}"
SETTING_PREFIX = rf"\b(?:{_FAN})(?: (?:oven|bake|setting))?(?: (?:to|at))?:? $"
SETTING_SUFFIX = rf",? ?\(?(?:(?:for|in|on|with) (?:an? |the )?)?{_OVEN_MODE}\b"
NAMED_OVEN_CELSIUS = {
    "very hot oven": 240,
    "moderately hot oven": 200,
    "a hot oven": 220,
    "moderate oven": 180,
    "very slow oven": 120,
    "slow oven": 150,
    "low oven": 150,
}
# A temperature after one of these is that of the food.
CORE_TEMPERATURE_PREFIX = Phrases(r"until|internal\w*|core|thermometer|probe|regist\w+|reads?|reach\w*|hits")
