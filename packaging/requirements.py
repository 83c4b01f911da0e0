"""The installed distributions that Hushmark needs at run time, as opposed to development tools."""

import csv
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from packaging.requirements import Requirement

PROJECT = Path(__file__).resolve().parents[1]


@cache
def project() -> dict[str, Any]:
    return dict(tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"])


@cache
def runtime_distributions() -> dict[str, metadata.Distribution]:
    """The project's dependencies on this platform and all of theirs, by canonical name."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, str]] = set()
    pending = [(line, "") for line in project()["dependencies"]]
    while pending:
        line, extra = pending.pop()
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
            continue
        name = canonicalize_name(requirement.name)
        found[name] = metadata.distribution(name)
        for wanted in ("", *requirement.extras):
            if (name, wanted) not in seen:
                seen.add((name, wanted))
                pending += [(line, wanted) for line in found[name].requires or ()]
    return found


def files_of(distribution: metadata.Distribution) -> list[str]:
    """Relative to where it is installed. `Distribution.files` takes seconds for the large ones."""
    return [row[0] for row in csv.reader((distribution.read_text("RECORD") or "").splitlines())]


def development_modules() -> list[str]:
    """Libraries import many of these if they are installed, which would pull them into a build."""
    needed = {*runtime_distributions(), project()["name"], "pyinstaller"}
    return sorted(
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and needed.isdisjoint(map(canonicalize_name, owners))
    )
