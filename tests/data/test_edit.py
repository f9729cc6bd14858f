import random

import numpy as np
import pytest

from mlstudio.data import edit
from mlstudio.data.cells import parse_column
from mlstudio.data.table import Table
from mlstudio.errors import InputError


def make(**columns):
    return Table(tuple(parse_column(name, cells.split("|")) for name, cells in columns.items()))


def shown(table):
    return [[edit.cell_text(column, row) for column in table.columns] for row in range(table.rows)]


def typed(*cells):
    table = edit.blank_table()
    for row, cell in enumerate(cells):
        table = edit.set_cells(table, row, 0, [[cell]])
    return table.columns[0]


def test_a_block_grows_the_table_and_leaves_the_old_one_alone():
    old = make(x="1|2", y="3|4")
    new = edit.set_cells(old, 1, 1, [["5", "a"], ["6"]])
    assert shown(new) == [["1", "3", ""], ["2", "5", "a"], ["", "6", ""]]
    assert new.names == ("x", "y", "column 3")
    assert shown(old) == [["1", "3"], ["2", "4"]]
    assert edit.set_cells(old, 0, 1, [["9"]]).columns[0] is old.columns[0]


@pytest.mark.parametrize(
    ("cells", "kind", "usable"),
    [
        (["yes", "no"], "text", [True, True]),
        (["2020-01-31", "2020-02-30", "2021-03-04"], "date", [True, False, True]),
        (["1", "2o", "3"], "number", [True, False, True]),
        (["1o", "2", "3"], "number", [False, True, True]),
        (["a", "b", "3"], "text", [True, True, True]),
        (["7", "1,234", ""], "number", [True, False, False]),
    ],
)
def test_kind_follows_what_is_typed(cells, kind, usable):
    column = typed(*cells)
    assert (column.kind, column.usable.tolist()) == (kind, usable)
    assert [edit.cell_text(column, row) for row in range(len(cells))] == cells


def test_a_pasted_block_settles_its_own_decimal_mark():
    table = edit.set_cells(make(x="1"), 1, 0, [["1,234"], ["2,5"]])
    assert table.columns[0].numbers.tolist() == [1, 1.234, 2.5]


def test_doubt_lasts_until_the_last_ambiguous_cell_is_retyped():
    table = edit.set_cells(make(x="1,234|2,345|7"), 0, 0, [["1234"]])
    assert table.columns[0].doubt
    assert not edit.set_cells(table, 1, 0, [["2345"]]).columns[0].doubt


def test_a_label_that_is_gone_is_no_longer_a_class():
    table = make(c="cat|dgo|dog")
    assert set(edit.set_cells(table, 1, 0, [["dog"]]).columns[0].texts) == {"cat", "dog"}
    assert set(edit.delete_rows(table, [0]).columns[0].texts) == {"dgo", "dog"}


def test_points_from_the_plot_keep_every_bit():
    table = edit.append_rows(make(x="1", c="a", other="5"), {"x": [0.1 + 0.2, np.inf], "c": ["b", "a"]})
    table = edit.set_values(table, 0, {"x": 1 / 3, "c": 2.0})
    assert shown(table) == [[repr(1 / 3), "2", "5"], [repr(0.1 + 0.2), "b", ""], ["", "a", ""]]


def test_a_sprayed_class_makes_an_empty_column_text():
    table = edit.append_rows(edit.blank_table(), {"x": np.array([1.0, 2.0]), "y": ["A", "A"]})
    assert [column.kind for column in table.columns] == ["number", "text"]


def test_names_stay_distinct():
    table = edit.rename_column(make(x="1", y="2"), 0, " column 3 ")
    assert edit.insert_column(table, 1).names == ("column 3", "column 4", "y")
    for name, cause in ((" ", "needs a name"), ("y", "already")):
        with pytest.raises(InputError, match=cause):
            edit.rename_column(table, 0, name)


def test_the_row_limit_holds():
    table = make(x="1")
    with pytest.raises(InputError, match="5 million"):
        edit.insert_rows(table, 0, 5_000_000)
    with pytest.raises(InputError, match="5 million"):
        edit.set_cells(table, 5_000_000, 0, [["1"]])


@pytest.mark.parametrize("seed", range(10))
def test_random_edits_agree_with_a_list_of_lists(seed):
    dice = random.Random(seed)
    table, lines = make(x="1", y="2"), [["1", "2"]]
    for _ in range(80):
        width = len(table.columns)
        row, column = dice.randrange(len(lines)), dice.randrange(width)
        match dice.randrange(10):
            case 0:
                table = edit.insert_rows(table, row, 2)
                lines[row:row] = [[""] * width, [""] * width]
            case 1 if len(lines) > 1:
                table = edit.delete_rows(table, [row])
                del lines[row]
            case 2 if width < 3:
                table = edit.insert_column(table, column)
                lines = [[*line[:column], "", *line[column:]] for line in lines]
            case 3 if width > 1:
                table = edit.delete_columns(table, [column])
                lines = [line[:column] + line[column + 1 :] for line in lines]
            case 4:
                table = edit.clear_cells(table, [(range(row, row + 1), range(width))])
                lines[row] = [""] * width
            case _:
                lines[row][column] = dice.choice(["", "1", "-2.5", "1e-07", "yes", "no", "=1+1", "2020-01-02"])
                table = edit.set_cells(table, row, column, [[lines[row][column]]])
        assert shown(table) == lines
