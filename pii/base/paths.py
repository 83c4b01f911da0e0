"""Where Hushmark keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

from pii.base.errors import StoreError

APP_NAME = "hushmark"
# The same relative place in a checkout, an installed wheel and a frozen build.
ROOT = Path(__file__).resolve().parents[2]
RESOURCES = ROOT / "resources"


def state_dir() -> Path:
    folder = _private(_folders()["jobs"])
    # SQLite would say of a store there that it is damaged.
    if not os.access(folder, os.W_OK | os.X_OK):
        raise StoreError(_refusal("jobs", "it is read-only"))
    return folder


def config_dir() -> Path:
    """It may be read-only, as long as no setting is changed."""
    return _private(_folders()["settings"])


def cache_dir() -> Path:
    """For files that can be made again, and that hold nothing of the user's text."""
    return _folders()["cache"]


def own_folder_refusal(error: OSError) -> str | None:
    """The message for an error in one of these folders. Any other path may hold a name."""
    if isinstance(error.filename, str | os.PathLike):
        path = Path(error.filename)
        for kind, folder in _folders().items():
            if path.is_relative_to(folder):
                return _refusal(kind, error.strerror)
    return None


def _folders() -> dict[str, Path]:
    """By what they hold. The cache comes first, since on Windows it is inside the others."""
    places = platformdirs.PlatformDirs(APP_NAME, appauthor=False)
    return {
        "cache": places.user_cache_path,
        "jobs": places.user_state_path,
        "settings": places.user_config_path,
    }


def _private(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Hushmark cannot make its folder {folder}: {error.strerror}.") from None
    return folder


def _refusal(kind: str, cause: str | None) -> str:
    return f"Hushmark keeps its {kind} in {_folders()[kind]}, and cannot use that folder: {cause}."
