"""A device's URL, and a name for it that is safe to show."""

import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from cooksight.errors import CooksightError


@dataclass(frozen=True)
class Address:
    parts: SplitResult = field(repr=False)
    token: str | None = field(default=None, repr=False)
    """Home Assistant's."""

    @classmethod
    def parse(cls, url: str, token: str | None = None) -> "Address":
        try:
            parts = urlsplit(url.strip())
            whole = parts.hostname and parts.port != 0 and "@" not in parts.path + parts.query + parts.fragment
        except ValueError:
            whole = False
        if not whole or not url.strip().isprintable():  # the URL may hold a password, so it is not repeated
            raise CooksightError("a device's address is like scheme://host:port/path, with % codes in a password")
        return cls(parts, token)

    @property
    def scheme(self) -> str:
        return self.parts.scheme

    @property
    def host(self) -> str:
        """With its port."""
        return self.parts.netloc.rpartition("@")[2]

    @property
    def name(self) -> str:
        """Paths and queries hold keys as often as user names do."""
        return f"{self.scheme}://{self.host}"

    @property
    def login(self) -> tuple[str, str] | None:
        user, password = self.parts.username, self.parts.password
        return None if user is None else (unquote(user), unquote(password or ""))

    @property
    def path(self) -> str:
        return unquote(self.parts.path.removeprefix("/"))

    @property
    def url(self) -> str:
        """Without the login."""
        return self.parts._replace(netloc=self.host).geturl()

    def options(self, **defaults: str) -> dict[str, str]:
        given = dict(parse_qsl(self.parts.query))
        if not given.keys() <= defaults.keys():
            raise CooksightError(f"{self.name} takes {' and '.join(f'?{name}=' for name in defaults) or 'no options'}")
        return defaults | given

    def number(self, option: str, default: int) -> int:
        text = self.options(**{option: str(default)})[option]
        if not re.fullmatch(rf"[{default}-8]", text):
            raise CooksightError(f"the {option} of {self.name} is a number from {default} to 8")
        return int(text)

    def home_assistant(self) -> tuple[str, str, dict[str, str]]:
        """The API's URL, the entity, and the headers to send."""
        if not re.fullmatch(r"[a-z_]+\.[a-z0-9_]+", self.path):
            raise CooksightError(f"name an entity, like {self.name}/switch.oven or {self.name}/camera.oven")
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise CooksightError(f"{self.name} needs a long-lived access token in HASS_TOKEN")
        secure = self.scheme.endswith("s")
        port = "" if self.parts.port or secure else ":8123"
        return f"http{'s' * secure}://{self.host}{port}/api", self.path, {"Authorization": f"Bearer {self.token}"}
