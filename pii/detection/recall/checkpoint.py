"""A model's files on this machine: where they are, and what kind of model they hold."""

import hashlib
import json
from enum import StrEnum
from pathlib import Path
from typing import Any

import platformdirs

from pii.base.errors import InputError
from pii.base.paths import APP_NAME, RESOURCES

OWN_MODEL = "hushmark-1"
BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PIECES = "sentencepiece.bpe.model"
# What Hushmark's own model takes from its base, with the SHA-256 of each.
BASE_FILES = {
    PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}
EMBEDDINGS = "embeddings.safetensors"  # the base's, in a copy that has to do without the hub
GLINER_CONFIG = "gliner_config.json"
WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # in order of preference
TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "spm.model", PIECES)
# All that a model consists of. Never code.
MODEL_FILES = (
    "README.md",
    "config.json",
    GLINER_CONFIG,
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "spiece.model",
    *TOKENIZERS,
    EMBEDDINGS,
    *WEIGHTS,
)


class Backend(StrEnum):
    GLINER = "gliner"
    NER = "ner"


def imported_models() -> Path:
    return platformdirs.user_data_path(APP_NAME, appauthor=False) / "models"


def folder_name(name: str) -> str:
    return name.replace("/", "--")


def locate(name_or_folder: str) -> Path | None:
    """The folder with the whole model: one given, imported, bundled, shipped or downloaded."""
    given = Path(name_or_folder).expanduser()
    if given.is_dir():
        return given.resolve() if backend_of(given) else None
    name = folder_name(name_or_folder)
    source = RESOURCES / name if name == OWN_MODEL else downloaded(name)
    for folder in (imported_models() / name, RESOURCES / "models" / name, source):
        if folder and backend_of(folder) and tokenizer_folder(folder):
            return folder
    return None


def downloaded(name: str) -> Path | None:
    """A hub model's folder in the Hugging Face cache, however much of it has arrived."""
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE) / f"models--{folder_name(name)}"
    try:
        revision = (repository / "refs" / "main").read_text(encoding="ascii").strip()
    except (OSError, ValueError):
        return None
    return repository / "snapshots" / revision


def backend_of(folder: Path) -> Backend | None:
    if weights_file(folder) is None:
        return None
    if (folder / GLINER_CONFIG).is_file():
        return Backend.GLINER
    return Backend.NER if (folder / "config.json").is_file() else None


def weights_file(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def is_own(folder: Path) -> bool:
    """Whether it was made by `make model`, whatever it is called."""
    config = folder / "config.json"
    return config.is_file() and read_config(config).get("hushmark_base") == BASE_MODEL


def backbone(folder: Path) -> str | None:
    """The hub model whose tokenizer, configuration or embeddings a checkpoint lacks, if any."""
    if is_own(folder):
        return None if (folder / EMBEDDINGS).is_file() else BASE_MODEL
    if not (folder / GLINER_CONFIG).is_file():
        return None
    config = read_config(folder / GLINER_CONFIG)
    whole = config.get("encoder_config") and (folder / "tokenizer_config.json").is_file()
    return None if whole else str(config.get("model_name", ""))


def tokenizer_folder(folder: Path) -> Path | None:
    name = backbone(folder)
    source = folder if name is None else downloaded(name)
    if source and name == BASE_MODEL and is_own(folder):
        return source if all((source / file).is_file() for file in BASE_FILES) else None
    return source if source and any((source / file).is_file() for file in TOKENIZERS) else None


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError):
        config = None
    if not isinstance(config, dict):
        raise InputError(f"{path} is missing or damaged. Install the model again.")
    return config


def fingerprint(folder: Path) -> str:
    """Changes when any of the model's files does, without reading the weights."""
    digest = hashlib.sha256()
    for name in MODEL_FILES:
        if name != "README.md" and (folder / name).is_file():
            status = (folder / name).stat()
            digest.update(f"{name}:{status.st_size}:{status.st_mtime_ns};".encode())
    return digest.hexdigest()[:20]


def card_languages(folder: Path) -> tuple[str, ...]:
    """The languages that the model card declares. Without any, only English is trusted."""
    import yaml

    try:
        _, header, _ = (folder / "README.md").read_text(encoding="utf-8-sig").split("---", 2)
        declared = yaml.safe_load(header)["language"]
    except (OSError, ValueError, KeyError, TypeError, yaml.YAMLError):
        return ("en",)
    codes = declared if isinstance(declared, list) else [declared]
    # YAML reads Norwegian's "no" as false.
    return tuple("no" if code is False else str(code).lower().split("-")[0] for code in codes)
