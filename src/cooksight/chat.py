"""Ask any OpenAI-compatible server for JSON, and ask again until it is of the right shape."""

import json
import os
import time
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from cooksight.errors import CooksightError, invalid_file

ATTEMPTS, TIMEOUT = 3, 300.0
FIRST_WAIT, LONGEST_WAIT = 1.0, 30.0
MAX_MEGABYTES = 2

Reply = TypeVar("Reply", bound=BaseModel)


class _TryAgainError(Exception):
    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class ChatServer:
    def __init__(self, url: str, model: str | None, timeout: float | None, role: str = "llm") -> None:
        """`role` names its options and the variable that holds its key, which no other server is sent."""
        self._option, self._key_variable = f"--{role}", f"COOKSIGHT_{role.upper()}_KEY"
        timeout = TIMEOUT if timeout is None else timeout
        try:
            self._url = httpx.URL(url)
        except (httpx.InvalidURL, UnicodeError):
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host or (self._url.port or 0) > 65535:
            raise CooksightError(f"{self._option} takes an address such as http://localhost:11434/v1")
        if not 0 < timeout <= 86_400:
            raise CooksightError(f"{self._option}-timeout must be above 0, and at most 86400 seconds")
        key = os.environ.get(self._key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise CooksightError(f"{self._key_variable} holds characters that no key has")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._model, self._timeout = model, timeout
        self._name = f"the language model at {self._url.netloc.decode()}"  # the rest of an address may be secret

    def ask(self, instructions: str, content: str | list[dict[str, Any]], kind: type[Reply]) -> Reply:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": content}]
        shape: dict[str, Any] = kind.model_json_schema() | {"additionalProperties": False}
        for field in shape["properties"].values():  # llama.cpp turns a length into a grammar too large to compile
            field.get("items", {}).pop("maxLength", None)
        options = {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": shape}}}
        attempt = 0
        while True:
            try:
                self._model = self._model or self._only_model()
                text = self._complete({"model": self._model, "messages": messages}, options)
                try:
                    return _validated(text, kind)
                except _TryAgainError as fault:
                    correction = f"That will not do: {fault}. Reply with only the JSON object."
                    messages[2:] = [{"role": "assistant", "content": text}, {"role": "user", "content": correction}]
                    raise
            except _TryAgainError as fault:
                if (attempt := attempt + 1) == ATTEMPTS:
                    raise CooksightError(f"{self._name} failed {ATTEMPTS} times: {fault}") from None
                time.sleep(min(LONGEST_WAIT, fault.wait * attempt))

    def _complete(self, body: dict[str, Any], options: dict[str, Any]) -> str:
        status, reply = self._ask("chat/completions", body | options)
        if status in (400, 422) and options:  # not every server takes a schema
            options.clear()
            status, reply = self._ask("chat/completions", body)
        if status != 200:
            raise CooksightError(f"{self._name} answered {status}: check the address and {self._option}-model")
        try:
            return str(json.loads(reply)["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise _TryAgainError("its answer is not a chat completion") from None

    def _only_model(self) -> str:
        """A server with one model needs no name for it, and one that lists none is likely to take any."""
        try:
            names = [str(model["id"]) for model in json.loads(self._ask("models", None)[1])["data"]]
        except (ValueError, LookupError, TypeError, RecursionError):
            names = []
        if len(names) > 1:
            raise CooksightError(
                f"choose a model with {self._option}-model, such as {', '.join(name[:60] for name in names[:5])}"
            )
        return names[0] if names else "default"

    def _ask(self, route: str, body: dict[str, Any] | None) -> tuple[int, bytes]:
        base = self._url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        url, deadline = self._url.copy_with(path=f"{base}/{route}"), time.monotonic() + self._timeout
        limits, reply = httpx.Timeout(self._timeout, connect=min(10, self._timeout)), bytearray()
        try:
            with httpx.stream(
                "POST" if body else "GET", url, json=body, headers=self._headers, timeout=limits
            ) as response:
                for chunk in response.iter_bytes():
                    reply += chunk
                    if len(reply) > MAX_MEGABYTES * 10**6:
                        raise CooksightError(f"{self._name} sent too much: the limit is {MAX_MEGABYTES} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.ReadTimeout:
            raise _TryAgainError(f"no answer in {self._timeout:g} s; raise {self._option}-timeout") from None
        except httpx.HTTPError:
            raise _TryAgainError("it cannot be reached", FIRST_WAIT) from None
        status, wait = response.status_code, response.headers.get("retry-after", "")
        if status in (401, 403):
            raise CooksightError(f"{self._name} answered {status}: set {self._key_variable} to a key that it accepts")
        if body and (status in (408, 429) or status >= 500):
            raise _TryAgainError(f"it answered {status}", float(wait) if wait.isdecimal() else FIRST_WAIT)
        return status, bytes(reply)


def _validated(text: str, kind: type[Reply]) -> Reply:
    answer = text.rpartition("</think>")[2]
    try:
        return kind.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError as error:
        raise _TryAgainError(str(invalid_file("the reply", error))) from None
