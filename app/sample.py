"""The bundled sample, as a job."""

from pii.base.jobs import Mode
from pii.base.paths import RESOURCES, state_dir
from pii.front.models import has_model
from pii.front.runs import Request

FOLDER = RESOURCES / "sample"
NO_MODEL = "No model is installed, so the sample runs in flag mode."


def sample_request() -> Request:
    """In flag mode where there is no model."""
    mode = Mode.STERILIZE if has_model() else Mode.FLAG
    return Request(FOLDER, state_dir() / "sample-output", mode)
