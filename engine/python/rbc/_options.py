"""Keywords as the command line's options. librbc lists them, and checks their values."""

from __future__ import annotations

import functools
import operator
import os
from collections.abc import Iterator, Mapping
from typing import Any

from rbc import _core
from rbc._messages import InputError
from rbc._values import encode, encode_path, is_collection, is_nan, to_comparand, to_text

# Their keys may end in a sign, as in {"sodium<=": 2300}.
_COMPARISONS = ("need", "where")


@functools.cache
def table(topic: str) -> dict[str, _core.Row]:
    """Return the topic's options by keyword."""
    return {row["name"].replace("-", "_"): row for row in _core.list_options(topic)}


def _text(name: str, value: Any) -> str:
    """NaN comes of a failed lookup or sum, and would lift a limit if it meant the default."""
    if is_nan(value):
        raise InputError(f"--{name}: {value!r} is no value; None gives the default")
    return to_comparand(value) if name in _COMPARISONS else to_text(value)


def _assignments(name: str, values: Any) -> Iterator[str]:
    for key, value in values.items():
        subject = to_text(key)
        sign = "" if name in _COMPARISONS and subject.endswith(("=", "<", ">")) else "="
        for item in value if is_collection(value) else [value]:
            if text := _text(name, item):
                yield subject + sign + text


def texts(option: _core.Row, value: Any) -> list[str]:
    """Return the value of each time that the option would be given."""
    if value is None:
        return []
    name = option["name"]
    if option["kind"] == "switch" and not isinstance(value, str):
        _text(name, value)
        return ["true" if value else "false"]
    if isinstance(value, str):
        return [to_text(value)]
    if hasattr(value, "items") and option["kind"] in ("count", "price", "text"):
        return list(_assignments(name, value))
    if not is_collection(value) and not isinstance(value, Iterator):
        return [_text(name, value)]
    each = [text for item in value if (text := _text(name, item)) or isinstance(item, str)]
    return each if option["repeats"] else [",".join(each)]


def _in_use(value: Any) -> _core.Settings:
    """Take a path, a result, counts by name, or a data frame of `component` and `count`."""
    if value is None:
        return []
    if isinstance(value, (str, bytes, os.PathLike)):
        return [("from", encode_path(value))]
    if hasattr(value, "status") and hasattr(value, "cut_short"):
        if value.cost is None:
            raise InputError("--from: this answer has no configuration")
        value = value.counts
    elif {"component", "count"} <= set(getattr(value, "columns", ())):
        value = value.groupby("component", sort=False)["count"].sum()
    if not hasattr(value, "items") or hasattr(value, "columns"):
        raise InputError(f"--from: expected a path, a result or counts, not {type(value).__name__}")
    return [("in-use", encode(text)) for text in list(_assignments("from", value)) or ["none"]]


def settings(topic: str, keywords: Mapping[str, Any]) -> _core.Settings:
    known = table(topic)
    pairs: _core.Settings = []
    for keyword, value in keywords.items():
        if keyword in ("from", "from_") and "from" in known:
            pairs += _in_use(value)
            continue
        option = known.get(keyword.replace("-", "_"))
        if option is None:
            pairs.append((keyword.replace("_", "-"), b""))  # for librbc to suggest a name
        else:
            is_file = option["kind"] == "file"
            for text in texts(option, value):
                pairs.append((option["name"], (encode_path if is_file else encode)(text)))
    return pairs


def take(topic: str, keywords: dict[str, Any]) -> dict[str, Any]:
    """Move the topic's options out of the keywords."""
    known = table(topic)
    taken = {keyword: keywords.pop(keyword) for keyword in known.keys() & keywords.keys()}
    return {keyword: value for keyword, value in taken.items() if value is not None}


def take_reading(keywords: dict[str, Any]) -> dict[str, Any]:
    """Likewise for those that say how tables are read, and for a table of items."""
    items = keywords.pop("items", None)
    reading = take("read", keywords)
    if "divisible" in reading:  # once the catalogue is read, this is a what-if
        keywords["divisible"] = reading.pop("divisible")
    return reading | ({} if items is None else {"items": items})


def whole(name: str, value: Any, least: int, most: int = 2**31 - 1) -> int:
    """Check an option that librbc takes as an int."""
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"--{name}: {value!r} is not a whole number from {least} to {most}")
    return operator.index(value)
