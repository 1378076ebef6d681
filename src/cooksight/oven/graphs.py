"""A model's ONNX graphs, each opened when it is first needed."""

import threading
from contextlib import nullcontext, redirect_stdout
from pathlib import Path

import onnxruntime

from cooksight.errors import CooksightError
from cooksight.images import Array

CPU = "CPUExecutionProvider"
SMALL = 4_000_000
"""Bytes. A graph below this finishes sooner than a second thread wakes."""
_OPENING = threading.Lock()


class Graphs:
    def __init__(self, folder: Path, provider: str | None = None) -> None:
        self.folder, self.provider = folder, CPU if provider is None else _find(provider)
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        if self.provider != CPU:  # a provider that cannot run them must say so before a cook begins
            self._sessions = {path.name: self._open(path) for path in folder.glob("*.onnx")}

    def run(self, name: str, **inputs: Array) -> list[Array]:
        if name not in self._sessions:
            with _OPENING:
                self._sessions[name] = self._sessions.get(name) or self._open(self.folder / name)
        return list(self._sessions[name].run(None, inputs))

    def _open(self, path: Path) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        try:
            options.intra_op_num_threads = 1 if path.stat().st_size < SMALL else 0
            # Another provider prints that it has fallen back to the CPU. CPU graphs open lazily on the cook's
            # thread, where a redirect would swallow the output of other threads.
            with nullcontext() if self.provider == CPU else redirect_stdout(None):
                session = onnxruntime.InferenceSession(path, options, providers=[self.provider])
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise CooksightError(f"{path} is missing or damaged: run `cooksight export {path.parent}`") from error
        if self.provider not in session.get_providers():
            raise CooksightError(f"{self.provider} could not start: check its drivers, or leave out --provider")
        return session


def _find(wanted: str) -> str:
    def short(name: str) -> str:
        return name.strip().lower().removesuffix("executionprovider")

    present = {short(name): str(name) for name in onnxruntime.get_available_providers()}
    if short(wanted) not in present:
        raise CooksightError(f"this ONNX Runtime has no provider {wanted[:60]!r}: it has {', '.join(present)}")
    return present[short(wanted)]
