"""Edits one phone's video settings."""

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from console_app.config.settings import Video
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.look.text import Label
from console_app.ui.state.preferences import Preferences
from tapdeck_agents.language import tr


class VideoDialog(Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences, serial: str, name: str) -> None:
        super().__init__(parent, tr("Video settings"))
        self._preferences = preferences
        self._serial = serial
        video = preferences.settings.video(serial)
        self.longest = QSpinBox(maximum=8192, singleStep=160, suffix=tr(" px"))
        self.longest.setSpecialValueText(tr("The screen's own size"))
        self.rate = QSpinBox(minimum=1, maximum=120, suffix=tr(" frames a second"))
        self.megabits = QDoubleSpinBox(minimum=0.1, maximum=100, decimals=1, suffix=" Mbit/s")
        self.longest.setValue(video.max_size)
        self.rate.setValue(video.max_fps)
        self.megabits.setValue(video.megabits)
        advice = tr("Lower these on a slow link. The model and the log get the same picture as the mirror.")
        fields = form(
            (tr("Longest side"), self.longest),
            (tr("At most", "frame rate"), self.rate),
            (tr("Bit rate"), self.megabits),
        )
        self.fill(Label(name, size=15, bold=True), Label(advice, "neutral", wrap=True), fields)
        self.setMinimumWidth(420)

    def save(self) -> None:
        video = Video(
            max_size=self.longest.value(), max_fps=self.rate.value(), megabits=self.megabits.value()
        )
        self._preferences.save(phones=self._preferences.settings.phones | {self._serial: video})
