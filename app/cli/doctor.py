"""`hushmark doctor`: what is installed, and where things are kept."""

import platform
from collections.abc import Callable
from contextlib import closing

import typer

from app import wording
from app.display import has_display
from pii.base import paths
from pii.base.errors import HushmarkError, NoModelError


def version() -> str:
    from importlib import metadata

    return metadata.version("hushmark")


def doctor() -> None:
    """Show what is installed and where, and whether the stores open."""
    checks: dict[str, Callable[[], object]] = {
        "Hushmark": lambda: f"{version()}, Python {platform.python_version()}, {platform.system()}",
        "Settings": _settings,
        "Key": _key,
        "Vault": _vault,
        "Workspaces": _workspaces,
        "Cache": paths.cache_dir,
        "Rules": _rules,
        "Recall": _recall,
        "Window": _window,
    }
    healthy = True
    for name, check in checks.items():
        try:
            found = check()
        except HushmarkError as error:
            healthy, found = False, f"PROBLEM: {error}"
        typer.echo(f"{name:<11} {found}")
    raise typer.Exit(0 if healthy else 1)


def _settings() -> str:
    from pii.base.settings import load_settings

    load_settings()
    return str(paths.config_dir())


def _key() -> str:
    from pii.front.stores import describe_key

    return describe_key()


def _vault() -> str:
    from pii.front.stores import describe_vault

    return describe_vault()


def _workspaces() -> str:
    from pii.front.stores import JobList, workspace_path

    with closing(JobList()) as jobs:
        return (
            f"{workspace_path('').parent} (encrypted, {wording.count(len(jobs.recent()), 'job')})"
        )


def _rules() -> str:
    from pii.front.runs import rules

    return f"version {rules.version()}"


def _recall() -> str:
    from pii.front.models import choose_examiner

    try:
        return choose_examiner().name
    except NoModelError as error:
        return f"flag mode only. {error}"


def _window() -> str:
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401 - it loads Qt's system libraries
    except ImportError as error:
        return f"not available, since Qt does not load ({error}). The README lists its libraries."
    return f"Qt {QtCore.qVersion()}{'' if has_display() else ', but there is no display'}"
