from tests.support.servers import service, sterilize  # noqa: F401
