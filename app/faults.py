"""The log of unexpected errors. It tells where each happened, and holds no document text."""

import traceback
from datetime import UTC, datetime
from pathlib import Path

from pii.base.errors import HushmarkError
from pii.base.paths import own_folder_refusal, state_dir


def log_path() -> Path:
    return state_dir() / "faults.log"


def log_fault(error: BaseException) -> Path:
    """Messages of errors may quote a document, so only their kinds and places are written."""
    lines = [f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC\n"]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines += [f"{type(cause).__module__}.{type(cause).__qualname__}\n"]
        lines += traceback.format_tb(cause.__traceback__)
        cause = cause.__cause__ or cause.__context__
    path = log_path()
    try:
        with path.open("a", encoding="utf-8") as log:
            log.writelines([*lines, "\n"])
    except OSError:
        pass  # a full disk is no reason to lose the message that the user is about to get
    return path


def explain(error: BaseException) -> str:
    """The message for the user. That of an unexpected error may quote a document, so is not it."""
    if isinstance(error, HushmarkError):
        return str(error)
    if isinstance(error, OSError) and (refusal := own_folder_refusal(error)):
        return refusal
    return (
        "Hushmark met an error that it did not expect. Your originals are untouched, and your "
        f"decisions are saved.\n\nThe log holds no text of your documents: {log_fault(error)}"
    )
