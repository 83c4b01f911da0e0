from tests.support.window import arrive, themed, user

__all__ = ["arrive", "themed", "user"]
