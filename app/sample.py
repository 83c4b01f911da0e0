"""The bundled sample, as a job."""

from pii.base.errors import NoModelError
from pii.base.paths import RESOURCES, state_dir
from pii.base.status import Mode
from pii.detection.recall.choose import choose_examiner
from pii.run.plan import Request

FOLDER = RESOURCES / "sample"
NO_MODEL = "No model is installed, so the sample runs in flag mode."


def sample_request() -> Request:
    """In flag mode where there is no model."""
    try:
        choose_examiner()
    except NoModelError:
        return Request(FOLDER, state_dir() / "sample-output", Mode.FLAG)
    return Request(FOLDER, state_dir() / "sample-output", Mode.STERILIZE)
