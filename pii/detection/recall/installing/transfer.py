"""A model can be exported as a single file and imported on a machine that has no network."""

import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

import msgspec

from pii.base.errors import InputError, OutputError
from pii.base.files import SHARED, atomic_file
from pii.detection.recall.catalog import Model, installed_model
from pii.detection.recall.checkpoint import (
    EMBEDDINGS,
    GLINER_CONFIG,
    MODEL_FILES,
    WEIGHTS,
    backbone,
    backend_of,
    folder_name,
    imported_models,
    is_own,
    read_config,
    tokenizer_folder,
    weights_file,
)
from pii.detection.recall.installing.install import Progress

_MANIFEST = "hushmark-model.json"
_FORMAT = 1
_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?")
_CHUNK = 1 << 22


class _Manifest(msgspec.Struct):
    format: int
    name: str


def export_model(name_or_folder: str, target: Path, progress: Progress) -> Model:
    """Write an installed model, with all that it needs to load, as one ZIP file."""
    model = installed_model(name_or_folder)
    assert model.folder
    if target.exists():
        raise OutputError(f"{target} already exists.")
    name = model.name
    if Path(name).is_absolute():
        name = re.sub(r"^\W|[^\w.-]", "_", model.folder.name)[:96]
    files = _files(model.folder)
    advance = _meter(name, sum(path.stat().st_size for path in files.values()), progress)
    try:
        with atomic_file(target, SHARED) as output, zipfile.ZipFile(output, "w") as archive:
            archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(_FORMAT, name)))
            if files.pop(GLINER_CONFIG, None):
                archive.writestr(GLINER_CONFIG, _whole_gliner_config(model.folder))
            if is_own(model.folder) and EMBEDDINGS not in files:
                archive.writestr(EMBEDDINGS, _embeddings_file(model.folder))
            for file, path in files.items():
                with path.open("rb") as source, archive.open(file, "w", force_zip64=True) as copy:
                    _copy(source, copy, advance)
    except OSError as error:
        raise OutputError(f"{target} cannot be written: {error.strerror}.") from None
    return model


def import_model(source: Path, progress: Progress, into: Path | None = None) -> str:
    """Unpack an exported model for this user, or `into` a build's resources. Gives its name."""
    home = into or imported_models()
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.format != _FORMAT:
                raise InputError(f"{source} was exported by a newer version of Hushmark.")
            if not _NAME.fullmatch(manifest.name):
                raise InputError(f"{source} gives its model a name that is not valid.")
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".import-", dir=home) as scratch:
                unpacked = Path(scratch, "new")
                _unpack(archive, unpacked, manifest.name, progress)
                if not (backend_of(unpacked) and tokenizer_folder(unpacked)):
                    raise InputError(f"{source} lacks some of the model's files.")
                folder = home / folder_name(manifest.name)
                if folder.exists():
                    folder.rename(Path(scratch, "old"))
                unpacked.rename(folder)
    except (zipfile.BadZipFile, KeyError, EOFError, msgspec.DecodeError):
        raise InputError(
            f"{source} is damaged, or is not a file made by `hushmark models export`."
        ) from None
    except OSError as error:
        raise InputError(f"{source} cannot be imported: {error.strerror}.") from None
    return manifest.name


def _files(folder: Path) -> dict[str, Path]:
    """The checkpoint's own files, and those of its backbone that it does not have."""
    tokenizer = tokenizer_folder(folder)
    if tokenizer is None:
        raise InputError(f"The model in {folder} has no tokenizer.")
    found = {
        name: source / name
        for source in (tokenizer, folder)
        for name in MODEL_FILES
        if name not in WEIGHTS and (source / name).is_file()
        if source == folder or name != "README.md"
    }
    weights = weights_file(folder)
    assert weights
    return found | {weights.name: weights}


def _embeddings_file(folder: Path) -> bytes:
    """A fifth the size of the base model, most of which is not used."""
    from safetensors.numpy import save

    from pii.detection.recall.installing.base_model import base_embeddings

    return save(base_embeddings(folder))


def _whole_gliner_config(folder: Path) -> str:
    """With its backbone's configuration inside, so that loading never looks for the backbone."""
    config = read_config(folder / GLINER_CONFIG)
    source = tokenizer_folder(folder)
    if source and backbone(folder) and not config.get("encoder_config"):
        config["encoder_config"] = read_config(source / "config.json")
        if config.get("vocab_size", -1) != -1:
            config["encoder_config"]["vocab_size"] = config["vocab_size"]
    return json.dumps(config, indent=2)


def _unpack(archive: zipfile.ZipFile, folder: Path, name: str, progress: Progress) -> None:
    # Only files of known names are taken, so an archive can place neither code nor a path.
    members = [member for member in archive.infolist() if member.filename in MODEL_FILES]
    size = sum(member.file_size for member in members)
    if size > shutil.disk_usage(folder.parent).free:
        raise OutputError(f"The model needs {size / 1e6:,.0f} MB, and the disk has less than that.")
    advance = _meter(name, size, progress)
    folder.mkdir()
    for member in members:
        with archive.open(member) as source, (folder / member.filename).open("wb") as copy:
            _copy(source, copy, advance)


def _meter(name: str, total: int, progress: Progress) -> Callable[[int], None]:
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(name, done, total)

    return advance


def _copy(source: IO[bytes], copy: IO[bytes], advance: Callable[[int], None]) -> None:
    while chunk := source.read(_CHUNK):
        advance(copy.write(chunk))
