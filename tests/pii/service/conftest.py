from tests.support.servers import sterilize  # noqa: F401
