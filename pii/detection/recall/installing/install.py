"""A model is downloaded here, and only when the user asks for it."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pii.base.errors import CancelledError, NoModelError, RecallError
from pii.detection.recall.catalog import Model, catalog, installed_model
from pii.detection.recall.checkpoint import (
    BASE_FILES,
    BASE_MODEL,
    MODEL_FILES,
    OWN_MODEL,
    WEIGHTS,
    backbone,
    downloaded,
    locate,
)

# The model's name, bytes done and bytes in all (0 if not known). It may raise CancelledError.
Progress = Callable[[str, int, int], None]


class Installed(NamedTuple):
    model: Model
    refused: tuple[str, ...]  # a sentence for each better model that could not be had


def install(name: str | None, progress: Progress) -> Installed:
    """Install the named model, or else the best of the catalog that the hub serves."""
    refused: list[str] = []
    for candidate in [name] if name else [model.name for model in catalog() if model.first_reader]:
        try:
            return Installed(_install(candidate, progress), tuple(refused))
        except CancelledError:
            raise
        except Exception as error:  # the hub's client raises its own, httpx's and the system's
            refused.append(f"Could not get {candidate}: {_cause(error)}.")
    advice = "On a machine without a network, use `hushmark models import`."
    raise NoModelError("\n".join([*refused, advice]))


def _install(name: str, progress: Progress) -> Model:
    progress(name, 0, 0)
    there = locate(name)
    if name == OWN_MODEL and (there is None or backbone(there)):
        install_base(lambda done, total: progress(name, done, total))
    elif there is None:
        folder = _download(name, MODEL_FILES, lambda done, total: progress(name, done, total))
        if source := backbone(folder):
            small = [file for file in MODEL_FILES if file not in WEIGHTS]
            _download(source, small, lambda done, total: progress(name, 0, 0))
        if locate(name) is None:
            raise NoModelError("it is not a GLiNER or token-classification model")
    model = installed_model(name)
    if model.int8 and model.folder:
        from pii.detection.recall.installing.int8 import converted

        converted(model.folder)
    return model


def install_base(progress: Callable[[int, int], None]) -> Path:
    """What Hushmark's own model takes from the hub. A damaged file is downloaded again."""
    from pii.detection.recall.installing.base_model import check_base

    folder = downloaded(BASE_MODEL)
    is_there = folder is not None and all((folder / file).is_file() for file in BASE_FILES)
    if folder and is_there:
        with suppress(RecallError):
            check_base(folder)
            return folder
    folder = _download(BASE_MODEL, ["config.json", *BASE_FILES], progress, again=is_there)
    try:
        check_base(folder)
    except RecallError:
        (folder / "model.safetensors").unlink()  # or the model would count as installed
        raise
    return folder


def _download(
    name: str, wanted: Iterable[str], progress: Callable[[int, int], None], again: bool = False
) -> Path:
    import huggingface_hub
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)  # by which its own settings could silence the bar
            options |= {"file": io.StringIO(), "disable": False}
            super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

        def update(self, count: float | None = 1) -> None:
            self.n += count or 0
            progress(int(self.n), int(self.total or 0))

    # Its other transport reports from threads of its own, where a download cannot be cancelled.
    huggingface_hub.constants.HF_HUB_DISABLE_XET = True
    served = {
        file.rfilename for file in huggingface_hub.model_info(name, timeout=30).siblings or ()
    }
    if WEIGHTS[0] in served:
        served -= set(WEIGHTS[1:])
    # The weights come last, so a model that has them is whole.
    paths = [
        huggingface_hub.hf_hub_download(name, file, tqdm_class=Bar, force_download=again)
        for file in wanted
        if file in served
    ]
    if not paths:
        raise NoModelError("it holds no model files")
    return Path(paths[0]).parent


def _cause(error: BaseException) -> str:
    import httpx

    if isinstance(error, NoModelError):
        return str(error)
    if status := getattr(getattr(error, "response", None), "status_code", None):
        missing = status in (401, 404)
        return f"the hub {'has no such model' if missing else 'refused it'} (HTTP {status})"
    if isinstance(error, httpx.TransportError | ConnectionError):
        return "the hub cannot be reached"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
