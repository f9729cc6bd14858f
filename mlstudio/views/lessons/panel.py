"""The panel at the right of the studio: the list of lessons, or the task in hand."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from string import Template

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QPushButton, QScrollArea, QWidget

from mlstudio.lessons.catalogue import Listed
from mlstudio.lessons.sitting import Sitting
from mlstudio.shipped import RESOURCES
from mlstudio.text import tr
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.lessons.lesson_list import GlossaryPage, LessonList
from mlstudio.views.lessons.prose import Typesetter
from mlstudio.views.lessons.task import VIEWS, LessonIntents, TaskView, stack
from mlstudio.views.widgets import Caption, Tool, Watch, as_html, button, label, row, side_by_side, with_role

WIDTH = 330
_DOTS_A_ROW = 10


class LessonPanel(QFrame):
    def __init__(self, intents: LessonIntents, studio_intents: Intents) -> None:
        super().__init__()
        with_role(self, "card")
        self.setAccessibleName(tr("Lesson"))
        self._intents, self._typesetter = intents, Typesetter(studio_intents, self)
        self._theme, self._lesson, self._task, self._answer = Watch(), Watch(), Watch(), Watch()
        self.view: TaskView | None = None
        self.dots: list[Tool] = []
        self.listed: list[QPushButton] = []

        self.title = Caption(12, "faint", bold=True)
        self.back = Tool(tr("All lessons"), intents.list_lessons.emit, text="←")
        self.back.setAccessibleName(tr("All lessons"))
        self.more = Tool(tr("Hand in, or start again"), lambda: None, "down")
        self.more.setMenu(menu := QMenu(self.more))
        self.more.setPopupMode(Tool.ToolButtonPopupMode.InstantPopup)
        menu.addAction(tr("Hand in…"), intents.hand_in.emit)
        menu.addAction(tr("Start this lesson again…"), intents.start_again.emit)
        self.closer = Tool(tr("Close, and go back to your own work"), intents.close.emit, "close")
        heading = QWidget()
        heading.setLayout(row(self.back, self.title, self.more, self.closer, spacing=0))
        self._dots = QWidget()
        self._grid = QGridLayout(self._dots)
        self._grid.setContentsMargins(0, 0, 4, 0)
        self._grid.setSpacing(3)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setAccessibleName(tr("The task"))
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self.reset = button(
            tr("Reset"), intents.reset.emit, tr("Put the studio back as this task began. Your mark does not change.")
        )
        self.hint = button(tr("Hint"), intents.hint.emit)
        self.give_up = button(tr("Show me"), intents.give_up.emit, tr("See the answer, and give up this task's mark"))
        self.next = button(tr("Next"), intents.advance.emit)
        self._footer = side_by_side(self.reset, self.hint, self.give_up, None, self.next)
        self.opener = button(tr("Open a lesson file…"), lambda: intents.open.emit(None))
        self.glossary = button(tr("Glossary"), self._show_glossary)
        self._list_footer = side_by_side(self.opener, None, self.glossary)
        self.mark, self.student = label(role="note", wrap=True), Caption(12, "faint")
        self.waiting = label(role="note", wrap=True)
        self.other_student = Tool(
            tr("Work under another name"), intents.change_student.emit, text=tr("Not you?"), role="more"
        )
        who = side_by_side(self.student, self.other_student)
        column = stack(
            self,
            heading,
            self._dots,
            self.scroller,
            self.waiting,
            self.mark,
            self._footer,
            self._list_footer,
            who,
            spacing=6,
        )
        column.setContentsMargins(12, 5, 8, 8)
        self._reveal = QTimer(self, singleShot=True, interval=30)  # Once the layout has made room.
        self._reveal.timeout.connect(self._scroll_to_newest)

    def follow_theme(self) -> bool:
        """Whether it has changed."""
        colours = theme.current()
        if not self._theme.changed(colours):
            return False
        washes = {
            f"{name}_wash": theme.mix(colours.paper, getattr(colours, name), 0.1).name()
            for name in ("accent", "optimum", "error", "caution")
        }
        style = Template((RESOURCES / "lesson.qss").read_text("utf-8"))
        self.setStyleSheet(style.substitute(vars(colours) | washes, title_size=theme.font(17).pixelSize()))
        self.setFixedWidth(round(WIDTH * colours.scale))
        return True

    def show_list(self, lessons: Sequence[Listed], student: str) -> None:
        self._arrange(student, is_list=True)
        self.title.setText(tr("LESSONS"))
        self._task.forget()
        page = LessonList(lessons, self._intents.open.emit)
        self.view, self.listed = None, page.entries
        self._turn_to(page)
        page.first_unfinished.setFocus()
        QTimer.singleShot(30, page, partial(self.scroller.ensureWidgetVisible, page.first_unfinished))

    def _show_glossary(self) -> None:
        self.title.setText(tr("GLOSSARY"))
        self.back.show()
        self._list_footer.hide()
        self._turn_to(page := GlossaryPage())
        page.search.setFocus()

    def draw(self, sitting: Sitting) -> None:
        task, record, finished = sitting.task, sitting.record, sitting.ticked
        self._arrange(sitting.student, is_list=False)
        self.mark.setText(sitting.mark)
        self.mark.setVisible(bool(sitting.mark))
        self.waiting.setText(waiting := sitting.waiting)
        self.waiting.setVisible(bool(waiting))
        self.title.setText(sitting.lesson.heading)
        self._draw_dots(sitting, finished)
        coming = sitting.lesson.tasks[sitting.place : sitting.place + 2]
        self._typesetter.prepare((text for each in coming for text in each.passages), self.devicePixelRatioF())
        is_new = self._task.changed(task)
        if is_new or self.view is None:
            self.view = VIEWS[task.kind](task, self._intents, self._typesetter)
            self._turn_to(self.view)
        had_focus = self.view.isAncestorOf(self.window().focusWidget() or self)
        self.view.draw(sitting)

        is_open, has_hint = not sitting.is_finished, record.hints < len(task.hints)
        self.hint.setVisible(is_open and has_hint)
        self.hint.setText(tr("Another hint") if record.hints else tr("Hint"))
        self.give_up.setVisible(is_open and not has_hint and task.kind in ("number", "goal"))
        is_last, is_due = sitting.place == len(finished) - 1, task.kind == "read" or not is_open
        if is_last:
            self.next.setText(tr("Hand in…"))
        else:
            self.next.setText(tr("Next") if is_due else tr("Skip"))
        with_role(self.next, "main" if is_due else "")

        has_news = self._answer.changed(record.attempts, record.hints, sitting.feedback, sitting.is_finished)
        if has_news and not is_new:
            self._reveal.start()
        # A goal is worked on in the studio, so news of it must not take the keyboard from there.
        if is_new or (has_news and (had_focus or task.kind != "goal")):
            self.take_focus()

    def take_focus(self) -> None:
        """The keyboard goes to whatever is to be done next."""
        if self.view:
            is_due = self.next.property("role") == "main"
            control = self.next if is_due else self.view.control or self.scroller
            control.setFocus()

    def start_afresh(self) -> None:
        """The next draw builds the task's controls anew."""
        self._task.forget()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._theme.forget()
        return super().event(event)

    def _arrange(self, student: str, is_list: bool) -> None:
        self.follow_theme()
        self.student.setText(tr("Working as {student}", student=student))
        if is_list:
            self.mark.hide()
            self.waiting.hide()
        for part in (self.back, self.more, self._dots, self._footer):
            part.setVisible(not is_list)
        self._list_footer.setVisible(is_list)

    def _turn_to(self, page: QWidget) -> None:
        # A click on the old page may be what brought us here, so it has to outlive that.
        if old := self.scroller.takeWidget():
            old.deleteLater()
        self.scroller.setWidget(with_role(page, "page"))
        controls = [each for each in page.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for first, second in pairwise([self.closer, *self.dots, self.scroller, *controls]):
            self.setTabOrder(first, second)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(True)  # Enter presses it, as well as Space.

    def _draw_dots(self, sitting: Sitting, finished: list[bool]) -> None:
        tasks = sitting.lesson.tasks
        if self._lesson.changed(sitting.lesson):
            for dot in self.dots:
                dot.hide()
                dot.deleteLater()
            self.dots = [Tool("", partial(self._intents.go_to.emit, place)) for place in range(len(tasks))]
            for place, dot in enumerate(self.dots):
                dot.setCheckable(True)
                dot.setSizePolicy(self.title.sizePolicy())
                self._grid.addWidget(dot, *divmod(place, _DOTS_A_ROW))
        for place, (dot, task, is_done) in enumerate(zip(self.dots, tasks, finished, strict=True)):
            is_ticked = is_done and not sitting.record_of(task).was_shown
            with_role(dot, "dot-done" if is_ticked else "dot").setText("✓" if is_ticked else str(place + 1))
            dot.setChecked(place == sitting.place)
            if is_done:
                dot.setAccessibleName(tr("Task {number}, finished: {title}", number=place + 1, title=task.heading))
            else:
                dot.setAccessibleName(tr("Task {number}: {title}", number=place + 1, title=task.heading))
            dot.setToolTip(as_html(f"{place + 1}. {task.heading}"))

    def _scroll_to_newest(self) -> None:
        """All of it if it fits, and otherwise its beginning."""
        if self.view and (newest := self.view.newest):
            bar = self.scroller.verticalScrollBar()
            bar.setValue(min(newest.y() - 4, bar.maximum()))
