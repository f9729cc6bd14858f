"""Left to itself, Python's garbage collector may run in a worker and destroy Qt objects there."""

import gc

from PySide6.QtCore import QTimer

from mlstudio.controllers.studio import Studio

_FULL_EVERY = 20


class Collector(QTimer):
    """Collects in the window's thread: the young objects often, and all of them when nothing is moving."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, interval=1000)
        self._studio, self._ticks = studio, 0
        gc.freeze()
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        is_calm = not self._studio.playback.is_playing and self._studio.gesture is None
        if is_calm and self._ticks >= _FULL_EVERY:
            self._ticks = 0
        gc.collect(1 if self._ticks else 2)
