"""All that a view can ask for. Views emit these and know nothing of who answers."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from mlstudio.data.edit import Edit
from mlstudio.data.table import Table


@dataclass(frozen=True)
class EditRequest:
    """`make` is given the table as it stands when the request's turn comes. It may run in a worker."""

    make: Callable[[Table], Edit | None]
    end: Callable[[], object] = lambda: None  # Called afterwards, whether it was made, refused or cancelled.
    new_cells: int = 0  # About how many it brings, where that may be far more than the table has.
    is_quick: bool = False  # On a table of any size.


class Intents(QObject):
    # Undoable changes. Those between drag_started and drag_ended are undone as one.
    change = Signal(object)  # A dict of Settings fields.
    start_at = Signal(object)  # A θ, or centres.
    edit = Signal(object)  # An EditRequest.
    add_points = Signal(object)  # Lists of values, by column name.
    move_point = Signal(int, object)  # A row of the table, and values by column name.
    delete_rows = Signal(object)
    use_column = Signal(str, str)  # Its name, and "feature", "target" or "unused".
    set_noise = Signal(float)  # Of a made-up example, as a multiple of the usual.
    new_sample = Signal()
    toggle_held_out = Signal(object)
    choose_model = Signal(str)
    nudge_alpha = Signal(int)  # Up or down one notch.
    apply_fix = Signal(object)
    solve_exactly = Signal()
    keep_run = Signal()
    race = Signal(str)
    forget_runs = Signal(object)  # Kept runs.
    restore_run = Signal(object)
    drag_started = Signal()
    drag_ended = Signal()
    undo = Signal()
    redo = Signal()

    # Playback
    toggle_play = Signal()
    step_by = Signal(int)
    seek = Signal(int)
    seek_end = Signal()
    set_speed = Signal(int)
    turn_slide = Signal(int)  # Forward or back by one.
    start_presenting = Signal()
    stop_presenting = Signal()

    # Looking
    show = Signal(object)  # A dict of Display fields.
    look_at = Signal(str, object)  # A plot's name, and the Box that it now shows, or None when it is hidden.
    show_own_path = Signal(object)  # An OwnPath, or None.
    select_rows = Signal(object)
    hover_row = Signal(object)  # A row of the table, or None.
    hover_unit = Signal(object)  # A network's layer and unit, or None.
    sweep = Signal(str)  # A setting's name; empty to close the sweep.
    refresh = Signal()
    open_page = Signal(str)  # A page of the drawer, by name.
    open_timing = Signal(str)  # "loop" or "features".
    compute = Signal(str, object, object)  # A key, a job for a worker, and what receives its result.
    tell = Signal(str)  # A passing message for the user.

    # Files
    open_example = Signal(str)
    open_file = Signal(object)  # A Path, or None to ask for one.
    new_table = Signal()
    reread = Signal()
    export_plot = Signal(object)
    cancel_task = Signal()
