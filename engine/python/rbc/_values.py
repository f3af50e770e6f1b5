"""Python's values as the text and typed cells that librbc reads."""

import numbers
import os
import sys
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rbc._messages import InputError

_TEXT, _DOUBLE, _EXACT = range(3)  # as rbc_cell_type


def _fraction_text(value: Fraction) -> str:
    """Write a decimal if there is one, since a price may be no fraction."""
    for places in range(value.denominator.bit_length()):
        if 10**places % value.denominator == 0:
            return str(Decimal(f"{value * 10**places}e-{places}"))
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
        return repr(value) if value == value else ""
    if kind is int or kind is str:
        return str(value)
    if _is_missing(value):
        return ""
    if isinstance(value, Decimal):
        return "" if value.is_nan() else str(value).replace("Infinity", "inf")
    if isinstance(value, numbers.Integral) or getattr(value, "dtype", None) == bool:
        return str(int(value))
    if isinstance(value, numbers.Rational):
        return _fraction_text(Fraction(value))
    if isinstance(value, numbers.Real):  # NumPy prints a float32 as briefly as its own type allows
        return str(value) if value == value else ""
    if isinstance(value, str):  # whose str(), in an enumeration, would be the member's name
        return str.__str__(value)
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        raise InputError(f"expected a number or text, not {value!r}")
    return "|".join(map(to_text, value)) if is_collection(value) else str(value)


def is_nan(value: Any) -> bool:
    """Whether it is a missing value other than None, such as a failed lookup or sum leaves."""
    return value is not None and not isinstance(value, (str, bytes)) and not to_text(value)


def to_cell(value: Any) -> tuple[int, bytes]:
    text = to_text(value)
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL character")
    if type(value) is str or not isinstance(value, numbers.Number):
        return _TEXT, text.encode(errors="replace")
    return _EXACT if isinstance(value, (numbers.Rational, Decimal)) else _DOUBLE, text.encode()


def to_comparand(value: Any) -> str:
    """Write a number so that an option reads it as a cell of its type, under any decimal mark."""
    text = to_text(value)
    if isinstance(value, str) or not isinstance(value, numbers.Number) or "." not in text:
        return text
    if isinstance(value, (numbers.Rational, Decimal)):
        return str(Fraction(value))
    return text + "0" if len(text.partition(".")[2]) == 3 else text


def encode(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def encode_path(path: Any) -> bytes:
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise InputError(f"expected a path, not {type(path).__name__}")
    return encode(os.path.expanduser(os.fsdecode(path)))
