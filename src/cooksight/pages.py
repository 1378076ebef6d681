"""HTML pages from the templates beside the code. All that is put into one stays text."""

from collections.abc import Mapping
from typing import Any

from cooksight.markers import add_page_digest


def render(package: str, template: str, filters: Mapping[str, Any], **values: object) -> str:
    import jinja2  # only a page pays for it

    templates = jinja2.Environment(loader=jinja2.PackageLoader(package, "."), autoescape=True)
    templates.filters.update(filters)
    return add_page_digest(templates.get_template(template).render(values))
