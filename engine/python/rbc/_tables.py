"""Files, data frames and lists of dicts as input for librbc's readers."""

from __future__ import annotations

import contextlib
import math
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Union

from rbc import _core, _options
from rbc._messages import InputError
from rbc._values import encode, encode_path, is_collection, to_text

if TYPE_CHECKING:
    from pandas import DataFrame

Path = Union[str, "os.PathLike[str]"]
Rows = Union[Path, IO[str], IO[bytes], Sequence[Mapping[str, Any]], Mapping[str, Sequence[Any]]]
Table = Union[Rows, "DataFrame", Iterable[Mapping[str, Any]]]
Columns = list[list[Any]]  # each starts with its heading

_BYTE_ORDER_MARK = "\ufeff"  # which overrules the option `encoding`
_NO_HEADING = re.compile(r"Unnamed: \d+")  # what pandas makes of an empty one
_TABLE_OPTIONS = ("limits", "amounts")


def is_frame(table: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(table, pandas.DataFrame)


def is_path(table: object) -> bool:
    return isinstance(table, (str, bytes, os.PathLike))


def _is_open_file(table: object) -> bool:
    return not is_frame(table) and hasattr(table, "read")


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
        return [[_heading(label), *_values_of(series)] for label, series in table.items()]
    if isinstance(table, Mapping):
        lengths = {len(v) if is_collection(v) and not isinstance(v, Mapping) else -1
                   for v in table.values()}
        if -1 in lengths or len(lengths) > 1:
            raise InputError("a dict is a table only if its values are lists of one length")
        return [[to_text(heading), *values] for heading, values in table.items()]
    if not isinstance(table, Iterable):
        raise InputError(
            f"expected a path, a data frame or a list of dicts, not {type(table).__name__}"
        )
    rows = [as_dict(row) for row in table]
    headings = dict.fromkeys(heading for row in rows for heading in row) or {"name": None}
    return [[to_text(key), *(row.get(key) for row in rows)] for key in headings]


def _index_columns(frame: Any, columns: Columns) -> Columns:
    """Return each named level, and the names that they make unless they only number the rows."""
    index, taken = frame.index, {column[0].strip().casefold() for column in columns}
    levels: Columns = [
        [to_text(level), *_values_of(index.get_level_values(k).to_series())]
        for k, level in enumerate(index.names)
        if level is not None and to_text(level).casefold() not in taken | {"name"}
    ]
    if "name" in taken or (index.dtype.kind in "iu" and not index.name):
        return levels
    names = ["/".join(map(to_text, key)) if index.nlevels > 1 else to_text(key) for key in index]
    return [*levels, ["name", *names]]


def _in_memory(table: Any, name: bytes) -> _core.MemoryTable:
    columns = _columns_of(table)
    index = _index_columns(table, columns) if is_frame(table) else []
    if is_frame(table) and not columns + index:
        columns = [["name"] + [None] * len(table)]
    return name, columns + index, len(index)


def _content(file: Any) -> bytes:
    content = file.read()
    if isinstance(content, bytes):
        return content
    return encode(_BYTE_ORDER_MARK + content.removeprefix(_BYTE_ORDER_MARK))


@contextlib.contextmanager
def _as_path(file: Any, name: str) -> Iterator[str]:
    """An option takes an open file only by a path, which would mean nothing in a message."""
    with tempfile.NamedTemporaryFile() as copy:
        copy.write(_content(file))
        copy.flush()
        try:
            yield copy.name
        except InputError as error:
            error.args = (str(error).replace(copy.name, name),)
            raise


@contextlib.contextmanager
def source(table: Any, what: str, reading: dict[str, Any]) -> Iterator[_core.Source]:
    """`what` stands for a table in memory in messages."""
    reading, tables = dict(reading), []
    with contextlib.ExitStack() as stack:
        for option in _TABLE_OPTIONS:
            other, name = reading.get(option), f"<{option}>"
            if is_path(other):
                reading[option] = encode_path(other)
            elif _is_open_file(other):
                reading[option] = stack.enter_context(_as_path(other, name))
            elif other is not None:
                reading[option] = name
                tables.append(_in_memory(other, encode(name)))
        path: bytes | None = encode(f"<{what}>")
        content = None
        if table is None or is_path(table):
            path = None if table is None else encode_path(table)
        elif _is_open_file(table):
            content = _content(table)
        else:
            tables.append(_in_memory(table, encode(f"<{what}>")))
        yield path, content, _options.settings("read", reading), tables
