"""Makes the README's screenshot and animation from the real window. Needs ImageMagick.

QT_QPA_PLATFORM=offscreen .venv/bin/python packaging/readme_pictures.py
"""

import os
import subprocess
import tempfile
from pathlib import Path

from mlstudio.app import Session, application

PICTURES = Path(__file__).parent.parent / ".github" / "pictures"
# An example, changes to it, and the steps to show.
SCENES = [
    ("years", {"scaling": "minmax", "alpha": 1.3}, [*range(14), 16, 19, 23, 28, 35, 50]),
    ("years", {"scaling": "minmax", "alpha": 1.62}, range(12)),
    ("ring", {}, [1, 2, 3, 4, 6, 9, 14, 25, 50, 120, 400, 2000]),
]


def show(session: Session, key: str, changes: dict[str, object], step: int) -> None:
    session.intents.open_example.emit(key)
    if changes:
        session.intents.change.emit(changes)
    session.settle()
    session.intents.seek.emit(step)
    session.settle()


with tempfile.TemporaryDirectory() as folder:
    os.environ["MLSTUDIO_HOME"] = folder
    app, session = application(), Session()
    session.window.resize(1280, 680)
    session.window.show()
    command = ["convert"]
    for key, changes, steps in SCENES:
        for step in steps:
            show(session, key, changes, step)
            session.window.grab().save(frame := f"{folder}/{len(command)}.png")
            command += ["-delay", "160" if step == steps[-1] else "22", frame]
    subprocess.run([*command, "+dither", "-colors", "128", "-layers", "optimize", PICTURES / "descent.gif"], check=True)

    session.window.resize(1366, 740)
    session.intents.open_page.emit("working")
    show(session, "three-points", {"scaling": "none", "alpha": 0.1}, 1)
    session.window.grab().save(str(PICTURES / "working.png"))
    session.close()
