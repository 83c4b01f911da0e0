"""The address, model and key of one kind of server."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QWidget

from app.window.kit.background import in_background
from app.window.kit.labels import Label
from app.window.kit.panels import row
from pii.base.errors import InputError
from pii.base.settings import Remote, load_settings
from pii.front.models import (
    Address,
    Setup,
    checked_key,
    configured,
    keychain,
    save_key,
    server_address,
    variable,
)

_EXAMPLES = {Remote.SERVICE: "http://127.0.0.1:8091", Remote.LLM: "http://127.0.0.1:8080"}
_NO_KEY = {Remote.SERVICE: "Required. It is kept in the keyring", Remote.LLM: "If it needs one"}


class ServerForm(QWidget):
    """A field that the environment overrides cannot be edited, and says so."""

    edited = Signal()

    def __init__(self, remote: Remote) -> None:
        super().__init__()
        self.remote = remote
        settings = load_settings()
        saved = settings.service_address if remote is Remote.SERVICE else settings.llm_url
        self.address = self._field("Address", saved, _EXAMPLES[remote], remote.address_variable)
        self.key = self._field("Key", "", _NO_KEY[remote], remote.key_variable)
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.remove_key = QPushButton("Remove")
        self.remove_key.setAccessibleName("Remove the key from the keyring")
        self.remove_key.setAutoDefault(False)
        self.remove_key.setEnabled(False)
        self.remove_key.clicked.connect(self._remove_key)
        self.model: QLineEdit | None = None
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(Label("Address"), self.address)
        if remote is Remote.LLM:
            hint = "If the server has more than one"
            self.model = self._field("Model", settings.llm_model, hint, "LLM_MODEL")
            form.addRow(Label("Model"), self.model)
        form.addRow(Label("Key"), row(self.key, self.remove_key))

    def look_for_key(self) -> None:
        # A keyring can take its time, or ask for a password. If it fails, saving says why.
        in_background(
            self,
            lambda: keychain.read_secret(self.remote) is not None,
            self._show_key,
            lambda error: None,
        )

    def setup(self) -> Setup:
        """What a run would use, were the form saved now."""
        address = self._typed_address() or configured(self.remote).address
        model = variable("LLM_MODEL") or self.model.text().strip() if self.model else ""
        key = checked_key(self.key.text()) if self.key.text() else None
        return Setup(self.remote, address, model, key)

    def changes(self) -> dict[str, str]:
        """The settings that the form stands for."""
        changes = {}
        if address := self._typed_address():
            changes["service_address" if self.remote is Remote.SERVICE else "llm_url"] = str(
                address
            )
        if self.model and self.model.isEnabled():
            changes["llm_model"] = self.model.text().strip()
        return changes

    def save_key(self) -> None:
        if self.key.text():
            save_key(self.remote, self.key.text())
            self.key.clear()
            self._show_key(True)

    def _typed_address(self) -> Address | None:
        if not self.address.isEnabled():
            return None
        if not self.address.text().strip():
            raise InputError(f"Enter the address of the {self.remote.noun}.")
        address = server_address(self.remote, self.address.text(), "That")
        if address.login or address.query:
            raise InputError(
                "Enter the address without a password or a query, since the settings are a plain "
                "file. A key has its own field."
            )
        return address

    def _field(self, name: str, text: str, hint: str, overridden_by: str) -> QLineEdit:
        is_overridden = bool(variable(overridden_by))
        field = QLineEdit("" if is_overridden else text)
        field.setAccessibleName(f"{name} of the {self.remote.noun}")
        field.setPlaceholderText(f"Set by {overridden_by}" if is_overridden else hint)
        field.setEnabled(not is_overridden)
        field.textEdited.connect(self.edited)
        return field

    def _remove_key(self) -> None:
        in_background(
            self, lambda: keychain.delete_secret(self.remote), lambda _: self._show_key(False)
        )

    def _show_key(self, is_kept: bool) -> None:
        self.remove_key.setEnabled(is_kept)
        if self.key.isEnabled():
            kept = "In the keyring. Type another to replace it"
            self.key.setPlaceholderText(kept if is_kept else _NO_KEY[self.remote])
