"""English phrases for what a clause does, and where."""

from cooksight.recipes.oven_steps.phrases import Phrases

_OVEN = r"""(?<!dutch )(?<!microwave )(?:oven|stove(?= at DEGREES))
    (?![- ]?(?:proof|safe|dish|tray|pan|mitts?|gloves?|thermometer|bag|chips|fries))|air[- ]?fryer|broiler|aga"""
_TRAY = r"""(?:baking|roasting|cookie|oven|rimmed|lined) (?:sheet|tray|tin|pan|dish)(?:e?s)?|sheet[- ](?:pan|tray)s?
    |trays?|casserole dish|ovenproof dish"""
_PRONOUN = r"(?:it|them|this|these|everything)"
_OBJECT = r"(?:[\w'-]+ ){0,4}?"
_BAKE = r"(?:(?:re|pre|par|blind)[- ]?)?(?:bake|broil|air[- ]?fry)"
_COMPLEMENT = r"(?:for|until|at|in|on|about|approx\w*|another|an|TIME|DEGREES|uncovered|covered|according|as)"

OVEN = Phrases(rf"{_OVEN}|pre-?heat\w* to DEGREES")
TRAY = Phrases(_TRAY)
GRILL = Phrases(r"broil\w*|grill")
OVERHEAD_GRILL = Phrases(r"(?:under|beneath) (?:[\w-]+ ){0,4}grill|oven(?:'s)? (?:to |on )?(?:the )?grill")
GRILL_VERB = Phrases(r"^grill(?:ing)?")
BARBECUE = Phrases(
    r"""barbe[cq]ue(?! sauce)|bbq(?! sauce)|charcoal|coals|grates?(?! the| in| over)|(?:in)?direct heat|smoker|campfire
    |(?:on|onto|to) (?:the|a|your) (?:[\w-]+ ){0,2}grill|(?:gas|outdoor|pellet) grill|grill pan"""
)
# Appliances that "bake" or "roast" without being an oven.
BAKING_APPLIANCE = Phrases(
    r"""waffle[- ]?(?:iron|maker)s?|bread[- ]?(?:machine|maker)|(?:slow|pressure|rice|multi)[- ]?cooker|crock[- ]?pot
    |instant pot|griddle|tawa|tava|sandwich (?:press|maker|toaster)|panini (?:press|maker)|dehydrator|bake ?stone
    |(?:pizzelle|donut|doughnut|crepe|cake pop|pie) (?:iron|maker|press)
    |(?:the|a|your) (?:barbecue|bbq|smoker)(?! sauce)|oil (?:\w+ ){0,5}to DEGREES|^barbecue|indirect heat|coals|embers
    |campfire|(?:on|onto) (?:the|a) (?:[\w-]+ )?grill(?! (?:pan|tray|rack))"""
)
OTHER_APPLIANCE = Phrases(
    rf"""{BAKING_APPLIANCE.pattern}|microwave(?![- ](?:safe|proof))|sous[- ]vide|(?:deep|deep-fat) fryer|steamer
    |toaster(?! oven)"""
)
HOB_HEAT = Phrases(
    r"""(?:over|on) (?:an? |the )?(?:[\w-]+ ){0,3}(?:heat|flame|fire|burner)|hob|stove ?-?top|stove(?! at DEGREES)
    |(?:heat|flame) (?:down |up )?to (?:a )?(?:low|medium|high|simmer)|over (?:low|medium|high)|dry[- ]roast
    |pan[- ]roast"""
)
HOB_VESSEL = Phrases(
    r"""(?:in|into|to|heat) (?:an?|the|another) (?:[\w-]+ ){0,4}(?:sauce ?pan|skillet|fry(?:ing)? ?pan|wok|kadai)
    |(?:in|into|to) (?:an?|another) (?:[\w-]+ ){0,3}(?<!baking )(?<!roasting )(?<!sheet )(?<!loaf )(?<!cake )(?:pan|pot)
    |(?:boiling|simmering) (?:salted )?water(?! to come| into| around| halfway)|hot oil"""
)
HOB_VERB = Phrases(
    rf"""^(?:(?:deep|shallow|pan|stir)[- ]?)?(?:(?<=pan[- ])cook|fry|sear|saute|sweat|boil|parboil|blanch|poach|steam
    |simmer|deglaze|melt|soften|caramelize|caramelise|wilt|scramble)(?:e?ing)?(?!$)|^bring {_OBJECT}(?:boil|simmer)
    |^brown (?:the|it|them|on|all|for)|^(?:stir|whisk)\w* {_OBJECT}(?:constantly|continuously|for TIME(?! more))
    |^make (?:the |a )?gravy|^(?:add|stir in|whisk in) (?:the )?(?:corn)?flour to the roasting
    |^(?:heat|warm) (?:up )?(?:the|an?|some|\d\S*|oil|butter|olive)
    |^(?:let|allow|leave|continue) {_OBJECT}(?:simmer|boil|fry)\w*"""
)

CONCURRENT = Phrases(
    r"""^(?:meanwhile|(?:in the )?meantime|(?:during|using|use|in) (?:this|that|which) time|at the same time
    |while(?! still| hot| warm)|whilst|as (?:\w+ ){1,4}(?:bakes?|roasts?|cooks?|baking|roasting|cooking))"""
)
PROHIBITION = Phrases(r"^(?:do not|don't|never|avoid|no need|(?:take care|be careful|try) not|resist)")
SWITCH_OFF = Phrases(
    r"""(?:turn|switch|shut|cut)(?:ing|ed|ting)?[- ](?:(?:the|your) )?(?:(?:oven|heat|it|broiler|grill|power|gas) )?off
    |(?:oven|heat) (?:is )?off|residual (?:\w+ )?(?:heat|warmth)|(?:kill|cut) the heat|cooling oven|as the oven cools
    |unlit oven"""
)
PREHEAT = Phrases(
    rf"""(?<!the )(?<!\ba )(?<!your )(?:pre[- ]?heat|preheating)
    |^(?:heat|warm|fire|get|have|light) (?:up )?(?:(?:the|your|an?) )?(?:\w+ )?(?:{_OVEN}|grill)
    |^(?:turn|switch|put) (?:on (?:the|your) oven|(?:the|your) oven (?:back )?on)
    |^(?:position|adjust|arrange|set|place|move|put) (?:(?!on |onto |in |to )\w+ ){{0,3}}(?:racks?|shelf
    |shelves) (?!with)\w+"""
)
# The oven heats a vessel or its fat, with no food in it yet.
VESSEL_PREHEAT = Phrases(
    rf"""empty|to (?:heat(?! through)(?: up)?|get (?:\w+ )?hot|warm up)(?= for| while| as|$)|smoking
    |^(?:let {_OBJECT})?heat up|until (?:the )?(?:oil|fat|dripping|lard|pan|tin|tray) is (?:\w+ )?hot
    |to (?:heat|melt) the (?:oil|fat|butter|pan|tin)|until (?:the )?butter (?:is |has )?melt\w+|sterili[sz]\w+
    |^(?:heat|warm|melt) {_OBJECT}(?:oil|fat|butter|dripping|lard|stone|steel|plates|jars)
    |^melt it|^heat {_OBJECT}(?:pan|tin|tray|sheet|pot|skillet|dutch oven)
    |^(?:put|place|set) {_OBJECT}(?:stone|steel|(?:pan|tray|dish) of (?:\w+ )?water) (?:in|into|on)"""
)
BAKE = Phrases(
    rf"""(?<!\bthe )(?<!\ba )(?<!\bthis )(?<!\byour )(?<!\bno-)(?<!\bno )(?<!ready to )(?<!time to )(?<!how to )
    (?<!\byou )(?<!\bthey )(?<!\bpasta )(?<!convection )(?<!over-)(?<!\bover )(?<!under )(?<!under-)(?<!\bto )
    (?<!will ){_BAKE}(?! (?:time|setting|mode|function|cycle|mix)\b)(?= {_OBJECT}{_COMPLEMENT}\b)|^{_BAKE}
    |^(?:(?:slow|oven|i|we)[- ](?:\w+ly )?)?roast(?! (?:is|will|should|has|needs))|(?:slow|oven)[- ]roast
    |(?:continue|let|allow|leave|oven|need|needs|like|want|will|should|going) {_OBJECT}(?<!the )(?<!\ba )(?:bake|roast
    |broil) (?:{_PRONOUN} )?{_COMPLEMENT}|^(?:(?:continue|keep|finish|resume|carry on|start|begin) (?:on |by |with )?)
    (?:baking|roasting|broiling)(?! {_TRAY})|^continue to (?:bake|roast|broil)
    |(?<!ready )to (?:bake|roast) (?:for|until)|^(?:baking|roasting|broiling) {_OBJECT}(?:for|at|until)
    |^allow .{{0,20}}TIME (?:of )?(?:baking|roasting)|^(?:total )?(?:bake|baking|roasting|oven) time
    |(?:DEGREES|oven|foil|sheet|tray) roast"""
)
INSERT = Phrases(
    rf"""(?:in|into|to|under|inside|beneath|on) (?:(?!from|out|heat\b|turn|while|when|and)[\w/.-]+ ){{0,8}}(?:{_OVEN})
    (?! to DEGREES| temp)|(?:under|beneath) (?:[\w-]+ ){{0,4}}grill|^oven[- ](?:cook|dry|toast|fry)
    |^\w+ {_OBJECT}back in(?= for|$)|^return (?:{_PRONOUN} )?for|in (?:a|the) roasting (?:pan|tin) for"""
)
# Clauses that mention the oven while they describe another activity.
OVEN_IN_SUBORDINATE_CLAUSE = Phrases(
    r"^(?:when|once|after|as soon as)|(?:is|are|was|were|been|go|goes|going) (?:\w+ )?(?:in|into) the oven(?! for)"
)
REST = Phrases(
    rf"""^(?:cool|chill|rest|stand|refrigerate|freeze|prove|proof|marinate|soak|thaw|defrost|store|serve|enjoy)(?:ing)?
    |^(?:serving|slicing|cutting|carving|storing|freezing)|^set {_OBJECT}aside
    |(?:let|letting|allow|allowing|leave|leaving) (?:[\w'-]+ ){{0,8}}?(?:cool|rest|stand|sit|rise|prove|proof|chill
    |settle|firm up|set|soak|marinate)(?<!the rest)|to (?:cool|rest|chill|rise|prove|proof|ferment|firm up|settle)
    |(?:will|they|it|they'll|it'll) (?:continues? to|keeps?|carry on) (?:cook|firm|set|crisp|harden)\w*
    |keep(?:s|ing)? {_OBJECT}(?:warm|hot)|until (?:\w+ ){{0,3}}(?:cold|cool|cooled|doubled)
    |(?:in|into|to) (?:the|a) (?:fridge|refrigerator|freezer)|(?:wire|cooling) rack(?! set| in| over)|room temp\w*
    |on the (?:counter|bench|side$)|light on|warm (?:place|spot)|(?:will |they |it )(?:keeps?|lasts?)
    |door (?:\w+ ){{0,2}}(?:ajar|open|cracked)|(?:crack|prop|wedge) (?:\w+ ){{0,3}}door"""
)
# Inside a hot oven these describe cooking, not a rest.
WAIT = Phrases(rf"^(?:leave|keep(?! \w+ing| an? )|wait|forget|simmer|let {_OBJECT}(?:sit|go|simmer|bubble))")
REMOVE = Phrases(
    r"""(?:from|out of|outside(?: of)?) (?:the )?(?:oven|air[- ]?fryer|broiler|grill)|^(?:tak|pull)\w* (?:\w+ ){0,3}out
    |^remov(?:e|ing)(?:$| it$| them$| (?:the )?(?:\w+ )?(?:tray|pan|tin|dish|sheet|pot)s?$)"""
)
PLATE = Phrases(
    r"""(?:to|onto|on) (?:an? |the )?(?:[\w-]+ ){0,2}(?:plates?|platter|board|bowl)
    |^(?:turn\w* (?:\w+ )?out|invert|unmou?ld)"""
)
COOK = Phrases(
    rf"""^(?:(?:i|we) )?(?:cook|toast|braise|heat|reheat|warm|dry|brown|crisp|finish
    |continue(?= to cook| cooking| for| until| at| TIME|$)|carry on|give|allow|calculate|slow[- ]cook|cooking
    |keep (?:cooking|going)|(?:let|leave) {_OBJECT}(?:cook|brown|crisp|braise|toast|dry|finish))
    |^set (?:a|the|your) timer"""
)
COOK_WITHOUT_OBJECT = Phrases(rf"^cook(?: {_PRONOUN})?(?:$| for| until| TIME| about| covered| uncovered)")
DURATION_STATEMENT = Phrases(
    r"""(?:takes?|took|taking|needs?|requires?|ready|done|time|total|be|is|was) (?:\S+ ){0,5}TIME
    |^(?:(?:about|around|approx\w*|roughly|usually|typically|normally|probably|generally|for|another|an?|further
    |additional|extra|at least|up to|between|anywhere|from|at|in|only|maybe|perhaps|say|covered|uncovered|with|without
    |the|lid|foil|on|off|final|last|remaining|first|DEGREES|~) ?)*TIME"""
)
PREPARE = Phrases(
    r"""^(?:whisk|mix|beat|whip|combine|blend|blitz|process|pulse|puree|mash|knead|fold|cream|roll|shape|chop|slice|cut
    |dice|peel|grate|shred|drain|rinse|wash|make|prepare|grease|line|assemble|fill|stuff|divide)
    |^in an? (?:[\w-]+ ){0,3}bowl"""
)
# A preparation that makes a new dish of a baked component.
ASSEMBLE = Phrases(
    r"""^(?:pour|spoon|spread|fill|scrape|tip|add|arrange|pile|transfer)\b.{0,60}\b(?:crusts?|shells?|base|cases?
    |pastry)|^(?:pour|spoon|spread|scrape|tip|add)\b.{0,30}\b(?:filling|custard)
    |^(?:assemble|fill|stuff|layer|roll|shape|divide)"""
)

# Actions on food that is in the oven

TURN = Phrases(
    r"""(?:turn(?:ing)?(?! (?:the |your )?(?:oven|heat|temp\w*|broiler|grill)| (?:it )?(?:down|up|on|off|out|to)\b
    | (?:\w+ )?(?:golden|brown|pale|dark|opaque|pink))|flip(?:ping)?|rotat(?:e|ing)|toss(?:ing)?|stir(?:ring)?(?! in\b)
    |shak(?:e|ing)|swap(?:ping)?|switch(?:ing)? (?:the )?(?:pans|trays|sheets|racks|position\w*))(?<!they turn)
    (?<!to turn)"""
)
ADD = Phrases(
    r"""^(?:add|sprinkl|scatter|top|pour|drizzl|dot|spoon|spread|brush|glaz|nestl|tuck|crack|stirr? in)(?:e|p?ing|ting)?
    (?! (?:an? |another )?(?:extra |additional )?TIME| (?:is|should|will)\b)"""
)
BASTE = Phrases(r"^(?:bast(?:e|ing)|check(?:ing)?|test(?:ing)?|open the (?:oven|door))")
CHECK = Phrases(r"check\w*|test\w*|see if")
SET_TEMPERATURE = Phrases(
    r"""^(?:reduc|lower|decreas|drop|increas|rais|turn|crank|bump|adjust|chang|switch|set|bring|knock
    |up)\w* (?:\w+ ){0,5}(?:(?:to|by|at|on) (?:about )?(?:DEGREES|broil|grill)|oven|temp\w*|broiler|grill)"""
)
UNCOVER = Phrases(
    r"""uncover\w*|unwrap\w*|(?:remov\w+|tak\w+ off|lift\w*|discard\w*|without|peel\w* (?:back|off)
    |pull\w* (?:back|off)|open\w*)(?: [\w-]+){0,3} (?:lids?|foil|cover|tinfoil)|(?:lid|foil|cover) (?:off|removed)
    |with it off"""
)
COVER = Phrases(
    r"""covered(?! (?:in|by|with (?!\w* ?(?:foil|lid))))(?<!completely covered)(?<!are covered)(?<!is covered)|lid on
    |(?:with|replace|on|add) (?:[\w-]+ ){0,3}lid|(?:cover|wrap|tent|seal)\w*\b.{0,50}\b(?:(?:tin)?foil
    |in (?:the )?parchment)|^(?:re-?)?cover(?:ing)?(?: (?:it|tightly|loosely|again
    |(?:the )?(?:pot|dish|pan|casserole)))*$|^tenting|foil (?:on top|over)"""
)
LINING = Phrases(r"(?:cover|wrap)\w* (?:\w+ ){0,4}(?:sheet|tray|edges?|rim|outside|bottom|base|springform)")
BRUSH = Phrases(r"^brush(?:ing)? (?:\w+ ){0,3}(?:juices|water)")  # basting, which adds nothing
OTHER_SIDE = Phrases(r"(?:other|second) side|on the other")
GERUND = Phrases(r"^\w+ing")

# Exceptions to the activities above

PAN_ONLY = Phrases(r"in (?:an?|the) (?:[\w-]+ ){0,3}(?:fry(?:ing)? ?pan|wok|kadai)|in an? dry \w+")  # even with "bake"
ROAST = Phrases(r"roast(?:ing)?")  # also said of spices in a pan
GRILL_IN_OVEN = Phrases(r"grill in the oven")  # not the overhead grill
RACK_IN_OVEN = Phrases(r"(?:wire|cooling) rack")  # not a rest
HEATING_UP = Phrases(r"^(?:let \w+ )?heat up|smoking|until (?:the )?(?:oil|fat|dripping|lard) is (?:\w+ )?hot")
HEAT_WITHOUT_OBJECT = Phrases(r"^heat (?:for|at|to)")
# "Leave" with one of these is a rest, even in a hot oven.
RESTING = Phrases(r"cool\w*|cold|rest|rise|prove|proof|warm|chill\w*|fridge|refrigerator|rack|set|aside")
COOLING = Phrases(r"cool\w*|chill\w*")
STAY_INSIDE = Phrases(r"in there|inside|in for|^(?:let|leave|allow)\b.{0,30}\b(?:bake|roast)")
RETURN_TO_HEAT = Phrases(r"^(?:return|put|place|pop|slide|transfer)\b.{0,60}\b(?:broiler|grill|hot oven)")
UNLOAD_APPLIANCE = Phrases(r"^(?:remove|transfer|shape|roll|divide|turn out|punch|knock)|dough (?:cycle|setting)")

# Where food is put

ON_TRAY = Phrases(rf"(?:on|onto|in|into|to|between|over) (?:[\w-]+ ){{0,5}}(?:{_TRAY})")
ON_SUPPORT = Phrases(r"(?:on|onto) (?:the|an?) (?:\w+ )?(?:foil|rack|paper|parchment|sheet)")
SAME_VESSEL = Phrases(
    rf"""(?:to|into|onto|on|in) the (?:same |hot )?(?:{_TRAY}|pan|tin|dish|pot|casserole)|around the|among|alongside
    |on top|over the"""
)

# Whole steps

# A recipe without one of these has no oven step.
OVEN_HINT = Phrases(
    r"oven|\w*bak(?:e|ing)|roast(?:ing)?|broil\w*|grill|air[- ]?fry(?:er)?|aga|cook at|gas mark|pre-?heat"
)
BAKE_COMMAND = Phrases(r"^(?:bake|broil|air[- ]?fry|roast(?= (?:the|them|it|in|at|according)\b|$))")
REFERS_TO_INSTRUCTIONS = Phrases(r"according|as (?:directed|instructed|per)|pack(?:age|et)|instructions|directions")
CALCULATE = Phrases(r"^calculate")
