"""English words that delimit clauses, open branches and give a duration its role."""

from cooksight.recipes.oven_steps.phrases import Phrases

# Clause boundaries

ABBREVIATION = r"\b(approx|appr|ca|abt|deg|temp|e\.g|i\.e|oz|lbs?|tbsp|tsp)\."
# A period between TIME or DEGREES and one of these ends an abbreviated unit, not a sentence.
SENTENCE_CONTINUATION = r"(?:or (?:until|so)|until|till|for (?:about )?TIME|and|more|longer|at DEGREES)\b"
_VERB = """bake|roast|broil|grill|cook|continue|keep|finish|return|put|place|pop|transfer|slide|remove|take|pull|let
    |allow|leave|cool|chill|rest|refrigerate|freeze|set (?:aside|the|it|on|a|oven)|serve|reduce|lower|raise|increase
    |decrease|drop|turn|switch|shut|flip|rotate|swap|toss|stir|shake|baste|uncover|unwrap|cover|tent|add|sprinkle
    |top with|scatter|pour|brush|drizzle|spread|check|test|simmer|boil|bring|fry|saute|sear|heat|preheat|whisk|mix
    |melt it|make|prepare|give|toast|braise|air[- ]?fry|open|crack|prop|wait|repeat|microwave|store|do not|don't"""
_GERUND = """turning|flipping|rotating|swapping|switching|tossing|stirring|shaking|basting|checking|covering|tenting
    |uncovering|removing|adding|reducing|lowering|increasing|making sure|taking"""
# A new clause starts at each match.
CLAUSE_START = Phrases(
    rf"""(?<!and )(?:and )?then|(?:and|&|but) (?=(?:\w+ly |now |just |also )?(?:{_VERB}|{_GERUND})\b)(?:\w+)
    |(?:and|or|but) (?:about |around |up to |for |at |an? |another |additional |further |extra |if ){{0,3}}(?:TIME\d+
    |DEGREES\d+)|or (?:{_VERB}|longer|more|if|for|in|under|you)|and (?:uncovered|covered|after)|but if|plus|followed by
    |before (?:\w+ing|you)|(?:while|whilst)(?= you| the oven| .{{0,60}}TIME)
    |(?:while|whilst) (?:\w+ ){{1,4}}(?:\w+ing|bakes?|roasts?|cooks?)|meanwhile|(?:(?<=meanwhile )|(?<=meantime ))\w+
    |(?<=\d )(?:{_GERUND})"""
)
# A comma before one of these does not end the clause.
CLAUSE_CONTINUATION = Phrases(
    r"""(?:or |just )*(?:until|till?)|with (?:the )?(?:oven|door|heat)|without|to (?:cool|dry|heat|preheat|warm)
    |(?:if|as) (?:so )?(?:needed|necessary|desired|required|wanted|liked|you (?:like|wish|want|prefer))(?= ?[.)]?$)
    |(?:in )?total|in all|altogether"""
)
CONNECTIVE = Phrases(
    r"""and|&|then|now|next|first|finally|lastly|afterwards?|after (?:that|this|which)|but|or|so|just|simply|also
    |before|followed by|plus|otherwise|please|go ahead|at (?:this|that|which) point|(?:be|make) sure to
    |(?:careful|gent|immediate|quick|prompt|light|loose|tight|even|slow|generous)ly|step|\d+[.)]?(?= (?:- )?[a-z]{4})"""
)
SEQUENCE = Phrases(r"then|next|finally|lastly|afterwards?|after (?:that|this|which)|followed by|plus|before")
COORDINATION = Phrases(r"and|then")
CONJUNCTION = Phrases(r"and")
DISJUNCTION = Phrases(r"or")

# Branches: clauses that apply only in some cases

_VARIANT = r"""mini\w*|small\w*|large\w*|big\w*|jumbo|individual|regular|standard|whole|half|thick\w*|thin\w*
    |\d[\d.]*\w*|frozen|freezer|chilled|fridge|refrigerat\w+|cold|fan|convection|conventional|glass|metal|ceramic|bundt
    |loa(?:f|ves)|cupcakes|muffins|ramekins|sheet cake|layers|air[- ]?fryer|slow cooker|altitude|version|method|option
    |instead"""
VARIANT = Phrases(rf"{_VARIANT}|using|use|making|baking|cooking|doubl\w+|halv\w+")
REHEATING_OPENER = Phrases(
    r"""^(?:to|when|for|if) (?:\w+ ){0,3}(?:re-?heat\w*|re-?warm|re-?crisp|refresh|revive|leftovers)|^reheating
    |^(?:\w+ ){0,2}leftovers?|(?:can|may) (?:\w+ ){0,2}re-?(?:heat|warm)\w*|^(?:to store|storage|storing)"""
)
REHEAT_COMMAND = Phrases(r"^re-?(?:heat|warm)(?! (?:the |your )?oven)")  # after a bake, it is about leftovers
ALTERNATIVE_OPENER = Phrases(
    rf"""^(?:alternative(?:ly)?|alternately|optional(?:ly)?|variation|notes?|(?:pro |top |cook's )?tips?|nb)
    |^(?:you|it|they|this|these) (?:\w+ )?(?:can|could|may)(?! (?:tell|see|smell|test|check|need|take))
    |^(?:to )?(?:make[- ]ahead|freeze ahead)|^to freeze|^(?:to (?:bake|cook|roast) (?:\w+ )?)?from frozen
    |^(?:to make|to bake|using|when using|with) (?:an? |the )?(?:{_VARIANT})
    |^in an? (?:fan|convection|conventional|air[- ]?fryer)(?:[- ]\w+){{0,2}}$"""
)
CONDITION_OPENER = Phrases(r"^(?:if|unless|in case|should (?:it|they|the|you))")
CASE_OPENER = Phrases(
    r"""^for (?!(?:(?:about|around|another|approx\w*|roughly|at least|up to|anywhere|from|between|just|only|the|an?
    |first|last|final|remaining|further|additional|extra|total|of|good|~) ?)*(?:TIME|few|several))\S+"""
)
# "For the topping" names a component of the recipe, not one of several cases.
COMPONENT_OPENER = Phrases(rf"^for the (?!{_VARIANT})\w+|^for best")
OVERBROWNING = Phrases(r"too (?:\w+ )?(?:quick\w*|fast|much|dark|brown\w*|soon)|burn\w*|catch\w*|over-?brown\w*")

# The role of a duration, from the text before it and after it in its clause

_ABOUT = r"(?:(?:about|around|approx\w*|roughly|just|only|another|a further|the|first|initial|say|~) ?){0,3}"
INTERVAL_PREFIX = Phrases(rf"(?:every|each) {_ABOUT}TIME$")
INTERVAL_SUFFIX = Phrases(r"^TIME (?:intervals?|increments?|bursts?)")
CHECKPOINT_PREFIX = Phrases(
    rf"""(?:after|at|by|past|within|into|once|when) {_ABOUT}TIME$
    |(?:after|once|when) (?:\S+ ){{0,5}}(?:bak|roast|cook)(?:ing|ed) (?:for )?{_ABOUT}TIME$
    |(?:half ?way|midway)(?: through)?(?: at)? {_ABOUT}TIME$
    |(?:check|test)\w* (?:\w+ ){{0,3}}(?:in|from|around|about) {_ABOUT}TIME$"""
)
CHECKPOINT_SUFFIX = Phrases(r"^TIME (?:in$|into|mark|point|later|(?:has|have) (?:passed|elapsed)|(?:is|are) up)")
FIRST_PREFIX = Phrases(rf"(?<!after )the (?:first|initial) {_ABOUT}TIME$")
LAST_PREFIX = Phrases(rf"(?:the|for|during|in) (?:very )?(?:last|final) {_ABOUT}TIME$")
LAST_SUFFIX = Phrases(r"^TIME (?:or so )?(?:before|from the end|(?:\w+ ){0,3}(?:left|to go|remain\w*)|early|prior)")
COMPLETION = Phrases(r"(?:be|is|are|was|were|'s|'re) (?:\w+ )?(?:done|ready|cooked(?! for))|should be|^ready")
TOTAL_PREFIX = Phrases(r"(?:total(?:l?ing)?|in all|altogether|overall|all told)(?: \S+){0,7} TIME$")
TOTAL_SUFFIX = Phrases(
    r"""^TIME (?:or so )?(?:(?:of )?\w+ing (?:time )?)?(?:(?:in )?total|in all|altogether|all together|overall|all told
    |all up)"""
)
REST_SUFFIX = Phrases(r"^TIME'? (?:of |to |for )?(?:rest\w*|cool\w*|stand\w*|chill\w*|ahead|in advance)")
ADJUSTMENT_PREFIX = Phrases(
    r"""(?:add|adding|subtract\w*|deduct|by|knock off) (?:(?:on|an?|extra|additional|another|about|around
    |up to) ){0,3}TIME$"""
)
ADJUSTMENT_SUFFIX = Phrases(r"^TIME (?:less|fewer|shorter|sooner|earlier|faster)")
INCREMENT = Phrases(
    r"""TIME (?:or so )?(?:more|longer|extra|further|over)|another|additional|further|extra (?:\w+ )?TIME
    |remaining TIME|a (?:final|last)|continu\w+|resume|again|(?:keep|carry on|finish) \w+ing|finish
    |(?:other|second) side|on the (?:other|second)$|return\w*|back in\w*|back (?:to|under)"""
)
CONDITIONAL = Phrases(r"if|unless|from frozen|as (?:needed|necessary|required)|optional\w*")
CONTINGENT = Phrases(
    r"""(?:if|as) (?:\S+ ){0,4}(?:need\w*|necessary|required|desired|like|wish|want|prefer|not|\w+n't|still)|optional\w*
    |frozen|fridge|chilled|refrigerated|may|might|could|can|possibly|perhaps|maybe|sometimes
    |for (?:an? )?(?:extra|more|well[- ]done|medium|(?:crisp|crunch|chew)i?er|darker|firmer|softer|browner)"""
)
# Words that make a second duration the value for another case, not for another food in the same oven.
CASE_LABEL = Phrases(
    rf"""{_VARIANT}|TIME for|pans?|tins?|dish(?:es)?|cakes?|takes?|mine|my|yours?|ours?|i|we|usually|depend\w+|less
    |(?:no|not) (?:more|longer)"""
)
_LEVEL = r"(?:medium[- ](?:rare|well)|rare|medium|well[- ]done|pink)(?![- ](?:siz|egg|bowl|pan|heat|high|low|\w+s\b))"
DURATION_FOR_DONENESS_LEVEL = Phrases(
    rf"""(?:TIME|\d+) (?:(?:for|=|if you (?:like|want|prefer) (?:it|yours)) (?:an? )?)?{_LEVEL}
    |{_LEVEL}(?: \w+)?,? (?:(?:roast|cook|bake|allow|it|for|about|is|takes) ){{0,4}}TIME"""
)
REPETITION = Phrases(r"^repeat(?: \w+){0,3} (?:twice|once|\d+ (?:more )?times|(?:other|second) side)")
MIDPOINT = Phrases(r"half ?-?way|mid-?way|half[- ]?time|part ?way|once(?! \w+(?:ed|en)\b| the| it| they)")
