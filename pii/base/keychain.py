"""Secrets in the OS keyring. It is imported on first use, since that takes a while."""

from pii.base.errors import StoreError
from pii.base.paths import APP_NAME


class NoKeychainError(StoreError):
    def __init__(self) -> None:
        super().__init__("This machine has no keyring to keep the key in.")


def read_secret(name: str) -> str | None:
    """None if it is not there, or if the machine has no keyring."""
    import keyring

    try:
        return keyring.get_password(APP_NAME, name)
    except keyring.errors.NoKeyringError:
        return None
    except Exception as error:  # each platform's backend lets errors of its own through
        raise _unusable(error) from None


def write_secret(name: str, secret: str) -> None:
    import keyring

    try:
        keyring.set_password(APP_NAME, name, secret)
    except keyring.errors.NoKeyringError:
        raise NoKeychainError from None
    except Exception as error:
        raise _unusable(error) from None
    # The null backend takes a secret without a word, and drops it.
    if read_secret(name) != secret:
        raise NoKeychainError


def delete_secret(name: str) -> None:
    import keyring

    if read_secret(name) is not None:
        keyring.delete_password(APP_NAME, name)


def _unusable(error: Exception) -> StoreError:
    cause = type(error).__name__
    return StoreError(f"The keyring is locked or does not answer ({cause}). Unlock it and retry.")
