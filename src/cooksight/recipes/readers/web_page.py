"""The recipe on a web page: from its JSON-LD, its microdata, a scraper for its site, or else its headings."""

import json
import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import lxml.html
from bs4 import UnicodeDammit
from lxml.etree import ParserError
from lxml.html import HtmlElement

from cooksight.documents import check_size
from cooksight.errors import CooksightError, needs_extra
from cooksight.recipes.readers import fields, markdown, schema
from cooksight.recipes.readers.headings import Part, part_named
from cooksight.recipes.readers.outline import tidy
from cooksight.recipes.readers.schema import Reading
from cooksight.recipes.recipe import LONGEST_TEXT, MOST_LINES, Line, Recipe, check_count

MAX_MEGABYTES, MOST_TAGS, DEEPEST = 5, 100_000, 255
_DEPTH_ERROR_TYPES = ("ERR_RESOURCE_LIMIT", "ERR_INTERNAL_ERROR")  # libxml2 from 2.13, and before it
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HOST = re.compile(r"(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,20}")


def read(data: bytes, name: object, untitled: str, charset: str | None) -> Recipe:
    check_size(len(data), name, MAX_MEGABYTES)
    check_count(name, "tags", data.count(b"<") - data.count(b"</"), MOST_TAGS)
    # Bytes that are valid UTF-8 are so by design, whatever a page that was saved again still declares.
    text = UnicodeDammit(data, user_encodings=["utf-8", *filter(None, [charset])], is_html=True).unicode_markup or ""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    try:
        page = lxml.html.document_fromstring(text.encode(errors="replace"), parser)
    except ParserError:
        raise CooksightError(f"{name} is empty") from None
    if any(entry.type_name in _DEPTH_ERROR_TYPES for entry in parser.error_log):
        raise CooksightError(f"{name} is nested too deeply: the limit is {DEEPEST} levels")
    title = fields.text(page.findtext(".//title")) or untitled
    best, foods = Reading(Recipe(title, ()), False), tuple[Line, ...]()
    for reading in _readings(page, text, str(name), title):
        if reading.recipe.steps and (not best.recipe.steps or reading.divided > best.divided):
            best = reading
        foods = best.recipe.ingredients or foods or reading.recipe.ingredients
        if best.divided and foods:
            break
    if not (recipe := best.recipe if best.recipe.steps else _under_headings(page, title)).steps:
        app = next((app.upper() for app in ("mealie", "tandoor") if app in title.lower()), None)
        advice = f"set {app}_URL and {app}_TOKEN" if app else "it may need a login or scripts, so paste its recipe"
        raise CooksightError(f"{name} shows no recipe steps: {advice}")
    return replace(recipe, ingredients=foods or recipe.ingredients)


def _readings(page: HtmlElement, text: str, name: str, title: str) -> Iterator[Reading]:
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            yield from (schema.read(data, title) for data in schema.recipes_in(_json(script.text or "")))
    for scope in page.xpath("//*[@itemtype]"):
        if scope.get("itemtype").strip().lower().endswith("/recipe"):
            yield schema.read(_properties(scope), title)
            break
    if scraped := _scraped(page, text, name):
        yield schema.read(scraped, title)


def _json(script: str) -> Any:
    """Sites wrap it in comments, leave line ends in its strings, and put commas after last items."""
    start = min(
        (place for place in map(script.find, "{[") if place >= 0 and "CDATA" not in script[place:][:7]), default=0
    )
    for text in (script[start:], re.sub(r",(\s*[\]}])", r"\1", script[start:])):
        with suppress(ValueError):
            return json.JSONDecoder(strict=False).raw_decode(text)[0]
    return None


def _properties(scope: HtmlElement) -> dict[str, Any]:
    """Microdata, in the shape of JSON-LD."""
    found: dict[str, Any] = {}
    waiting = list(reversed(scope))
    while waiting:
        element = waiting.pop()
        nested, names = "itemscope" in element.attrib, element.get("itemprop", "").split()
        value = (_properties(element) if nested else None) or element.get("content") or (names and _markup(element))
        for name in names[:3]:
            found.setdefault(name, []).append(value)
        if not (nested or {"recipeInstructions", "text"} & set(names)):
            waiting += reversed(element)
    if found.keys() - {"position", "image", "url"}:
        return found | {"@type": scope.get("itemtype"), "name": found.get("name", [])[:1]}
    return {}


def _markup(element: HtmlElement) -> str:
    markup = lxml.html.tostring(element, encoding="unicode", with_tail=False)
    return " ".join(markup.split()) if re.search(r"<(br|p|li)\b", markup[1:]) else markup


def _scraped(page: HtmlElement, text: str, name: str) -> dict[str, Any]:
    logging.root.addHandler(bystander := logging.NullHandler())  # or the import would set up the caller's logging
    try:
        with needs_extra("recipes"):
            from recipe_scrapers import SCRAPERS  # most pages need not wait for its hundreds of sites
    finally:
        logging.root.removeHandler(bystander)

    own = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    saved = re.findall(r"saved from url=(\S+)", text[:2000])
    links = Counter(
        link.split("/")[2] for link in page.xpath("//*[contains(@href, '://')]/@href") if link.count("/") > 1
    )
    places = [*own, *saved, name, *(host for host, _ in links.most_common(3))]
    hosts = (host.removeprefix("www.") for place in places for host in _HOST.findall(place[:500].lower()))
    if not (host := next((host for host in hosts if host in SCRAPERS), None)):
        return {}
    found: dict[str, Any] = {}
    with warnings.catch_warnings(action="ignore"), suppress(Exception):  # a site that has changed raises anything
        scraper: Any = SCRAPERS[host](html=text, url=f"https://{host}/")
        found["recipeInstructions"] = scraper.instructions_list()
        found["name"] = scraper.title()
        found["recipeIngredient"] = scraper.ingredients()
    return found


def _under_headings(page: HtmlElement, title: str) -> Recipe:
    """Only what stands under a heading such as Ingredients or Method, up to the next of its rank."""
    for furniture in page.xpath("//script | //style | //nav | //footer | //aside | //button | //figure | //select"):
        furniture.drop_tree()
    lines, rank = list[str](), 0
    for element in page.iter(*_HEADINGS, "p", "li"):
        if len(lines) > MOST_LINES:
            break
        if element.xpath("ancestor::li or ancestor::p"):
            continue
        said = tidy(element.text_content()[: 2 * LONGEST_TEXT])
        part = part_named(said) if len(said) < 40 else None
        level = int(element.tag[1]) if element.tag in _HEADINGS else 7 if part else 0
        if part in (Part.METHOD, Part.INGREDIENTS):
            lines, rank = [*lines, f"## {said}"], level
        elif level and (part or level <= rank):
            rank = 0
        elif rank:
            bullet = "1. " if element.xpath("parent::ol") else "- " if element.tag == "li" else ""
            lines += [f"### {said}" if level else bullet + said, ""]
    if not any(line.startswith("## ") and part_named(line) is Part.METHOD for line in lines):
        return Recipe(title, ())
    return markdown.read([f"# {fields.text(page.xpath('string(//h1)')) or title}", *lines], title)
