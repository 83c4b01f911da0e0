"""Failures that a user can act on. Their messages are shown as they are, and hold no value."""


class HushmarkError(Exception):
    """A failure with a message for the user."""


class InputError(HushmarkError):
    """A path, manifest, policy, setting or argument cannot be used."""


class OutputError(HushmarkError):
    """The output cannot be written, or writing it would harm someone else's files."""


class StoreError(HushmarkError):
    """An encrypted store or its key cannot be used."""


class RecallError(HushmarkError):
    """Layer 2 did not examine the text, so the run stops closed."""


class NoModelError(RecallError):
    """No recall model is installed."""


class ItemError(HushmarkError):
    """One item is damaged, locked or past a limit. It gets the status `error`; the run goes on."""


class NoTextError(ItemError):
    """One item is empty or of no supported format. It gets the status `skipped`."""


class CancelledError(HushmarkError):
    """The user asked to stop."""

    def __init__(self, message: str = "stopped by the user") -> None:
        super().__init__(message)
