"""Which backend does layer 2: the environment decides, then the settings."""

import os
import pkgutil
from collections.abc import Callable

from msgspec import structs

from pii.base.errors import HushmarkError, InputError, NoModelError
from pii.base.settings import load_settings
from pii.detection.examiner import Examiner, Segments
from pii.detection.recall.catalog import Model, catalog, first_installed, installed_model
from pii.detection.recall.checkpoint import Backend
from pii.detection.recall.running.language import language_hold
from pii.detection.recall.running.spans import SpanExaminer

# Backends outside this process: "module:function", which takes no arguments and gives an Examiner.
REMOTE_BACKENDS: dict[str, str] = {
    "llm": "pii.detection.recall.llm:create",
    "service": "pii.detection.recall.service:create",
}
_SECOND_READER = "PII_SECOND_READER"


def choose_examiner(serving: bool = False, verify: bool = False) -> Examiner:
    """Cheap: nothing is loaded or contacted until the examiner starts."""
    backend = backend_name(serving)
    if backend in REMOTE_BACKENDS:
        create: Callable[[], Examiner] = pkgutil.resolve_name(REMOTE_BACKENDS[backend])
        return create()
    model = _local_model(backend)
    return SpanExaminer(model, second_reader(model) if verify else None)


def second_reader(first: Model) -> Model | None:
    """The model that checks `first` in a run with verify, if there is one."""
    named = _variable(_SECOND_READER)
    if named.lower() == "none":
        return None
    offered = (model for model in catalog() if model.second_reader and model.installed)
    models = [installed_model(named)] if named else offered
    return next((_tuned(model) for model in models if model.folder != first.folder), None)


def worth_installing(verify: bool) -> list[Model]:
    """Models that are not installed, and that would make a run on this machine better."""
    try:
        chosen = chosen_model()
        if chosen is None:
            return []
        lacks_second = verify and not _variable(_SECOND_READER) and not second_reader(chosen)
    except NoModelError:
        lacks_second = False
    except HushmarkError:
        return []  # the run itself says what is wrong
    own, *others = catalog()
    seconds = [model for model in others if lacks_second and not model.first_reader]
    return [model for model in (own, *seconds) if not model.installed]


def chosen_model() -> Model | None:
    """The model that a run would load, or None when the backend is outside this process."""
    backend = backend_name()
    return None if backend in REMOTE_BACKENDS else _local_model(backend)


def uncovered_language(sample: Segments) -> str | None:
    """A warning to show before a run, if the chosen model cannot read this sample."""
    try:
        model = chosen_model()
    except HushmarkError:
        return None  # the run itself says what is wrong
    hold = language_hold(sample, model) if model else None
    return hold.detail if hold else None


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def backend_name(serving: bool = False) -> str:
    """The service itself is `serving`: it never passes text on to a service."""
    if _variable("PII_ADDR") and not serving:
        return "service"
    if named := _variable("PII_RECALL").lower():
        if named not in (*Backend, "llm"):
            raise InputError(f"PII_RECALL is {named!r}. It must be gliner, ner or llm.")
        return named
    saved = load_settings().backend
    return "" if serving and saved == "service" else saved


def _local_model(name: str) -> Model:
    if name not in ("", *Backend):
        raise InputError(f"The settings name an unknown backend, {name!r}.")
    backend = Backend(name) if name else None
    if backend and (named := _variable(f"{backend.upper()}_MODEL")):
        model = installed_model(named)
        if model.backend is not backend:
            raise InputError(
                f"{backend.upper()}_MODEL names {named}, which needs PII_RECALL={model.backend}."
            )
    else:
        model = _preferred(backend)
    return _tuned(model)


def _tuned(model: Model) -> Model:
    prefix = model.backend.upper()
    return structs.replace(
        model,
        threshold=_threshold(f"{prefix}_THRESHOLD", model.threshold),
        verify_threshold=_threshold(f"{prefix}_VERIFY_THRESHOLD", model.verify_threshold),
    )


def _preferred(backend: Backend | None) -> Model:
    if chosen := load_settings().model:
        model = installed_model(chosen)
        if backend in (None, model.backend):
            return model
    return first_installed(backend)


def _threshold(variable: str, default: float) -> float:
    try:
        value = float(_variable(variable) or default)
    except ValueError:
        value = 0.0
    if not 0 < value < 1:
        raise InputError(f"{variable} must be a number between 0 and 1, such as 0.5.")
    return value
