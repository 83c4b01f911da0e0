"""The models that Hushmark offers, and the user's choice among them."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from pii.base.errors import InputError, NoModelError
from pii.base.findings import PiiType
from pii.base.paths import RESOURCES
from pii.base.settings import change_settings
from pii.detection.recall.checkpoint import (
    Backend,
    backend_of,
    card_languages,
    is_own,
    locate,
    weights_file,
)
from pii.detection.recall.labels import classifier_labels, label_type

# What a GLiNER model outside the catalog is asked for.
GLINER_LABELS = {
    "person": PiiType.PERSON,
    "organization": PiiType.ORG,
    "employer": PiiType.ORG,
    "school": PiiType.ORG,
    "location": PiiType.LOCATION,
    "address": PiiType.ADDRESS,
    "medical condition": PiiType.MEDICAL,
    "medication": PiiType.MEDICAL,
    "username": PiiType.USERNAME,
    "password": PiiType.CREDENTIAL,
    "identification number": PiiType.ID_NUMBER,
}


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # on the hub, or a folder's path
    backend: Backend
    summary: str
    megabytes: int
    languages: tuple[str, ...]  # ISO 639-1 codes, or "multilingual"
    threshold: float = 0.5
    verify_threshold: float = 0.3
    chars_per_second: float = 2_500  # roughly, on two cores, for the estimate before a run
    int8: bool = False  # only where the loss was measured
    first_reader: bool = True  # it finds enough kinds of value to run when none was chosen
    second_reader: bool = False  # it was trained apart from the default, and so can check it
    labels: dict[str, PiiType] = msgspec.field(default_factory=GLINER_LABELS.copy)

    @property
    def folder(self) -> Path | None:
        return locate(self.name)

    @property
    def installed(self) -> bool:
        return self.folder is not None

    @property
    def types(self) -> frozenset[PiiType]:
        """What it can find, once it is installed."""
        if self.backend is Backend.GLINER:
            return frozenset(self.labels.values())
        labels = classifier_labels(self.folder) if self.folder else []
        return frozenset(filter(None, map(label_type, labels)))


@cache
def catalog() -> tuple[Model, ...]:
    """Best first."""
    data = tomllib.loads((RESOURCES / "models.toml").read_text(encoding="utf-8"))
    return msgspec.convert(data["models"], tuple[Model, ...])


def first_installed(backend: Backend | None = None) -> Model:
    offered = [
        model for model in catalog() if model.first_reader and backend in (None, model.backend)
    ]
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
    name = str(folder) if Path(name_or_folder).expanduser().is_dir() else name_or_folder
    if is_own(folder):
        return msgspec.structs.replace(catalog()[0], name=name, summary="Not in the catalog")
    backend, weights = backend_of(folder), weights_file(folder)
    assert backend and weights
    model = Model(
        name=name,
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
