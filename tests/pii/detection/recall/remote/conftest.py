from tests.support.servers import llm, secrets_kept, service, sterilize  # noqa: F401
