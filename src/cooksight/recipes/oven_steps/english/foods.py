"""English names of dishes and of the components of a recipe, and phrases that locate them in a clause."""

from cooksight.recipes.oven_steps.phrases import Phrases

# Dishes

# Dish name -> its names in a title or a step, in the singular. In order of precedence.
DISH_NAMES = {
    "frozen-pizza": "frozen pizza",
    "calzone": "calzone",
    "pizza-classic-crust": "pizza(?! (?:sauce|stone|steel|base|crust|dough|peel))",
    "baguettes": "baguette(?! slice)",
    "cheesecake": "cheesecake(?! (?:base|crust))",
    "madeleines": "madeleine",
    "muffin": "(?<!english )muffin|cupcake",
    "choco-chip-cookie": "cookie(?! (?:sheet|crust|crumb|base))",
    "cinnamon-rolls": "cinnamon (?:roll|bun)",
    "croissants": "croissant",
    "croque-monsieur": "croque monsieur",
    "buttermilk-biscuits": "buttermilk biscuit|scone",
    "meatballs": "meatball",
    "chicken-nuggets": "nugget",
    "chicken-tenders": "chicken (?:tender|strip|finger)",
    "chicken-drumsticks": "drumstick|chicken (?:leg|thigh|wing)",
    "salmon-steak": "salmon(?: steak| fill?et)?",
    "fruit-pie": "(?:apple|cherry|peach|fruit|[a-z]+berry|rhubarb) (?:pie|tart|galette)",
    "tater-tots": "tater tot",
    "potato-wedges": "(?<!lemon )(?<!lime )wedge",
    "frozen-oven-chips": "frie|oven chip",
    "potato-chunks": "roast(?:ed)? potatoe?",
    "brussel-sprouts": "brussels? sprout",
    "cauliflower-steaks": "cauliflower steak",
    "cauliflower-florets": "cauliflower",
    "bell-pepper-chunks": "bell pepper",
    "tortillas": "tortilla",
    "toast": "toast",
    "bread": "bread(?! ?(?:crumb|pudding|flour|cube|slice))|sourdough|focaccia|ciabatta",
}
# Dish name -> the components that are the dish itself.
DISH_COMPONENTS = {
    "potato-wedges": "potato",
    "potato-chunks": "potato",
    "frozen-oven-chips": "potato",
    "tater-tots": "potato",
    "brussel-sprouts": "sprout|vegetable|veg",
    "cauliflower-steaks": "cauliflower|steak",
    "cauliflower-florets": "cauliflower|floret|vegetable|veg",
    "bell-pepper-chunks": "pepper|vegetable|veg",
    "chicken-nuggets": "chicken",
    "chicken-tenders": "chicken",
    "chicken-drumsticks": "chicken",
    "salmon-steak": "salmon|fish|steak",
    "meatballs": "meat",
    "toast": "bread slice|slices of",
}
# With one of these in the title, "bread" is not the dish `bread`.
OTHER_BREAD = Phrases(
    r"(?:garlic|banana|zucchini|pumpkin|lemon|\w+berry|corn|monkey|ginger|short) ?bread|bread (?:\w+ ){0,2}pudding"
)
TITLE_SUFFIX = r" (?:with|in|on|for|from) |[(:|,]| - | recipe$"
COMPONENT = Phrases(
    r"""(?:(?:pea|wal|hazel|chest|coco|pine )?nut|pecan|almond|cashew|pistachio|macadamia|seed|pepita|oat|spice|flour
    |sugar|crouton|(?:bread ?)?crumb|panko|bread (?:cube|slice)|(?:cubes|slices) of \w+|streusel|crumble|topping
    |granola|crust|base|shell|(?:pastry|tart) case|pastry(?! dough)|vegetable|veg|veggie|potato|tomato|onion|shallot
    |garlic|leek|carrot|parsnip|beet|beetroot|squash|pumpkin|butternut|pepper|capsicum|chill?i|chile|jalapeno|eggplant
    |aubergine|zucchini|courgette|mushroom|broccoli|cauliflower|floret|sprout|asparagus|fennel|kale|cabbage|corn
    |chickpea|bean|tofu|apple|pear|plum|peach|banana|rhubarb|\w*berrie|cherrie|grape|fig|fruit|pita|tortilla|yam|turnip
    |celeriac)(?:e?s)?(?! (?:mixture|batter|dough|loaf|bread|cake|pie|muffin|cookie|tart|roll|bun|scone|filling
    |side)s?\b)"""
)
BLIND_BAKE = Phrases(r"blind|(?:baking|dried|ceramic) beans|(?:pie|baking) weights|(?:par|pre)-?bake|prick the base")
CUT_SUFFIX = Phrases(r"fill?ets?|florets|halves|pieces|chunks|(?:skin|cut)[- ]side (?:down|up)|uncovered|covered")
# Once cut up these are no longer the dish: torn bread is croutons.
WHOLE_ONLY_DISHES = frozenset({"bread", "baguettes", "croissants", "tortillas"})
CUT_UP = Phrases(r"tear|torn|cut|cubes?|cubed|slice[sd]?|chunks|croutons")
WHOLE_DISH = Phrases(r"batter|loaf|loaves|(?:the|of) dough(?! into the (?:pie|tart))")

# The food that a clause is about

# The group is the direct object.
OBJECT = Phrases(
    r"""^(?:(?:re|pre|par|blind|slow|oven)[- ]?)?(?:bake|roast|broil|grill|toast|cook|continue (?:cooking|to cook)|put
    |place|pop|spread|arrange|scatter|lay|transfer|tip|toss|slide|return|add|set|space|tumble|air[- ]?fry|cut|chop|dice
    |cube|slice|tear|halve|peel|scrub|turn|flip|prick|drizzle|season|rub|wrap)(?: out
    | up)?((?: (?!(?:for|in|into|on|onto|at|to|until|with|under|over|between|among|about|TIME|DEGREES|halfway|once
    |after|around|down|off|every)\b)[\w'.&-]+){1,7})"""
)
UNSPECIFIC_OBJECT = Phrases(
    r"""(?:it|them|this|these|everything|all|both|mine|back|uncovered|covered|again|another|more|an?|additional|further
    |one|1|\w+ly|the|your|baking|roasting|sheets?|trays?|pans?|tins?|dish(?:es)?|pot|skillet|whole|lot|thing|off
    |together| )+"""
)
NEW_FOOD = Phrases(r"^\w+ the")  # a command with any object
SURFACE = Phrases(r"tops?|sides?|skin|surface|crust")
PLACEMENT = Phrases(r"^(?:put|place|spread|arrange|scatter|lay|transfer|tip|toss|space|tumble)")
SEASONING = Phrases(r"^season the|^(?:toss|drizzle|rub) .{0,40}(?:with|in) (?:[\w.]+ ){0,4}oil")
BATTER = Phrases(r"batter|dough")
