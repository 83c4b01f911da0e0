"""The tool bar, with the settings of the next run."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QToolBar, QWidget

from app.window.commands import Command, Commands
from app.window.kit.labels import tooltip
from pii.base.jobs import Mode

_MODES = (Mode.STERILIZE, Mode.FLAG)


class ToolBar(QToolBar):
    chosen = Signal()  # the user changed the mode or verify

    def __init__(self, commands: Commands) -> None:
        super().__init__("Tools")
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._mode, self._verify = QComboBox(), QCheckBox("Verify")
        self._mode.setAccessibleName("Mode")
        self._mode.setToolTip(tooltip("Sterilize: rules and a model. Flag: rules alone."))
        self._mode.addItems([mode.capitalize() for mode in _MODES])
        self._mode.activated.connect(self._choose)
        self._verify.setToolTip(tooltip("A model reads the result again. It takes longer."))
        self._verify.clicked.connect(self._choose)
        for control in (self._mode, self._verify):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        tool = commands.tool
        for part in (
            *(tool(Command.OPEN_FOLDER, "Open"), tool(Command.RUN, "Run")),
            *(tool(Command.STOP, "Stop"), None, self._mode, self._verify),
            *(tool(Command.POLICY, "Policy…"), None, tool(Command.UNDO), tool(Command.REDO), gap),
            *(tool(Command.SEARCH, "Search…"), tool(Command.DRAW_SAMPLE, "Sample…")),
            *(tool(Command.RELEASE, "Release…"), None, tool(Command.SETTINGS)),
        ):
            self.addWidget(part) if part else self.addSeparator()
        commands.offer(self, Command.SWITCH_MODE, self._switch_mode, self._mode.isEnabled)
        commands.offer(self, Command.SWITCH_VERIFY, self._verify.click, self._verify.isEnabled)

    @property
    def mode(self) -> Mode:
        return _MODES[self._mode.currentIndex()]

    @property
    def verify(self) -> bool:
        return self._verify.isChecked()

    def show_choice(self, mode: Mode, verify: bool) -> None:
        self._mode.setCurrentIndex(_MODES.index(mode))
        self._verify.setChecked(verify)
        self.allow_choice(self._mode.isEnabled())

    def allow_choice(self, allowed: bool) -> None:
        self._mode.setEnabled(allowed)
        self._verify.setEnabled(allowed and self.mode is Mode.STERILIZE)

    def _switch_mode(self) -> None:
        self._mode.setCurrentIndex(1 - self._mode.currentIndex())
        self._choose()

    def _choose(self) -> None:
        self.show_choice(self.mode, self.verify and self.mode is Mode.STERILIZE)
        self.chosen.emit()
