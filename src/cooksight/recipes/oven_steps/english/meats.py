"""English names of meat and fish, and phrases that show whether it is raw."""

from cooksight.recipes.oven_steps.phrases import Phrases

# The name of an animal identifies a meat in any context.
_ANIMALS = r"""beef|veal|pork|lamb|mutton|goat|venison|rabbit|bison|chicken|turkey|duck|goose|quail|pheasant|partridge
    |poussin|hen|guinea fowl|capon|fish|salmon|cod|haddock|halibut|trout|(?:sea ?)?bass|(?:sea ?)?bream|mackerel
    |tilapia|snapper|sole|plaice|hake|pollock|(?:sword|monk|cat|white|rock)fish|tuna|sardine|herring|barramundi
    |flounder|mahi|grouper|branzino|turbot|flathead|carp|perch|seafood|prawn|shrimp|scallop|lobster|mussel|clam|oyster
    |squid|calamari"""
_CUTS = r"""meat|steak|mince|sausage|sausagemeat|chipolata|bratwurst|brat|bacon|lardon|gammon|fresh ham|brisket|sirloin
    |tenderloin|rib-?eye|chuck|oxtail|topside|silverside|(?:spare ?|short |back |prime )rib|rib roast|ribs|drumstick
    |meatball|meat ?loaf|hamburger|burger|wing|thigh|breast|drumette|liver|filet mignon|nugget|(?:pot|rump|round) roast
    |tri-tip|(?:bone-in|spiral(?:[- ]\w+)?|whole|half|leg of|[3-9] ?(?:lbs?|pounds?)|[1-9] ?kg) ham"""
MEAT = Phrases(rf"(?:{_ANIMALS}|{_CUTS})(?:e?s)?")
ANIMAL = Phrases(rf"(?:{_ANIMALS})(?:e?s)?")
# These refer to a meat only if the recipe has one.
MEAT_REFERENCE = Phrases(
    r"(?:joint|bird|fill?et|leg|chop(?=s)|cutlet|loin|shank|shoulder|belly|pattie|patty|(?<=the )roast)s?"
)
# Phrases in which the name of a meat denotes something else.
NON_MEAT = Phrases(
    rf"""(?:(?:{_ANIMALS}|{_CUTS})(?:e?s|'s|s')?(?:[- ](?:or|and) \w+|/\w+)?(?:[- ]flavou?red| bone)?[- ](?:stock|broth
    |bouillon|base|consomme|sauce|gravy|granules|seasoning|spice|rub|salt|fat|drippings?|grease|lard|suet|eggs?|paste
    |soup|powder|flavou?r\w*|tomato\w*|mushrooms?|cheese|milk|yogh?urt|butter|lettuce|crackers?|buns?|juices?|bits
    |thermometer|mallet|substitute|alternative|free|style|pies(?<=mince pies)|marinade|slice(?<=fish slice)))
    |(?:vegan|vegetarian|veggie|meatless|meat[- ]free|plant[- ]based|quorn|soya?|tofu|mock|imitation|seitan|tempeh
    |beyond|impossible|cauliflower|cabbage|mushroom|celeriac|aubergine|eggplant|bean|lentil|coconut|fruit|celery
    |glamorgan)(?: (?!and|or|with|sauce)[\w-]+)? ["']?(?:{_ANIMALS}
    |{_CUTS})(?:e?s)?["']?(?: (?:{_CUTS})s?)?(?<!chicken)
    |(?:vegan|vegetarian|veggie|meatless|plant[- ]based|quorn|mock) ["']?chicken|^mince|(?<=, )mince
    |(?:and|finely|then) mince|mince (?:the|garlic)|ribs? (?:of )?celery|(?:seeds|stems) and ribs
    |ribs (?:and seeds|removed)|(?:crab|lump|nut) meat|(?:chicken|hen) of the woods|cream of chicken
    |steak (?:fries|knife)"""
)
MEATLESS_TITLE = Phrases(r"vegan|vegetarian|meatless|meat[- ]free|plant[- ]based|veggie (?:burger|sausage)s?")
PRECOOKED = Phrases(
    r"""(?<!un-)(?:pre-?)?cooked|leftover|left-over|rotisserie|canned|tinned|cans?|tins?|jars?|deli|shredded|pulled
    |cured|dried|corned|roasted|grilled|poached|fried|boiled|roast (?:beef|chicken|turkey|pork|lamb)
    |in (?:\w+ )?(?:oil|brine|water)|smoked (?:salmon|trout|mackerel|sausage|turkey|chicken)"""
)
HAM = Phrases(r"ham")
# Small pieces are cooked through by frying. A whole cut is only seared.
SMALL_CUT = Phrases(
    r"(?<!freshly )ground(?! (?:\w+ )?(?:pepper|cumin|spice))|minced?(?! garlic)|bacon|lardons|hamburger"
)
BREAKING_UP = Phrases(r"crumbl\w+|break\w* (?:\w+ ){0,3}(?:up|apart|into)")
SHAPED_MEAT = Phrases(r"meatballs?|balls|patt(?:y|ies)|burgers?|meat ?loaf")
FULLY_COOKED = Phrases(
    r"""(?<!not )(?<!n't be )(?<!not be )(?:(?:cooked|done) (?:all the way )?through
    |(?:fully|completely|thoroughly) cooked)|until (?:\w+ ){0,3}(?:cooked|done)|no longer pink
    |(?:simmer|boil|poach|braise|stew)\w*\b.{0,40}\b(?:TIME|until)"""
)
SHREDDED = Phrases(rf"^(?:shred|flake|pull (?:\w+ ){{0,2}}apart)|(?:cooked|shredded|flaked) (?:{_ANIMALS}|{_CUTS})s?")
ALL_INGREDIENTS = Phrases(r"ingredients|everything")
SERVING_SUGGESTION = Phrases(r"to serve|for serving|to garnish|for garnish")
LEAVES_PAN = Phrases(r"^(?:remove|transfer|take|lift)|aside|bowl|(?:another|separate|second) (?:\w+ )?\w*(?:pan|pot)")
# An end condition that shows that the meat goes into the oven raw.
CORE_CONDITION = Phrases(r"cooked through|no longer pink|juices run|internal|core temp\w*|flakes easily")
COOKING_METHOD = Phrases(r"roast(?:ed)?|grilled|fried")  # in a title it describes the result, not an ingredient
# Side dishes that hold no meat. The crust of a pie or a stuffed vegetable may.
SIDE_DISH = Phrases(r"bread|buns|rolls(?<!sausage rolls)|baguette|naan|fries|chips|wedges|biscuits|yorkshire\w*")
FILLED = Phrases(
    r"""stuff\w*|fill\w*|into (?:the|each)|wrap\w*|enclos\w+|top(?:ped)? with|encas\w+
    |layer\w*(?<!single layer)(?<!even layer)"""
)

# Times per weight

# After a weight in a step, this shows that it is the weight of the roast.
WEIGHED_FOOD_SUFFIX = (
    r"\)?(?: ?[/(][^ ]+(?: (?:lbs?|kg|pounds?)\)?)?)?(?:[.,;:)]|$|(?: (?!of\b)[\w-]+){0,2} (?:of )?"
    rf"(?:{MEAT.pattern}|{MEAT_REFERENCE.pattern}|ham|roast|piece))"
)
MEAT_TRIMMING = Phrases(r"bacon|sausages?|chipolatas?|livers?|giblets|bones(?! removed)|parma|slices")
