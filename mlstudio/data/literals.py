"""Lists of values in pasted code: Python, NumPy, R and MATLAB. The text is scanned, never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlstudio.data.limits import check_shape
from mlstudio.data.numerals import is_number
from mlstudio.errors import InputError
from mlstudio.pace import breathe

Value = str | float
Named = tuple[str, list[Value]]

_WRAPPER = r"(?:\w+\.)?(?:array|asarray|matrix|mat|tensor|Series|DataFrame|data\.frame|list|dict|c)"
_STARTS_AS_CODE = re.compile(
    rf"^[ \t]*(?:(?:>>> )?(?:const |let |var )?[^\W\d][\w.]* *(?:=|<-) *(?:{_WRAPPER})?[\[({{]"
    rf"|(?:{_WRAPPER}\(|\(?\[|\{{)\s*(?:[-+\[({{'\"]|\.?\d|\w+ ?=))",
    re.MULTILINE,
)
_NOISE = re.compile(
    r"(?P<keep>\"[^\"\n]*\"|'[^'\n]*')|#.*|^>>> |^[ \t]*(?:import |from |print\(|plt\.|%|//).*"
    r"|,\s*dtype\s*=\s*[\w.'\"<]+|\.(?:reshape\(\(?-?\d+, ?1\)?\)|astype\([\w.'\"]+\))",
    re.MULTILINE,
)
_TOKEN = re.compile(
    rf"(?P<name>[^\W\d][\w.]*)[ \t]*(?:=|<-|:)|(?P<key>\"[^\"\n]*\"|'[^'\n]*')[ \t]*:"
    r"|(?P<number>[-+−]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?=[\s,;\])}]|$)"
    r"|(?P<text>\"[^\"\n]*\"|'[^'\n]*')|(?P<missing>(?:\w+\.)?(?:nan|NaN|None|NA|null)\b|float\(.nan.\))"
    r"|(?P<truth>(?i:true|false)\b)"
    rf"|(?P<open>(?:{_WRAPPER}|np\.(?:float|int)\d+)?\(|[\[{{])|(?P<close>[\])}}])(?P<turn>\.T\b|')?"
    r"|(?P<row>;)|(?P<line>\n)|(?P<skip>[,\s]|const |let |var )|(?P<other>[^\s,]{1,30})"
)


@dataclass
class _List:
    name: str = ""
    items: list["Value | _List"] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # Of the items, where they have any.
    row_ends: list[int] = field(default_factory=list)  # MATLAB's semicolons.
    is_turned: bool = False


def looks_like_code(text: str) -> bool:
    start = text[:5000]
    found = _STARTS_AS_CODE.search(start)
    # A table may hold brackets too, but then its first line does not start with one.
    return found is not None and (
        "=" in found[0] or "<-" in found[0] or not _without_noise(start[: found.start()]).strip()
    )


def columns_in_code(text: str) -> list[Named]:
    """Each flat list is a column; a list of lists is a column for each position."""
    columns = [column for found in _scan(_without_noise(text)) for column in _columns(found)]
    if not columns or not any(values for _, values in columns):
        raise InputError("The pasted code holds no list of values.")
    check_shape(len(columns[0][1]), len(columns))
    for name, values in columns:
        if len(values) != len(columns[0][1]):
            raise InputError(
                f"The lists differ in length: {columns[0][0] or 'the first'} has {len(columns[0][1])} values "
                f"and {name or 'another'} has {len(values)}."
            )
    return columns


def _without_noise(text: str) -> str:
    return _NOISE.sub(lambda found: found["keep"] or "", text)


def _scan(text: str) -> list[_List]:
    stack, name = [_List()], ""
    for count, token in enumerate(_TOKEN.finditer(text)):
        if count % 4096 == 0:
            breathe()
        kind, word, inside = token.lastgroup, token[0], stack[-1]
        if kind in ("name", "key"):
            name = token[kind].strip("'\"")
        elif kind in ("skip", "line"):
            continue
        elif kind == "row":
            inside.row_ends.append(len(inside.items))
        elif kind in ("close", "turn") and len(stack) > 1:
            stack.pop().is_turned = kind == "turn"
        elif kind in ("other", "close", "turn") or len(stack) > 20:
            raise InputError(
                f"Only plain lists of values can be pasted, as code is never run. “{word}” is not a value."
            )
        else:
            item = _List(name) if kind == "open" else _value(kind, word)
            inside.items.append(item)
            inside.names += [name] if name else []
            stack += [item] if isinstance(item, _List) else []
            name = ""
    if len(stack) > 1:
        raise InputError("A bracket in the pasted code is never closed.")
    return [item for item in stack[0].items if isinstance(item, _List)]  # Lone values, as in alpha = 0.1, are no data.


def _value(kind: str | None, word: str) -> Value:
    if kind == "number":
        plain = word.replace("_", "").replace("−", "-")
        return float(plain) if is_number(plain) else word
    return word[1:-1] if kind == "text" else word if kind == "truth" else ""


def _columns(found: _List) -> Iterator[Named]:
    name, is_turned = found.name, found.is_turned
    while len(found.items) == 1 and isinstance(found.items[0], _List) and not found.names:
        found = found.items[0]
        is_turned ^= found.is_turned
    lists = [item for item in found.items if isinstance(item, _List)]
    if found.names and lists:
        yield from _named_columns(found, lists)
    elif not lists and not found.row_ends:
        yield name, _flat(found)
    else:
        rows = _rows(found)
        columns = rows if is_turned else [list(column) for column in zip(*rows, strict=True)]
        keys = lists[0].names if lists and len(lists[0].names) == len(columns) else []
        if any(row.names != keys for row in lists):
            raise InputError("The pasted records do not all have the same names in the same order.")
        for place, column in enumerate(columns):
            yield keys[place] if keys else f"{name}{place + 1}" if name and len(columns) > 1 else name, column


def _named_columns(found: _List, lists: list[_List]) -> Iterator[Named]:
    """A dictionary of lists, or DataFrame(rows, columns=[...])."""
    if "columns" in found.names and len(lists) == 2 and lists[1].name == "columns":
        columns, names = list(_columns(lists[0])), _flat(lists[1])
        if len(names) == len(columns):
            yield from ((str(name), values) for name, (_, values) in zip(names, columns, strict=True))
            return
    for inner in lists:
        yield from _columns(inner)


def _rows(found: _List) -> list[list[Value]]:
    if found.row_ends:
        flat = _flat(found)
        rows = [flat[a:b] for a, b in zip([0, *found.row_ends], [*found.row_ends, len(flat)], strict=True) if a < b]
    else:
        rows = [_flat(item) if isinstance(item, _List) else [item] for item in found.items]
    if len({len(row) for row in rows}) > 1:
        raise InputError("The rows of the pasted list differ in length.")
    return rows


def _flat(found: _List) -> list[Value]:
    values = []
    for item in found.items:
        while isinstance(item, _List) and len(item.items) == 1:
            item = item.items[0]
        if isinstance(item, _List):
            raise InputError("The pasted lists are nested too deeply to be a table.")
        values.append(item)
    return values
