"""The strips above the page: what a run had to say, and the standing warning of flag mode."""

from PySide6.QtWidgets import QWidget

from app import wording
from app.window.commands import Command, Commands
from app.window.kit.panels import Banner, column
from app.window.kit.theme import Tone

_GRAVE = Tone.WARNING, Tone.DANGER
_GRAVITY = [Tone.GOOD, Tone.ACCENT, *_GRAVE]
_MOST = 4


class Notices(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._said: dict[str, Tone] = {}
        self.flag_mode = Banner()
        self.news = Banner(commands.tool(Command.SHOW_OUTPUT), commands.tool(Command.DISMISS))
        self.setLayout(column(self.flag_mode, self.news, spacing=0))
        commands.offer(self, Command.DISMISS, self.clear, lambda: self._said)

    def warn_of_flag_mode(self, is_flag: bool) -> None:
        self.flag_mode.say(wording.FLAG_MODE if is_flag else "", Tone.WARNING)

    def add(self, text: str, tone: Tone) -> None:
        if not text:
            self.clear()
            return
        self._said[text] = tone
        self._show()

    def drop_good_news(self) -> None:
        """After a decision, a run's counts are out of date. Its warnings are not."""
        self._said = {text: tone for text, tone in self._said.items() if tone in _GRAVE}
        self._show()

    def clear(self) -> None:
        self._said.clear()
        self._show()

    def _show(self) -> None:
        gravest = max(self._said.values(), key=_GRAVITY.index, default=Tone.ACCENT)
        self.news.say("\n".join(list(self._said)[-_MOST:]), gravest)
        self._commands.refresh()
