"""Files, data frames and lists of dicts as input for librbc's readers.

A table in memory becomes CSV, so that it gets the same headings, checks and messages as a file.
"""

from __future__ import annotations

import math
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Union

from rbc import _core, _options
from rbc._messages import InputError
from rbc._values import encode, encode_path, is_collection, to_text

if TYPE_CHECKING:
    from pandas import DataFrame

Path = Union[str, "os.PathLike[str]"]
Rows = Union[Path, IO[str], IO[bytes], Sequence[Mapping[str, Any]], Mapping[str, Sequence[Any]]]
Table = Union[Rows, "DataFrame", Iterable[Mapping[str, Any]]]
Columns = list[tuple[str, Sequence[Any]]]

_BYTE_ORDER_MARK = "\ufeff"  # which overrules the option `encoding`
_BLANK = " \t\r\n\u00a0-\u2013\u2014\u2212"
_NO_HEADING = re.compile(r"Unnamed: \d+")  # what pandas makes of an empty one
_THREE_DECIMALS = re.compile(r"\.\d{3}$")


def is_frame(table: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(table, pandas.DataFrame)


def is_path(table: object) -> bool:
    return isinstance(table, (str, bytes, os.PathLike))


def is_file(table: object) -> bool:
    return is_path(table) or (not is_frame(table) and hasattr(table, "read"))


def _values_of(series: Any) -> list[Any]:
    """tolist() is quicker, but would lengthen a float32's 0.1 to 0.10000000149."""
    stored = getattr(series.dtype, "categories", series).dtype
    size = getattr(stored, "subtype", stored).itemsize if stored.kind == "f" else 8
    return list(series.to_numpy(f"f{size}", na_value=math.nan) if size < 8 else series.tolist())


def _heading(label: Any) -> str:
    text = to_text(label)
    return "" if _NO_HEADING.fullmatch(text) else text


def as_dict(row: Any) -> dict[Any, Any]:
    """Copy a mapping, a pandas Series or a named tuple."""
    if isinstance(row, (dict, Mapping)):
        return dict(row)
    if hasattr(row, "_asdict"):
        return {key: value for key, value in row._asdict().items() if key != "Index"}
    if hasattr(row, "array") and hasattr(row, "index"):
        return dict(zip(row.index, _values_of(row)))
    raise InputError(f"expected a dict of names and values, not {type(row).__name__}")


def _columns_of(table: Any) -> Columns:
    if is_frame(table):
        return [(_heading(label), _values_of(series)) for label, series in table.items()]
    if isinstance(table, Mapping):
        lengths = {len(v) if is_collection(v) and not isinstance(v, Mapping) else -1
                   for v in table.values()}
        if -1 in lengths or len(lengths) > 1:
            raise InputError("a dict is a table only if its values are lists of one length")
        return [(to_text(heading), list(values)) for heading, values in table.items()]
    if not isinstance(table, Iterable):
        raise InputError(
            f"expected a path, a data frame or a list of dicts, not {type(table).__name__}"
        )
    rows = [as_dict(row) for row in table]
    headings = dict.fromkeys(heading for row in rows for heading in row)
    columns: Columns = [(to_text(key), [row.get(key) for row in rows]) for key in headings]
    return columns or [("name", [None] * len(rows))]


def _labels(index: Any) -> list[str]:
    return ["/".join(map(to_text, key)) if index.nlevels > 1 else to_text(key) for key in index]


def _position(columns: Columns, heading: str) -> int | None:
    headings = [other.strip().casefold() for other, _ in columns]
    wanted = heading.strip().casefold()
    return headings.index(wanted) if wanted in headings else None


def _chosen_headings(role: str, reading: dict[str, Any]) -> list[str]:
    chosen = _options.texts(_options.table("read")["column"], reading.get("column"))
    return [text.partition("=")[2] for text in chosen if text.startswith(role + "=")]


def with_amounts_of_index(frame: Any, resources: Iterable[str]) -> Any:
    """Make a column of each level that is named after a resource, as in a sweep."""
    known = {resource.casefold() for resource in resources}
    levels = [
        level for level in frame.index.names
        if isinstance(level, str) and level.rstrip("<=> ").casefold() in known
        and level not in frame
    ]
    return frame.reset_index(levels) if levels else frame


def _with_index(frame: Any, columns: Columns, chosen: list[str]) -> Columns:
    """An index gives the names, unless it only numbers the rows or a column has them."""
    index = frame.index
    if chosen:
        levels: Columns = [
            (str(level), index.get_level_values(k)) for k, level in enumerate(index.names)
            if level is not None and level not in frame
        ]
        places = (_position(levels, heading) for heading in chosen)
        return [levels[k] for k in places if k is not None] + columns
    if _position(columns, "name") is not None or (index.dtype.kind in "iu" and not index.name):
        return columns
    return [("name", _labels(index))] + columns


def _with_every_demand_named(columns: Columns, chosen: str | None, count: int) -> Columns:
    """The reader would skip a row that is empty, has only dashes, or repeats the header."""
    at = _position(columns, chosen or "name")
    if at is None:
        return columns if chosen else [("name", range(1, count + 1)), *columns]
    heading, names = columns[at]
    texts = [to_text(name).strip(_BLANK) for name in names]
    names = [
        name if text and text.casefold() != heading.casefold() else k
        for k, (name, text) in enumerate(zip(names, texts), 1)
    ]
    return [*columns[:at], (heading, names), *columns[at + 1:]]


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(text: str, decimal: str | None) -> str:
    """If no mark is set, a fourth decimal keeps 1.125 from being read as 1125."""
    if decimal is None:
        return _THREE_DECIMALS.sub(r"\g<0>0", text)
    return text.replace(".", ",") if decimal == "comma" else text


def _cells(values: Sequence[Any], decimal: str | None) -> list[str]:
    cells = list(map(to_text, values))
    if decimal == "point" and set(map(type, values)) <= {int, float, type(None)}:
        return cells
    return [
        _quote(cell if isinstance(value, str) or is_collection(value) else _number(cell, decimal))
        for cell, value in zip(cells, values)
    ]


def to_csv(table: Any, role: str, reading: dict[str, Any]) -> bytes:
    """Return a table in memory or an open file as bytes. `role` is that of its column of names."""
    if is_file(table):
        content = table.read()
        if isinstance(content, bytes):
            return content
        return encode(_BYTE_ORDER_MARK + content.removeprefix(_BYTE_ORDER_MARK))
    decimal = reading.setdefault("decimal", "point")
    columns, chosen = _columns_of(table), _chosen_headings(role, reading)
    if is_frame(table):
        columns = _with_index(table, columns, chosen)
    if role == "demand":
        count = len(table) if is_frame(table) else len(columns[0][1]) if columns else 0
        columns = _with_every_demand_named(columns, chosen[0] if chosen else None, count)
    lines = [",".join(_quote(heading) for heading, _ in columns)]
    lines += map(",".join, zip(*(_cells(values, decimal) for _, values in columns)))
    return (_BYTE_ORDER_MARK + "\n".join(lines) + "\n").encode(errors="replace")


def source(table: Any, what: str, reading: dict[str, Any]) -> _core.Source:
    """`what` stands for a table in memory in messages."""
    if table is None or is_path(table):
        path = None if table is None else encode_path(table)
        return path, None, _options.settings("read", reading)
    reading = dict(reading)
    content = to_csv(table, "demand" if what.startswith("demand") else "name", reading)
    return encode(f"<{what}>"), content, _options.settings("read", reading)
