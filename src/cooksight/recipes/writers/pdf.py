"""A recipe's page, printed."""

import base64
import gzip
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from cooksight.errors import CooksightError, needs_extra
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers.archives import gunzipped
from cooksight.recipes.writers.page import page

_PLAN_KEY = "cooksightplan"  # in the document information dictionary; the value is gzipped JSON in hexadecimal
_PLAN_ENTRY = re.compile(rf"/{_PLAN_KEY} \(((?:[0-9a-f]{{2}})+)\)".encode())


def pdf(plan: Plan, jpegs: Sequence[bytes]) -> bytes:
    try:
        with needs_extra("recipes"):
            import weasyprint
    except OSError:
        raise CooksightError("a PDF needs the Pango library: install it, or print index.html from a browser") from None
    pictures = [f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" for jpeg in jpegs]
    fetcher = weasyprint.URLFetcher(allowed_protocols=["data"])
    log, undrawn = logging.getLogger("weasyprint"), list[str]()

    def hear(record: logging.LogRecord) -> bool:
        """It also complains of the page's styles for screens, which is nothing to a user."""
        undrawn.extend(re.findall(r'\.notdef .*"([^\W_])"', record.getMessage()))
        return False

    log.addFilter(hear)
    try:
        document = weasyprint.HTML(string=page(plan, pictures), url_fetcher=fetcher).render()
        document.metadata.custom = {_PLAN_KEY: gzip.compress(plan.as_json().encode(), mtime=0).hex()}
        data = document.write_pdf(uncompressed_pdf=True, custom_metadata=True)
    finally:
        log.removeFilter(hear)
    if undrawn:
        raise CooksightError(f"no font here has {undrawn[0]!r}: install one for that script, such as Noto Sans")
    return bytes(data)


def read_embedded_plan(path: Path) -> Plan | None:
    """Return the plan that `pdf` stored in the file, or None for a PDF from version 0.1.0 or another program."""
    if not (match := _PLAN_ENTRY.search(path.read_bytes())):
        return None
    return Plan.parse(gunzipped(bytes.fromhex(match[1].decode()), path).decode(errors="replace"), path)
