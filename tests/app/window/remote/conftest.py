from tests.support.servers import llm, secrets_kept, service  # noqa: F401
from tests.support.window import themed  # noqa: F401
