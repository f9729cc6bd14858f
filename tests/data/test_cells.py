from datetime import date, datetime
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlstudio.data.cells import as_pieces, format_cell, is_missing, parse_cell, parse_column, read_typed
from mlstudio.data.doubts import question_about

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def days(*parts):
    return (datetime(*parts) - datetime(1970, 1, 1)).total_seconds() / 86400


@pytest.mark.parametrize(
    ("text", "value"),
    {
        " 3504. ": 3504, "1.234": 1.234, "1,5": 1.5, "0,123": 0.123, "1234,567": 1234.567, "1,234.5": 1234.5,
        "1.234,5": 1234.5, "1.234.567": 1234567, "1\u202f234,5": 1234.5, "1'234": 1234, "12,34,567": 1234567,
        "−2": -2, "(2.5)": -2.5, "2.5-": -2.5, "-$5": -5, "$-5": -5, "$(5)": -5, "5,50 €": 5.5, "15%": 15,
        "１２": 12, "1,234E+03": 1234, "1.5D2": 150, "'7": 7,
    }.items(),
)  # fmt: skip
def test_numbers_as_people_write_them(text, value):
    assert parse_cell(text) == value


@pytest.mark.parametrize(
    "text", ["", "1,234", "1,2,3", "1 2", "1_000", "inf", "nan", "1e999", "--1", "(-1)", "1-2", "0x10", "2D4", "$"]
)
def test_unusable_or_ambiguous_cells_have_no_value(text):
    assert parse_cell(text) is None


def test_missing_values():
    assert all(map(is_missing, ["", " ", "NA", "n/a", "NaN", "?", "***", "-", "..", "#DIV/0!", "#NAME?", "#N/A"]))
    assert not any(map(is_missing, ["0", "None", "no", "#3"]))


@pytest.mark.parametrize(
    "text", ["2024-01-31", "2024/1/31", "31.01.2024", "31/01/24", "1/31/2024", "31 Jan 2024", "January 31, 2024"]
)
def test_dates_as_people_write_them(text):
    assert parse_cell(text, "date") == days(2024, 1, 31)


def test_times_and_impossible_dates():
    assert parse_cell("1/31/2024 12:30 AM", "date") == days(2024, 1, 31, 0, 30)
    assert parse_cell("2024-01-31T10:00:00+02:00", "date") == days(2024, 1, 31, 8)
    assert [parse_cell(text, "date") for text in ("03/04/2020", "2023-02-29", "5")] == [None] * 3


@quick
@given(st.floats(allow_nan=False, allow_infinity=False), st.datetimes())
def test_formatted_cells_read_back(value, moment):
    assert parse_cell(format_cell(value, "number")) == value
    when = days(*moment.timetuple()[:6])
    assert parse_cell(format_cell(when, "date"), "date") == when


def test_formatted_cells_are_short():
    assert [format_cell(value, "number") for value in (2000.0, 0.1, np.nan)] == ["2000", "0.1", ""]
    assert format_cell(days(2020, 3, 4), "date") == date(2020, 3, 4).isoformat()


@quick
@given(st.integers(0, 10**20), st.integers(0, 10**22))
def test_numbers_are_correctly_rounded(whole, part):
    exact = float(whole + Fraction(part, 10**23))
    assert parse_column("x", [f"{whole},{part:023}", f"{whole:,}.{part:023}"]).numbers.tolist() == [exact, exact]


@quick
@given(st.lists(st.text("0123456789.,-$% e_", max_size=8), max_size=5), st.sampled_from(["point", "comma"]))
def test_a_cell_is_worth_the_same_whatever_stands_beside_it(cells, mark):
    together = parse_column("x", cells, kind="number", decimal=mark).numbers
    beside_a_word = parse_column("x", [*cells, "word"], kind="number", decimal=mark).numbers[:-1]
    np.testing.assert_array_equal(together, beside_a_word)
    for cell, value in zip(cells, together, strict=True):
        assert parse_cell(cell) is None or "." in cell or parse_cell(cell) == value


def test_an_unusable_cell_is_kept_as_typed_and_a_missing_one_is_empty():
    column = parse_column("x", ["1", "about 2", "NA", "4"])
    assert (column.kind, column.texts, column.codes.tolist()) == ("number", ("about 2",), [-1, 0, -1, -1])
    assert column.usable.tolist() == [True, False, False, True]


def test_a_column_of_words_is_text():
    column = parse_column("x", ["yes", " no", "?", "yes", "3"])
    assert (column.kind, column.texts, column.codes.tolist()) == ("text", ("yes", "no", "3"), [0, 1, -1, 0, 2])


def test_one_unit_is_dropped_but_mixed_units_are_not():
    assert parse_column("x", ["12 kg", "2,5kg"]).numbers.tolist() == [12, 2.5]
    mixed = parse_column("x", ["12 kg", "500 g"])
    assert mixed.doubt.cause == "suffix" and not mixed.usable.any()


def test_the_rest_of_the_column_settles_a_cell():
    assert parse_column("x", ["1,234", "2.5"]).numbers[0] == 1234
    assert parse_column("x", ["1,234", "2,5"]).numbers[0] == 1.234
    assert parse_column("x", ["1.234", "2,5"]).numbers[0] == 1234
    assert parse_column("x", ["03/04/2020"] * 9000 + ["13/04/2020"]).numbers[0] == days(2020, 4, 3)


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        (["1,234", "7"], "--decimal"),
        (["1,234", "2.5", "2,5"], "--decimal"),
        (["03/04/2020", "05/05/2020"], "--date-order"),
        (["03/04/2020", "13/01/2020", "01/13/2020"], "--date-order"),
    ],
)
def test_an_unsettled_cell_gets_no_value_and_the_column_a_doubt(cells, option):
    column = parse_column("x", cells)
    question = question_about(column)
    assert cells[0] in question.text and option in question.command_line_advice
    assert column.usable.tolist() == [False] + [True] * (len(cells) - 1)


@pytest.mark.parametrize(
    "years",
    [(1952, 1970, 1985), tuple(range(1935, 2006, 10)), (1969, 2024), (2032, 2055), tuple(range(1975, 2046)), (1999,)],
)
@pytest.mark.parametrize("form", ["15/03/{:02}", "15.03.{:02}", "15-Mar-{:02} 00:00"])
def test_a_columns_two_digit_years_stay_together(years, form):
    column = parse_column("born", [form.format(year % 100) for year in years])
    assert column.numbers.tolist() == [days(year, 3, 15) for year in years]
    typed = read_typed(column, as_pieces([form.format(year % 100) for year in years]))
    assert typed.numbers.tolist() == column.numbers.tolist()


@pytest.mark.parametrize(
    "cells", [["9:30 pm", "11:30 pm", "12:15 am", "1:00 am"], ["21:30", "23:30", "00:15", "01:00"]]
)
def test_times_that_run_past_midnight_stay_in_order(cells):
    column = parse_column("bed", cells)
    assert np.diff(column.numbers).tolist() == [120, 45, 45]
    assert parse_cell("12:30 am", unit=column.unit) == column.numbers[2] + 15


@pytest.mark.parametrize(
    "cells",
    [
        ["0:45", "1:10", "20:10", "22:15"],
        ["00:45", "01:10", "02:00", "03:10", "22:15"],
        ["5:00", "6:30", "19:00", "20:00"],
    ],
)
def test_lengths_of_time_and_a_days_two_ends_are_not_taken_for_a_night(cells):
    assert (np.diff(parse_column("time", cells).numbers) > 0).all()


@pytest.mark.parametrize(
    "cells", [["1", "1.414", "1.732", "2", "8"], ["1.050", "620", "2.5"], ["1.050", "620", "1200"]]
)
def test_decimals_beside_whole_numbers_raise_no_question(cells):
    assert parse_column("x", cells).numbers.tolist() == list(map(float, cells))


def test_na_is_north_america_beside_europe_and_missing_beside_states():
    assert parse_column("region", ["EU", "NA", "AS", ""]).texts == ("EU", "NA", "AS")
    assert parse_column("state", ["CA", "NA", "NY", ""]).texts == ("CA", "NY")
    assert parse_column("member", ["EU", "NA", "non-EU", ""]).texts == ("EU", "non-EU")


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
@pytest.mark.parametrize("cells", [["9:30 AM", "2:30 PM"], ["1/31/2024 9:30 PM", "31 Jan 2024"], ["1h 30m", "2h 5m"]])
def test_a_space_that_does_not_break_is_a_space_in_times_and_dates(cells, space):
    plain, other = (parse_column("when", each) for each in (cells, [cell.replace(" ", space) for cell in cells]))
    assert plain.usable.all() and other.numbers.tolist() == plain.numbers.tolist()
