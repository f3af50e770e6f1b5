"""Python's values as the text that librbc reads."""

import numbers
import os
import sys
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rbc._messages import InputError

# In a table, a number of 15 to 17 digits may be taken for a fraction that a program has rounded.
_LONGEST_LEFT_ALONE = 14


def _as_printed(text: str) -> str:
    """Add zeros that take a long decimal beyond 17 digits, so that it is read as it stands."""
    if len(text) <= _LONGEST_LEFT_ALONE or "." not in text:
        return text
    digits, e, exponent = text.lower().partition("e")
    return f"{digits}000{e}{exponent}"


def _fraction_text(value: Fraction) -> str:
    """Write a decimal if there is one, since a price may be no fraction."""
    for places in range(value.denominator.bit_length()):
        if 10**places % value.denominator == 0:
            return _as_printed(str(Decimal(f"{value * 10**places}e-{places}")))
    return str(value)


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def is_collection(value: object) -> bool:
    """Whether it holds several values, which text and a NumPy array of no dimensions do not."""
    is_scalar = isinstance(value, (str, bytes)) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Collection) and not is_scalar


def to_text(value: Any) -> str:
    """Return the number or text that a value stands for, or "" if it is missing."""
    kind = type(value)
    if kind is float:
        return _as_printed(repr(value)) if value == value else ""
    if kind is int or kind is str:
        return str(value)
    if _is_missing(value):
        return ""
    if isinstance(value, Decimal):
        return "" if value.is_nan() else _as_printed(str(value).replace("Infinity", "inf"))
    if isinstance(value, numbers.Integral) or getattr(value, "dtype", None) == bool:
        return str(int(value))
    if isinstance(value, numbers.Rational):
        return _fraction_text(Fraction(value))
    if isinstance(value, numbers.Real):  # NumPy prints a float32 as briefly as its own type allows
        return _as_printed(str(value)) if value == value else ""
    if isinstance(value, str):  # whose str(), in an enumeration, would be the member's name
        return str.__str__(value)
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        raise InputError(f"expected a number or text, not {value!r}")
    return "|".join(map(to_text, value)) if is_collection(value) else str(value)


def encode(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def encode_path(path: Any) -> bytes:
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise InputError(f"expected a path, not {type(path).__name__}")
    return encode(os.path.expanduser(os.fsdecode(path)))
