"""The models that Hushmark offers, and the user's choice among them."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from pii.base.errors import InputError, NoModelError
from pii.base.paths import RESOURCES
from pii.base.settings import change_settings
from pii.detection.recall.checkpoint import (
    Backend,
    backend_of,
    card_languages,
    locate,
    weights_file,
)


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # on the hub, or a folder's path
    backend: Backend
    summary: str
    megabytes: int
    languages: tuple[str, ...]  # ISO 639-1 codes, or "multilingual"
    threshold: float = 0.5
    verify_threshold: float = 0.3
    int8: bool = False  # only where the loss was measured

    @property
    def folder(self) -> Path | None:
        return locate(self.name)

    @property
    def installed(self) -> bool:
        return self.folder is not None


@cache
def catalog() -> tuple[Model, ...]:
    """Best first."""
    data = tomllib.loads((RESOURCES / "models.toml").read_text(encoding="utf-8"))
    return msgspec.convert(data["models"], tuple[Model, ...])


def first_installed(backend: Backend | None = None) -> Model:
    offered = [model for model in catalog() if backend in (None, model.backend)]
    for model in offered:
        if model.installed:
            return model
    command = f"hushmark models install {offered[0].name}" if backend else "hushmark models install"
    raise NoModelError(
        f"No {f'{backend} ' if backend else ''}model is installed, so names in prose cannot be "
        f"found. Run `{command}` or install one in Settings; or use flag mode, which needs none."
    )


def installed_model(name_or_folder: str) -> Model:
    """A model of the catalog, another one from the hub, or one in a folder."""
    folder = locate(name_or_folder)
    if folder is None:
        raise _missing(name_or_folder)
    for model in catalog():
        if model.name == name_or_folder:
            return model
    backend, weights = backend_of(folder), weights_file(folder)
    assert backend and weights
    model = Model(
        name=str(folder) if Path(name_or_folder).expanduser().is_dir() else name_or_folder,
        backend=backend,
        summary="Not in the catalog",
        megabytes=round(weights.stat().st_size / 1e6),
        languages=card_languages(folder),
    )
    if backend is Backend.NER:
        # Such models are sure of themselves, so even a little doubt is worth heeding.
        return msgspec.structs.replace(model, threshold=0.3, verify_threshold=0.5)
    return model


def use(name_or_folder: str) -> Model:
    """Make an installed model the one that runs."""
    model = installed_model(name_or_folder)
    change_settings(backend="", model=model.name)
    return model


def _missing(name_or_folder: str) -> InputError | NoModelError:
    path = Path(name_or_folder).expanduser()
    if path.is_dir():
        return InputError(
            f"{path} holds no model. A model's folder has model.safetensors or "
            "pytorch_model.bin, beside gliner_config.json or config.json."
        )
    if path.is_absolute() or name_or_folder.startswith(".") or name_or_folder.count("/") > 1:
        return NoModelError(
            f"The model folder {path} does not exist. Pick a model with `hushmark models use`."
        )
    return NoModelError(
        f"The model {name_or_folder} is not installed. "
        f"Run `hushmark models install {name_or_folder}`."
    )
