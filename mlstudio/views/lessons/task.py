"""One task: its prose, a way to answer, and what comes of the answer."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from mlstudio.lessons.figures import written
from mlstudio.lessons.judging import chosen
from mlstudio.lessons.progress import MAX_ATTEMPT, MAX_WRITTEN
from mlstudio.lessons.prose import as_plain
from mlstudio.lessons.sitting import Sitting
from mlstudio.lessons.task import Option, Task
from mlstudio.text import tr, tr_n
from mlstudio.views.lessons.prose import Prose, Typesetter
from mlstudio.views.widgets import button, label, row, side_by_side, with_role


class LessonIntents(QObject):
    open = Signal(object)  # A Path, or None to ask for one.
    go_to = Signal(int)
    advance = Signal()
    answer = Signal(str)  # A choice's key, a number as typed, or anything for a written answer.
    write = Signal(str)
    hint = Signal()
    give_up = Signal()
    reset = Signal()
    start_again = Signal()
    hand_in = Signal()
    change_student = Signal()
    time = Signal(str)
    list_lessons = Signal()
    close = Signal()


def stack(holder: QWidget, *parts: QWidget, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    column = QVBoxLayout(holder)
    column.setContentsMargins(margin, margin, margin, margin)
    column.setSpacing(spacing)
    for part in parts:
        column.addWidget(part)
    return column


class Remark(QFrame):
    """A hint, feedback or an explanation, behind a coloured rule."""

    def __init__(self, typesetter: Typesetter) -> None:
        super().__init__()
        self.headline, self.prose = label(wrap=True), Prose(typesetter)
        stack(self, self.headline, self.prose, spacing=3).setContentsMargins(9, 5, 3, 6)
        self.hide()

    def say(self, headline: str, text: str = "", role: str = "title") -> None:
        with_role(self, f"remark-{role}").setVisible(bool(headline))
        with_role(self.headline, role).setText(headline)
        self.prose.show_text(text)


class OptionCard(QFrame):
    def __init__(self, option: Option, typesetter: Typesetter) -> None:
        super().__init__()
        self.option, self.radio, prose = option, QRadioButton(), Prose(typesetter)
        self.radio.setAccessibleName(as_plain(option.text))
        self.mark = label()
        self.mark.setFixedWidth(20)
        self.radio.setFixedWidth(20)
        self.setLayout(line := row(self.radio, self.mark, prose, spacing=2))
        line.setContentsMargins(7, 5, 4, 5)
        line.setStretchFactor(prose, 1)
        prose.show_text(option.text)

    def draw(self, is_tried: bool) -> None:
        is_right = self.option.is_right
        outcome = "option-right" if is_right else "option-wrong"
        with_role(self, outcome if is_tried else "option")
        with_role(self.mark, "good" if is_right else "bad").setText("✓" if is_right else "✗")
        self.mark.setVisible(is_tried)
        self.radio.setVisible(not is_tried)
        self.radio.setEnabled(not is_tried)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.radio.isEnabled():
            self.radio.setFocus()
            self.radio.click()


class TaskView(QWidget):
    """Built afresh for each task. Each kind of task adds its own controls to `answers`."""

    def __init__(self, task: Task, intents: LessonIntents, typesetter: Typesetter) -> None:
        super().__init__()
        self.task, self.intents, self.typesetter = task, intents, typesetter
        self.text, self.ask, holder = Prose(typesetter), Prose(typesetter, is_bold=True), QWidget()
        self.answers, self.hints = stack(holder, spacing=5), [Remark(typesetter) for _ in task.hints]
        self.feedback, self.explanation = Remark(typesetter), Remark(typesetter)
        self.timings = [
            button(
                tr("Run the timing experiment"), partial(intents.time.emit, name.removeprefix("timing ")), role="fix"
            )
            for name in task.opens
            if name.startswith("timing ")
        ]
        parts = (self.text, self.ask, holder, *self.hints, self.feedback, self.explanation, *self.timings)
        column = stack(self, label(task.heading, "lesson-title", wrap=True), *parts)
        column.setContentsMargins(0, 0, 4, 4)
        column.addStretch(1)
        self.build()

    def build(self) -> None:
        """A page to read has no controls."""

    @property
    def control(self) -> QWidget | None:
        """Where the answer is entered."""
        return self.focusProxy()

    @property
    def unchecked(self) -> str:
        """What has been typed, and is not yet kept with the progress."""
        return ""

    def put_back(self, unchecked: str) -> None:
        """Most tasks have no such text."""

    def enter(self) -> None:
        """Enter was pressed in one of its controls."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A right answer moves the focus to Next, which the same Enter must not go on to press.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enter()
        else:
            super().keyPressEvent(event)

    def draw_answer(self, sitting: Sitting) -> str:
        """Returns the headline for the explanation."""
        return tr("Why")

    def draw(self, sitting: Sitting) -> None:
        task, record, is_finished = self.task, sitting.record, sitting.is_finished
        self.text.show_text(task.text)
        self.ask.show_text(task.ask)
        for place, (remark, hint) in enumerate(zip(self.hints, task.hints, strict=True)):
            is_given = place < record.hints and not is_finished
            remark.say(tr("Hint {number}", number=place + 1) if is_given else "", hint, "caution")
        for each in self.timings:
            each.setVisible(not sitting.is_veiled)
        headline = self.draw_answer(sitting)
        text = task.explain
        if record.attempts and (option := chosen(task, record.attempts[-1])) and option.is_right:
            text = f"{option.feedback}\n\n{text}".strip()
        is_shown = bool(text) if task.kind == "read" else is_finished
        role = "good" if task.is_marked and not record.was_shown else "title"
        self.explanation.say(headline if is_shown else "", text, role)

    @property
    def newest(self) -> QWidget | None:
        """What the student should see after acting."""
        return next((r for r in (self.explanation, self.feedback, *self.hints[::-1]) if not r.isHidden()), None)


class ChoiceView(TaskView):
    def build(self) -> None:
        self.cards, self._group = [OptionCard(each, self.typesetter) for each in self.task.options], QButtonGroup(self)
        self.submit = button("", self._submit, role="main")
        for card in self.cards:
            self.answers.addWidget(card)
            self._group.addButton(card.radio)
        self.answers.addLayout(row(None, self.submit))
        self.submit.setEnabled(False)
        self._group.buttonToggled.connect(lambda: self.submit.setEnabled(True))

    @property
    def control(self) -> QWidget | None:
        untried = [card.radio for card in self.cards if card.radio.isEnabled()]
        return max(untried, key=QRadioButton.isChecked, default=None)

    def enter(self) -> None:
        """Picks a choice, and commits to one that is picked already."""
        if isinstance(radio := self.focusWidget(), QRadioButton):
            pressed = self.submit if radio.isChecked() else radio
            pressed.click()

    def draw_answer(self, sitting: Sitting) -> str:
        attempts = sitting.record.attempts
        for card in self.cards:
            is_tried = card.option.key in attempts
            card.draw(is_tried)
            # Once it is over, the choices that were never tried only take room from the explanation.
            card.setVisible(is_tried or not sitting.is_finished)
        self.submit.setText(tr("Commit and run") if sitting.is_veiled else tr("Check"))
        self.submit.setVisible(not sitting.is_finished)
        self.submit.setEnabled(any(card.radio.isChecked() and card.radio.isEnabled() for card in self.cards))
        last = chosen(self.task, attempts[-1]) if attempts else None
        if last and not last.is_right:
            self.feedback.say(tr("Not that one"), last.feedback, "bad")
        else:
            self.feedback.say("")
        return tr("Right") if len(attempts) == 1 else tr("That is it")

    def _submit(self) -> None:
        self.intents.answer.emit(next(card.option.key for card in self.cards if card.radio.isChecked()))


class NumberView(TaskView):
    def build(self) -> None:
        assert self.task.number
        size = self.task.number.value.size
        self.entry = QLineEdit(maxLength=MAX_ATTEMPT)
        self.entry.setAccessibleName(tr("Your answer"))
        if size == 1:
            self.entry.setPlaceholderText(tr("A number, fraction or formula"))
        else:
            self.entry.setPlaceholderText(tr_n("{n} number, spaces between", "{n} numbers, spaces between", size))
        self.submit = button(tr("Check"), lambda: self.intents.answer.emit(self.entry.text()), role="main")
        self.entry.returnPressed.connect(self.submit.click)
        self.setFocusProxy(self.entry)
        tolerance = self.task.number.tolerance
        self.answers.addWidget(side_by_side(self.entry, self.submit))
        precision = tr("To within {tolerance}.", tolerance=tolerance) if tolerance.size else tr("Exactly.")
        self.answers.addWidget(label(precision, "note"))

    @property
    def unchecked(self) -> str:
        return self.entry.text() if self.entry.isModified() else ""

    def put_back(self, unchecked: str) -> None:
        self.entry.setText(unchecked)
        self.entry.setModified(True)

    def draw_answer(self, sitting: Sitting) -> str:
        assert self.task.number
        record = sitting.record
        if record.attempts and not self.entry.isModified():
            self.entry.setText(record.attempts[-1])
        self.entry.setReadOnly(sitting.is_finished)
        self.submit.setVisible(not sitting.is_finished)
        is_wrong = sitting.feedback and not sitting.is_finished
        self.feedback.say(tr("Not yet") if is_wrong else "", sitting.feedback, "bad")
        answer = written(self.task.number.value)
        if record.was_shown:
            return tr("The answer is {answer}", answer=answer)
        return tr("Right: {answer}", answer=answer)


class GoalView(TaskView):
    def build(self) -> None:
        self.lines = [label(wrap=True) for _ in self.task.goal]
        box = with_role(QFrame(), "option")
        stack(box, *self.lines, spacing=3, margin=7)
        self.answers.addWidget(box)

    def draw_answer(self, sitting: Sitting) -> str:
        goal = sitting.goal
        if goal is None and not self.lines[0].text():
            self.lines[0].setText(tr("Running…"))
        for line, outcome in zip(self.lines, goal.outcomes if goal else (), strict=False):
            with_role(line, "good" if outcome.is_met else "")
            if outcome.is_met:
                line.setText(f"✓  {outcome.wanted}")
            else:
                line.setText(tr("○  {wanted}  (now {now})", wanted=outcome.wanted, now=outcome.now))
        if goal and goal.obstacle:
            for line in self.lines:
                with_role(line, "").setText(goal.obstacle if line is self.lines[0] else "")
        return tr("One way is now in the studio") if sitting.record.was_shown else tr("Goal reached")


class WrittenView(TaskView):
    def build(self) -> None:
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName(tr("Your answer"))
        self.editor.setPlaceholderText(tr("A sentence or two, in your own words"))
        self.editor.setFixedHeight(110)
        self.setFocusProxy(self.editor)
        self.editor.textChanged.connect(self._typed)
        self.submit = button(tr("Done"), lambda: self.intents.answer.emit(""), role="main")
        self.limit = label(tr("Only the first {most:,} characters are kept.", most=MAX_WRITTEN), "bad", wrap=True)
        self.answers.addWidget(self.editor)
        self.answers.addWidget(self.limit)
        self.answers.addLayout(row(None, self.submit))
        self.limit.hide()

    def draw_answer(self, sitting: Sitting) -> str:
        if self.editor.toPlainText()[:MAX_WRITTEN] != sitting.record.written:
            self.editor.blockSignals(True)
            self.editor.setPlainText(sitting.record.written)
            self.editor.blockSignals(False)
        self.submit.setVisible(not sitting.is_finished)
        self.submit.setEnabled(bool(sitting.record.written.strip()))
        return tr("Compare yours with this") if self.task.explain else tr("Kept for your hand-in")

    def _typed(self) -> None:
        text = self.editor.toPlainText()
        self.limit.setVisible(len(text) > MAX_WRITTEN)
        self.intents.write.emit(text[:MAX_WRITTEN])


VIEWS = {"read": TaskView, "choice": ChoiceView, "number": NumberView, "goal": GoalView, "written": WrittenView}
