"""Opening the window."""

import signal
import sys
from types import TracebackType

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from app.faults import log_fault
from app.window.kit.background import finish_tasks
from app.window.kit.dialogs import Message, show_error
from app.window.kit.interpreter import shared_with_threads
from app.window.kit.theme import Theme, apply_theme
from app.window.main_window import MainWindow
from pii.base.paths import APP_NAME, RESOURCES
from pii.base.settings import load_settings


def launch(path: str | None, sample: bool) -> int:
    application = QApplication([APP_NAME])
    application.setApplicationName("Hushmark")
    application.setDesktopFileName(APP_NAME)
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "hushmark.svg")))
    apply_theme(load_settings().theme)
    application.styleHints().colorSchemeChanged.connect(_follow_the_system)
    # Python would see Ctrl+C only at the next event. The stores are safe against a sudden end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.excepthook = report_fault
    window = MainWindow()
    window.show()
    with shared_with_threads():
        if sample:
            window.runs.run_sample()
        elif path:
            window.stage.open_path(path)
        code = application.exec()
        finish_tasks()
    return code


def report_fault(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """An error that recurs with every repaint gets one dialog, not a heap of them."""
    if isinstance(QApplication.activeModalWidget(), Message):
        log_fault(error)
    else:
        show_error(QApplication.activeWindow(), error)


def _follow_the_system() -> None:
    if load_settings().theme == Theme.SYSTEM:
        apply_theme(Theme.SYSTEM)
