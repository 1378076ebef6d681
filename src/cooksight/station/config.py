"""The one configuration file. See docs/oven.md."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from cooksight.documents import Part, read_text
from cooksight.errors import CooksightError, invalid_file
from cooksight.oven.durations import seconds
from cooksight.oven.history import History
from cooksight.oven.models import Model, load


def _seconds(value: object) -> float:
    try:
        return seconds(str(value), zero=True)
    except CooksightError as error:
        raise ValueError(error) from None


Duration = Annotated[float, BeforeValidator(_seconds)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]


def data_folder() -> Path:
    return platformdirs.user_data_path("cooksight", appauthor=False)


class GuardTimes(Part):
    unseen: Duration | None = None
    unchanging: Duration | None = None


class HomeAssistant(Part):
    broker: str = Field(repr=False)
    name: str = Field(default="Oven", min_length=1, max_length=60)
    id: str = Field(default="oven", pattern=r"^[a-z0-9_]{1,40}$")
    prefix: str = Field(default="homeassistant", pattern=r"^[^#+]+$")


class Web(Part):
    host: str = "127.0.0.1"
    port: int = Field(default=8321, ge=0, le=65535)
    token: str | None = Field(default=None, pattern=r"^[A-Za-z0-9._~+/=-]{16,200}$", repr=False)


class Illustrate(Part):
    """What `serve` draws with. The defaults are those of the command."""

    model: str | None = None
    preset: Literal["default", "cpu", "paper"] | None = None
    size: int | None = None
    steps: int | None = None
    device: str | None = None


class Config(Part):
    version: Literal[1] = 1
    camera: str | None = Field(default=None, repr=False)
    switch: str | None = Field(default=None, repr=False)
    crop: str | None = None
    interval: float | None = Field(default=None, gt=0, le=86_400)
    carry_over: Duration | None = None
    model: Folder | None = None
    provider: str | None = None
    recordings: Folder = Field(default_factory=lambda: data_folder() / "cooks")
    recipes: Folder = Field(default_factory=lambda: data_folder() / "recipes")
    disk_megabytes: float = Field(default=1000, ge=0)
    guards: GuardTimes = GuardTimes()
    web: Web = Web()
    illustrate: Illustrate = Illustrate()
    home_assistant: HomeAssistant | None = None

    def open_model(self) -> Model:
        return load(self.model, self.provider)

    @property
    def history(self) -> History:
        return History(self.recordings, round(self.disk_megabytes * 10**6))


def usual_path() -> Path:
    return platformdirs.user_config_path("cooksight", appauthor=False) / "cooksight.toml"


def read_config(path: Path | None = None) -> Config:
    """The named file, or else the usual one if there is one."""
    if path is None:
        return read_config(usual_path()) if usual_path().exists() else Config()
    try:
        config = Config.model_validate(_expanded(tomllib.loads(read_text(path, 1)), path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CooksightError(f"{path} is not TOML: {error}") from None
    except ValidationError as error:
        raise invalid_file(path, error) from None
    folders = {n: path.parent / folder for n in ("model", "recordings", "recipes") if (folder := getattr(config, n))}
    return config.model_copy(update=folders)


def _expanded(value: Any, path: Path) -> Any:
    """`${NAME}` is an environment variable. Before the `@` of a URL it is given the % codes that it needs."""
    if isinstance(value, dict):
        return {key: _expanded(each, path) for key, each in value.items()}

    def variable(match: re.Match[str]) -> str:
        if not (text := os.environ.get(match[1])):
            raise CooksightError(f"{path} needs the environment variable {match[1]}, which is not set")
        return quote(text, safe="") if "://" in value[: match.start()] and "@" in value[match.end() :] else text

    return re.sub(r"\$\{(\w+)\}", variable, value.strip()) if isinstance(value, str) else value
