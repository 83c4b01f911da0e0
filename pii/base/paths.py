"""Where Hushmark keeps things on this machine."""

from pathlib import Path

import platformdirs

APP_NAME = "hushmark"
# The same relative place in a checkout, an installed wheel and a frozen build.
RESOURCES = Path(__file__).resolve().parents[2] / "resources"


def state_dir() -> Path:
    return _private(platformdirs.user_state_path(APP_NAME, appauthor=False))


def config_dir() -> Path:
    return _private(platformdirs.user_config_path(APP_NAME, appauthor=False))


def cache_dir() -> Path:
    """For files that can be made again, and that hold nothing of the user's text."""
    return platformdirs.user_cache_path(APP_NAME, appauthor=False)


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
