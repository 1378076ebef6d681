"""The foods, mixtures and vessels that the tracker knows. A recipe's own ingredient list adds to the foods."""

from functools import lru_cache

from cooksight.recipes.english import stem, words

Key = tuple[str, ...]
"""The stems of a name."""


@lru_cache(maxsize=4096)
def key(name: str) -> Key:
    return tuple(map(stem, words(name)))


def _table(**kinds: str) -> dict[Key, str]:
    return {key(name): kind.replace("_", " ") for kind, names in kinds.items() for name in names.split(",")}


FOODS = _table(
    meat="""meat, beef, steak, veal, pork, lamb, mutton, chicken, turkey, duck, goose, rabbit, venison, sausage, bacon,
        ham, pancetta, guanciale, prosciutto, chorizo, salami, pepperoni, mince, brisket, oxtail, liver, bone""",
    fish="""fish, fillet, seafood, salmon, tuna, cod, haddock, halibut, trout, sea bass, mackerel, sardine, anchovy,
        tilapia, prawn, shrimp, crab, lobster, scallop, mussel, clam, oyster, squid, octopus""",
    vegetable="""vegetable, veggie, veg, onion, spring onion, green onion, scallion, shallot, leek, garlic, ginger,
        carrot, celery, celeriac, potato, sweet potato, yam, tomato, bell pepper, red pepper, green pepper,
        yellow pepper, sweet pepper, capsicum, chili, chili pepper, jalapeno, mushroom, spinach, kale, chard, cabbage,
        bok choy, lettuce, rocket, arugula, watercress, broccoli, cauliflower, sprout, bean sprout, zucchini, courgette,
        eggplant, aubergine, cucumber, pumpkin, squash, beet, beetroot, radish, turnip, parsnip, fennel, asparagus,
        artichoke, okra, corn, sweetcorn, pea, green bean, avocado, olive, caper, pickle, kimchi, sauerkraut,
        lemongrass""",
    pulse="bean, lentil, chickpea, tofu, tempeh, edamame",
    fruit="""fruit, apple, pear, banana, orange, lemon, lime, grapefruit, peach, nectarine, apricot, plum, cherry,
        berry, strawberry, raspberry, blueberry, blackberry, cranberry, currant, grape, raisin, sultana, date, fig,
        prune, mango, pineapple, melon, watermelon, kiwi, pomegranate, rhubarb, coconut, lemon zest, lime zest,
        orange zest""",
    herb="""herb, parsley, basil, cilantro, coriander, dill, mint, thyme, rosemary, sage, oregano, marjoram, tarragon,
        chive, bay leaf""",
    spice="""spice, seasoning, paprika, cumin, turmeric, cinnamon, nutmeg, cardamom, allspice, saffron, star anise,
        cayenne, cayenne pepper, chili powder, chili flake, pepper flake, red pepper flake, curry powder, garam masala,
        garlic powder, onion powder, ground coriander, coriander powder, ground ginger, peppercorn, sumac, za'atar,
        fenugreek, caraway, ground clove, cumin seed, mustard seed""",
    unseen="""salt, garlic salt, pepper, black pepper, white pepper, yeast, baking powder, baking soda, vanilla,
        bicarbonate of soda, vanilla extract, extract, cream of tartar, gelatin, gelatine, bouillon, stock cube, msg""",
    nut="""nut, seed, almond, walnut, pecan, hazelnut, peanut, cashew, pistachio, pine nut, sesame, sesame seed,
        poppy seed, sunflower seed, pumpkin seed, linseed, flaxseed, chia seed""",
    cheese="""cheese, cheddar, mozzarella, parmesan, parmigiano, pecorino, gruyere, gouda, feta, ricotta, mascarpone,
        brie, halloumi, paneer, cream cheese, goat cheese, blue cheese, cottage cheese""",
    pasta="pasta, spaghetti, macaroni, penne, fusilli, linguine, tagliatelle, fettuccine, rigatoni, noodle, gnocchi",
    grain="rice, quinoa, couscous, bulgur, barley, polenta, oat, grain",
    bread="""bread, toast, baguette, tortilla, pita, naan, english muffin, puff pastry, filo, phyllo, breadcrumb,
        bread crumb, panko, crouton, cracker, french fries""",
    dry="""flour, cornstarch, corn starch, cornflour, starch, cornmeal, semolina, sugar, brown sugar, icing sugar,
        powdered sugar, cocoa, cocoa powder""",
    sweet="chocolate, chocolate chip, jam, marmalade, marshmallow, caramel, ice cream, peanut butter",
    fat="oil, olive oil, coconut oil, sesame oil, peanut oil, butter, margarine, ghee, lard, shortening, fat",
    egg="egg, egg yolk, yolk, egg white, egg wash",
    liquid="""water, milk, buttermilk, coconut milk, cream, sour cream, creme fraiche, yogurt, stock, broth, wine, beer,
        rum, brandy, sherry, coffee, vinegar, lemon juice, lime juice, orange juice, honey, maple syrup, golden syrup,
        molasses, soy sauce, soya sauce, fish sauce, oyster sauce, hot sauce, worcestershire sauce, tomato sauce,
        tomato paste, tomato puree, passata, ketchup, mustard, mayonnaise, pesto, tahini, miso, sriracha, salsa,
        chicken stock, chicken broth, beef stock, beef broth, vegetable stock, vegetable broth, starter""",
)
"""Each name's kind."""

GENERAL = frozenset(map(key, ["meat", "fish", "seafood", "cheese", "pasta", "noodle", "grain", "steak", "fillet"]))
"""Words that stand for any one food of their kind."""
COLLECTIVE = frozenset(map(key, ["vegetable", "veggie", "veg", "herb", "spice", "seasoning", "fruit", "nut", "seed"]))
"""Words that stand for all the foods of a kind."""
PIECES = frozenset(key("breast thigh leg wing drumstick fillet filet tenderloin loin chop rib clove leaf stalk sprig"))
"""Words after a food's name that leave it the same food."""
STAPLE_KINDS = frozenset({"unseen", "spice", "fat", "dry"})
SOLID_KINDS = frozenset(
    {"meat", "fish", "vegetable", "pulse", "fruit", "nut", "pasta", "grain", "bread", "egg", "other"}
)

MIXTURES = _table(
    any="mixture, mix, everything, content, stirfry",
    dough="dough, pastry, crust, shell",
    batter="batter",
    poured="sauce, gravy, dressing, vinaigrette, marinade, brine, glaze, syrup, custard, icing, frosting, slurry, roux",
    made="filling, stuffing, topping, crumble, puree, paste, meringue, ganache, soup, stew, curry, salad",
    shaped="meatball, patty, burger, cake, loaf, cookie, biscuit, scone, muffin, pancake, bun, dumpling, ravioli",
)

VESSELS = _table(
    frying_pan="pan, frying pan, fry pan, saute pan, skillet, griddle, grill pan",
    wok="wok",
    pot="pot, stockpot, dutch oven, cooker, pressure cooker, slow cooker, steamer",
    saucepan="saucepan, sauce pan",
    bowl="bowl, container",
    baking_tray="tray, baking tray, baking sheet, sheet, sheet pan, cookie sheet, roasting tin, roasting pan",
    baking_dish="dish, baking dish, casserole, casserole dish, baking pan, ramekin",
    baking_tin="""baking tin, cake tin, cake pan, loaf tin, loaf pan, muffin tin, muffin pan, pie pan, pie dish,
        pie plate, tart pan, tart tin, springform, springform pan, mold, mould""",
    blender="blender",
    food_processor="processor, food processor",
    mixer="stand mixer",
    plate="plate, platter, serving dish",
    jar="jar",
    glass="glass",
    cheesecloth="cheesecloth",
    wire_rack="wire rack, cooling rack",
    worktop="work surface, worktop, floured surface, counter, countertop",
    oven="oven, broiler, air fryer",
)
"""What a caption calls each."""
STOVE = frozenset({"frying pan", "wok", "pot", "saucepan"})
OVENWARE = frozenset({"baking tray", "baking dish", "baking tin"})
FLAT = frozenset({"baking tray", "plate", "wire rack", "worktop", "chopping board"})
TOOLS = frozenset(
    key("""thermometer thermos cheesecloth recipient paper foil skewer toothpick twine string wrap spray masher baller
machine cutter grater peeler shredder brush press knife cooker pan hook bag grease""")
)
