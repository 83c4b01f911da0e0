"""The strips above the page: what a run had to say, and the standing warning of flag mode."""

from PySide6.QtWidgets import QWidget

from app import wording
from app.window.commands import Command, Commands
from app.window.kit.panels import Banner, column
from app.window.kit.theme import Tone

_GRAVITY = [Tone.GOOD, Tone.ACCENT, Tone.WARNING, Tone.DANGER]
_MOST = 4


class Notices(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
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
        gravest = max(self._said.values(), key=_GRAVITY.index)
        self.news.say("\n".join(list(self._said)[-_MOST:]), gravest)

    def clear(self) -> None:
        self._said.clear()
        self.news.say("")
