"""Remove credentials from text that may quote a mistyped URL."""

import re

_LOGIN = re.compile(r"""(?<![^\s'"(=])((?:[a-z]{2,}[:;]?/+)?)(?=[^\s'"(]*:)[^\s'"(]\S*@""", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(r"""((?:pass\w*|pwd|pw|token|key|auth\w*|secret)=)[^&\s'"]+""", re.IGNORECASE)


def redact_credentials(text: str) -> str:
    """Return `text` with each `user:password@` and each secret query value replaced by `***`."""
    return _SECRET_PARAMETER.sub(r"\1***", _LOGIN.sub(r"\1***@", text))
