from tests.support.servers import llm, sterilize  # noqa: F401
