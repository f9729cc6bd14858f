"""No row vanishes: each line that holds anything is a row, or is set aside with a reason and can be put back."""

import random

import pytest

from mlstudio.data import delimited
from mlstudio.data.edit import delete_rows, insert_rows, set_cells
from mlstudio.data.read import ReadOptions, read_table
from mlstudio.errors import InputError

PUPILS = "name,hours,score\nAsh,2,55\nBay,4,62\nCy,6,71\nLee,7,80\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (path := tmp_path / "data.csv").write_bytes(text.encode())
        return read_table(path, ReadOptions(**options))

    return read


def aside(table):
    return {each.line: each.reason for each in table.origin.set_aside if each.reason != "header"}


ODD_LINES = [
    "",
    " ",
    "# a comment",
    '# say "when',
    "% note",
    "Source: us",
    "Total,1,2",
    "Max,9,64",
    '"open,3,4',
    "name,x,y",
    "long,1,2,3,4",
    "gap,,5",
    "gone,absent,absent",
    "other,heads,here",
    "# of rooms,3,4",
    "twice,,3,4",
    "---,---,---",
    "lonely",
]


@pytest.mark.parametrize("seed", range(120))
def test_every_line_is_accounted_for_and_can_be_put_back(read, monkeypatch, seed):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 300)
    chance = random.Random(seed)
    separator, has_labels = chance.choice(",;\t"), chance.random() < 0.6
    rows = [
        f"{f'r{row}' if has_labels else row * 3},{chance.randint(100, 999)},{chance.randint(10, 99)}"
        for row in range(chance.choice([6, 40, 1500]))
    ]
    lines = ["name,x,y"] * (chance.random() < 0.8) + rows
    for _ in range(chance.randint(0, 5)):
        lines.insert(chance.choice([0, len(lines), chance.randint(0, len(lines))]), chance.choice(ODD_LINES))
    text = chance.choice(["\n", "\r\n"]).join(lines).replace(",", separator)
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]

    table = read(text)
    set_aside = [each.line for each in table.origin.set_aside]
    assert sorted([*table.origin.lines.tolist(), *set_aside]) == filled
    row_at = dict(zip(table.origin.lines.tolist(), range(table.rows), strict=True))
    for number, line in enumerate(lines, 1):
        if line in rows and aside(table).get(number) != "table":
            assert table.columns[1].numbers[row_at[number]] == float(line.split(",")[1])
    assert read(text, keep_lines=frozenset(set_aside)).origin.lines.tolist() == filled


@pytest.mark.parametrize(
    "foot",
    ["Max,9,64", "Max,7,64", "Min,3,55", "SD,9,64", "Average,9,64", "Total,9,64", "Total,19,90", "Count,4,64", ",9,64"],
)
def test_a_label_alone_sets_nothing_aside(read, foot):
    assert read(PUPILS + foot).rows == 5


@pytest.mark.parametrize(
    "foot",
    [
        "Total,19,268",
        "TOTAL:,19,67",
        "Grand total,,268",
        ",19,268",
        "Class average,4.75,67",
        "Mean,4.8,67.0",
        "Max,7,80\nMin,2,55",
        "Mean,4.75,67\nSD,2.22,10.86\nMedian,5,66.5\nn,4,4",
        "\nSum,19,268\nStd Dev,1.92,9.41",
        "合计,19,268",
        "Celkem,19,268",
    ],
)
def test_numbers_that_summarise_the_rows_above_do(read, foot):
    table = read(PUPILS + foot)
    assert table.rows == 4 and set(aside(table).values()) == {"summary"}


def test_a_total_on_top_with_rounding_and_a_weighted_rate(read):
    table = read("land,people,rate\nTotal,6667,2.83\nA,1111,1\nB,2222,2\nC,3333,4\n")
    assert aside(table) == {2: "summary"}


def test_a_class_called_average_stays(read):
    assert read("grade,x\nGood,1\nGood,3\nAverage,2\nPoor,1\nPoor,7\nAverage,9\n").rows == 6


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("k,x,y\n# of rooms,1,2\n# of baths,3,4\n% fat,5,6\n", 3),
        ("# of rooms,1,2\nb,3,4\nc,5,6\n", 3),
        ("k,x,y\na,1,2\nb,3,4\n#,5,6\n", 3),
        ("k,v\na,p\n# of it,q\nc,r\n", 3),
        ('k,x,y\n"TV a,1,2\nTV b,3,4\nTV 32",5,6\nTV d,7,8\n', 4),
        ('k,x,y\na,1,2\n",3,4\n",5,6\nb,7,8\n', 4),
        ('x,y,k\n1,2,"a\n3,4,b\n5,6,"c\n7,8,d\n', 4),
        ('x,y\n1,2\n3,"4\n5,6\n', 3),
        ('x,k\n1,"two\nlines, here"\n2,b\n', 2),
        ("k,v\na,1\n\nb,absent\nc,7\nd,8\n", 4),
        ("k,v\n\na,absent\nb,1\nc,7\n", 3),
        ("k,v\na,1\nb,2\n\nc,AB\nd,8\ne,9\n", 5),
        ("k,v,w\na,1,2\nb,2,3\n\nc,ill,excused\nd,8,1\ne,9,2\n", 5),
        ("x,y\n1,2\n2,3\n\nlost,lost\n8,1\n9,2\n", 5),
        ("1850,2100\n900,1000\n950,1100\n", 3),
        ("Ann,1850,2100\nBo,1500,1700\nCy,2400,2900\n", 3),
        ("1,absent\n2,5\n3,6\n4,8\n", 4),
        ("x\t\ty\n1\t2\n3\t\t4\n5\t6\n7\t8\n", 4),
        ("x,y\n1,2\n3,4,late\n5,6,,see page 2\n7,8\n9,9\n", 5),
    ],
)
def test_rows_that_look_like_something_else(read, text, rows):
    table = read(text)
    assert (table.rows, aside(table)) == (rows, {})
    assert len(table.columns) <= 3


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("# time,distance", ("time", "distance")),
        ("# of rooms,price", ("# of rooms", "price")),
        ("% fat,weight", ("% fat", "weight")),
        ("# measured by Ann, on Monday", ("x1", "y")),
        ("# rows: 3, columns: 2", ("x1", "y")),
        ("%exported\n%today", ("x1", "y")),
        ("2019,2020", ("2019", "2020")),
    ],
)
def test_which_first_lines_are_names(read, top, names):
    table = read(f"{top}\n1,2\n3,4\n5,7\n")
    assert (table.names, table.rows) == (names, 3)


def test_a_second_table_is_found_far_down(read):
    table = read("x,y\n" + "1.5,2\n" * 400 + "\nslope,intercept\n5,6\n7,8\n")
    assert (table.rows, aside(table)) == (400, {403: "table", 404: "table", 405: "table"})


def test_a_row_with_too_many_cells_is_named_not_guessed_at(read):
    table = read("k,x,y\na,1,2\nSmith, John,3,4\nb,1,500,6\nc,7,8\nd,9,9\ne,1,1\n")
    assert aside(table) == {3: "too_long", 4: "too_long"} and "lines 3–4 (too many cells)" in table.note


def test_a_quoted_line_break_can_be_split(read):
    text = 'x,k\n1,"a\n2 b"\n3,c\n'
    assert (read(text).rows, read(text, keep_lines={3}).rows) == (2, 3)


def test_lines_above_a_given_header_are_listed(read):
    table = read("1,2\nnote\nx,y\n3,4\n", header_row=3, keep_lines={1})
    assert (table.column("x").numbers.tolist(), aside(table)) == ([1, 3], {2: "title"})


def test_a_file_of_comments_says_so(read):
    with pytest.raises(InputError, match=r"lines 1–2 \(a comment"):
        read("# one\n# two\n")


def test_rows_keep_their_lines_through_edits(read):
    table = set_cells(delete_rows(insert_rows(read(PUPILS), 1, 1), [2]), 4, 0, [["Flo", "1", "2"]])
    assert table.origin.lines.tolist() == [2, 0, 4, 5, 0]


def test_a_total_from_before_a_row_changed_is_set_aside_and_can_be_put_back(read):
    assert aside(read(PUPILS + "Total,18,260\n")) == {6: "summary"}
    assert read(PUPILS + "Total,18,260\n", keep_lines=frozenset({6})).rows == 5


@pytest.mark.parametrize("repeats", [1, 20_000])
def test_thousands_with_a_point_beside_hundreds_raise_the_question_in_a_file_of_any_length(read, repeats):
    text = "area\trent\n" + "45\t620\n68\t940\n75\t1.050\n88\t1.210\n" * repeats
    assert read(text).column("rent").doubt.cause == "decimal"
    assert read(text).column("rent").usable_count == 2 * repeats
    assert read(text, decimal="comma").column("rent").numbers.sum() == 3820 * repeats


def test_the_note_says_how_two_digit_years_were_read(read):
    assert "read as 1952 to 1985" in read("born,pension\n15/03/52,1443\n15/03/70,900\n15/03/85,451\n").note
