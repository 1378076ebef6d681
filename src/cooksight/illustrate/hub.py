"""Find a model's files, in a folder or on the Hugging Face Hub."""

import shutil
from pathlib import Path

from huggingface_hub import constants, errors, snapshot_download
from huggingface_hub.utils.tqdm import disable_progress_bars

from cooksight.errors import CooksightError
from cooksight.illustrate.machine import gigabytes
from cooksight.illustrate.settings import MODELS, Settings
from cooksight.progress import Tell

CONFIGS = ["model_index.json", "*/config.json"]
# Not the top folder, which holds the transformer a second time as a single file.
EVERYTHING = [*CONFIGS, "scheduler/*", "tokenizer*/*", "*/*.safetensors", "*/*.safetensors.index.json"]
WORTH_TELLING = 10**7


def fetch(settings: Settings, patterns: list[str], tell: Tell) -> Path:
    """The folder that holds these files of a model. What is cached is used without asking the Hub."""
    if settings.folder:
        return settings.folder
    name = MODELS.get(settings.model, settings.model)
    try:
        try:
            return Path(snapshot_download(name, allow_patterns=patterns, local_files_only=True))
        except errors.LocalEntryNotFoundError:
            return _download(name, patterns, tell)
    except (CooksightError, PermissionError):
        raise
    except Exception as error:  # the Hub's client passes on whatever its transports raise
        cause = error.__cause__ if isinstance(error, errors.DryRunError) else error
        raise CooksightError(_advice(name, cause)) from error


def _advice(name: str, cause: BaseException | None) -> str:
    if isinstance(cause, errors.GatedRepoError):
        return f"{name} is gated: accept its licence at https://huggingface.co/{name}, then run `hf auth login`"
    if isinstance(cause, errors.RepositoryNotFoundError | errors.HFValidationError):
        others = ", ".join(short for short, each in MODELS.items() if each != name)
        return f"found no folder or Hugging Face model {name}: give --model a diffusers folder, or one of {others}"
    return (
        f"cannot download {name}: check the connection to huggingface.co and run again, which resumes,"
        " or give --model a folder that holds it"
    )


def _download(name: str, patterns: list[str], tell: Tell) -> Path:
    with disable_progress_bars():
        files = snapshot_download(name, allow_patterns=patterns, dry_run=True)
        size = sum(file.file_size or 0 for file in files if file.will_download)
        if size < WORTH_TELLING:
            return Path(snapshot_download(name, allow_patterns=patterns))
    cache = constants.HF_HUB_CACHE
    if size > (free := shutil.disk_usage(cache).free):
        raise CooksightError(
            f"{name} needs {gigabytes(size)}, and {cache} has {gigabytes(free)} free: set HF_HOME to another disk"
        )
    tell(f"Downloading {gigabytes(size)} of {name} to {cache}, once.")
    return Path(snapshot_download(name, allow_patterns=patterns))
