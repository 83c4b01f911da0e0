"""The application chooses, installs and tries out models and servers through this module."""

from collections.abc import Callable

from pii.base import keychain
from pii.base.errors import NoModelError
from pii.base.settings import Remote
from pii.detection.recall.catalog import Model, catalog, use
from pii.detection.recall.choose import (
    backend_name,
    choose_examiner,
    chosen_model,
    worth_installing,
)
from pii.detection.recall.installing.install import install
from pii.detection.recall.installing.transfer import export_model, import_model
from pii.detection.recall.remote.address import Address
from pii.detection.recall.remote.setup import (
    Setup,
    checked_key,
    configured,
    save_key,
    server_address,
    variable,
)
from pii.detection.recall.running.scripts import about_languages

__all__ = [
    "Address",
    "Model",
    "Setup",
    "about_languages",
    "backend_name",
    "catalog",
    "checked_key",
    "choose_examiner",
    "chosen_model",
    "configured",
    "export_model",
    "has_model",
    "import_model",
    "install",
    "keychain",
    "save_key",
    "server_address",
    "try_server",
    "use",
    "variable",
    "worth_installing",
]


def has_model() -> bool:
    """Tell whether a run in sterilize mode would find a model or a server to use."""
    try:
        choose_examiner()
    except NoModelError:
        return False
    return True


def try_server(setup: Setup, progress: Callable[[float], None]) -> tuple[str, bool]:
    """Send a made-up sentence to a server. Return its model, and whether that found the name."""
    # The HTTP client is slow to import, and nothing else here needs it.
    from pii.detection.recall.llm import LlmExaminer
    from pii.detection.recall.service import ServiceExaminer

    examiner = LlmExaminer(setup) if setup.remote is Remote.LLM else ServiceExaminer(setup)
    found_the_name = examiner.try_out(progress)
    return examiner.model, found_the_name
