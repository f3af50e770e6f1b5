"""A library's export as data frames."""

from __future__ import annotations

import collections
import csv
import io
import re
from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

from rbc._messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

_TEXTS = ("kind", "name", "status", "counts", "ranking", "bad", "loads")
_RANKING, _BAD, _FIRST_RESOURCE = 5, 6, 7
_MOST_LABELS = 500  # that a LabelRanker takes


def to_frame(export: str) -> DataFrame:
    import pandas

    return pandas.read_csv(
        io.StringIO(export), dtype=dict.fromkeys(_TEXTS, str), keep_default_na=False,
        na_values=[""], float_precision="round_trip",
    )


def _places(cell: str, known: Container[str]) -> Iterator[tuple[str, int]]:
    """Read such as a~b>c. A name may hold those signs itself, and an unknown one is left out."""
    pieces, place, start = re.split("([>~|])", cell), 0, 0
    while cell and start < len(pieces):
        ends = range(start + 1, len(pieces) + 1, 2)
        end = next((end for end in ends if "".join(pieces[start:end]) in known), None)
        if end is not None:
            yield "".join(pieces[start:end]), place
        end = end or start + 1
        place += pieces[end:end + 1] == [">"]
        start = end + 1


def to_xy(
    export: str, components: Sequence[str], resources: Sequence[str]
) -> tuple[DataFrame, DataFrame]:
    import pandas

    header, *rows = csv.reader(io.StringIO(export))
    known = set(components)
    cases = [row for row in rows if row[0] == "case"]
    goods = [dict(_places(row[_RANKING], known)) for row in cases]
    bads = [dict(_places(row[_BAD], known)) for row in cases]
    listed = collections.Counter(name for marks in goods + bads for name in marks)
    if not listed:
        raise InputError("the library has no cases that rank this catalogue's components")
    kept = dict(listed.most_common(_MOST_LABELS))
    labels = [name for name in components if name in kept]
    columns = {name: c for c, name in enumerate(header) if c >= _FIRST_RESOURCE}
    X = [[float(row[columns[name]] or 0) if name in columns else 0.0 for name in resources]
         for row in cases]
    neutral = len(components)
    levels = [[good.get(name, neutral + (name in bad)) for name in labels]
              for good, bad in zip(goods, bads)]
    y = pandas.DataFrame(levels, columns=labels).rank(axis="columns", method="min").astype(int)
    return pandas.DataFrame(X, columns=list(resources)), y
