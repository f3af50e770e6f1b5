"""Answers, alone and as a data frame."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rbc import _core
from rbc._messages import InputError
from rbc._tables import Path
from rbc._values import encode_path

if TYPE_CHECKING:
    from pandas import DataFrame

# In a frame, these follow a column that librbc says an option adds.
_BESIDE = {"rank": ["cut_short"], "glpk": ["glpk_bound"], "stats": ["seconds", "steps"]}


def for_notebook(page: bytes) -> str:
    """Return the style and the body of one of librbc's pages."""
    head, _, body = page.decode().partition("</head>\n<body>")
    return head[head.index("<style>"):] + body.partition("</body>")[0]


def _shown(number: object) -> object:
    return float(f"{float(number):.6g}") if isinstance(number, Fraction) else number


class Balance(NamedTuple):
    """What a configuration does with one resource."""

    provided: Decimal | Fraction
    consumed: Decimal | Fraction
    needed: Decimal | Fraction
    spare: Decimal | Fraction
    tight: bool


class Ratio(NamedTuple):
    """A ratio of two resources, or a component's share in % of all units."""

    reached: Decimal | Fraction | None
    at_least: Decimal | Fraction | None
    at_most: Decimal | Fraction | None
    tight: bool


@dataclasses.dataclass(repr=False)
class Result:
    """The answer to one demand. Its fields are the JSON keys of `rbc solve`."""

    status: Literal["optimal", "feasible", "infeasible", "unknown", "unbounded", "short", "error"]
    counts: dict[str, int | Fraction]
    name: str
    seconds: float = dataclasses.field(compare=False)
    steps: int = dataclasses.field(compare=False)
    cost: Decimal | Fraction | None = None
    bound: Decimal | Fraction | None = None
    reason: str | None = None
    conflict: list[dict[str, Any]] | None = None
    amount: Decimal | Fraction | None = None
    running: dict[str, Fraction] | None = None
    loads: list[dict[str, Any]] | None = None
    glpk: Literal["agrees", "inconclusive", "refutes"] | None = None
    glpk_bound: Decimal | None = None
    stats: dict[str, Any] | None = dataclasses.field(default=None, compare=False)
    rank: int | None = None
    cut_short: bool = False
    savings: dict[str, Decimal | Fraction | None] | None = None
    marginal_costs: dict[str, Decimal | Fraction | None] | None = None
    entry_prices: dict[str, Decimal | Fraction | None] | None = None
    amounts: dict[str, Decimal | Fraction] | None = None
    short: dict[str, Decimal | Fraction] | None = None
    add: dict[str, int] | None = None
    remove: dict[str, int] | None = None

    # Balances and the order take longer than many a solve, so they wait until someone asks.
    _handle = None  # type: _core.ResultHandle | None
    _place = 0
    _order = None  # type: list[dict[str, Any]] | None
    _balances = None  # type: dict[str, Balance] | None
    _ratios = None  # type: dict[str, Ratio] | None
    _later = ()  # type: tuple[Result, ...]

    @property
    def ranks(self) -> list[Result]:
        """This result, and with `top` or `tradeoff` those after it."""
        return [self, *self._later]

    @property
    def balances(self) -> dict[str, Balance]:
        """A balance for each resource, if there is a configuration."""
        if self._balances is None and self._handle is not None and self.cost is not None:
            rows = _core.balances((self._handle, self._place))
            self._balances = {resource: Balance(*row) for resource, row in rows.items()}
        return self._balances or {}

    @property
    def ratios(self) -> dict[str, Ratio]:
        """Each ratio of the demand, as "protein/kg", and each bounded share, by component."""
        if self._ratios is None and self._handle is not None:
            rows = _core.ratios((self._handle, self._place))
            self._ratios = {
                name if per is None else f"{name}/{per}": Ratio(*row) for name, per, *row in rows
            }
        return self._ratios or {}

    @property
    def order(self) -> list[dict[str, Any]]:
        """A row for each component to buy or use, with the columns of `--format order`."""
        if self._order is None and self._handle is not None:
            rows = _core.order((self._handle, self._place))
            self._order = [row | {"demand": self.name} for row in rows]
        return self._order or []

    def write(self, path: Path, format: str | None = None) -> None:
        """Write what `rbc solve --output PATH --format FORMAT` does, with any later ranks."""
        if self._handle is None:
            raise InputError("a result that came from a pickle cannot be written")
        _core.write_result((self._handle, self._place), format, encode_path(path))

    def to_frame(self) -> DataFrame:
        """Return a row for each component in use."""
        import pandas

        return pandas.DataFrame(self._rows() or {"component": [], "count": []})

    def _rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [{"component": c, "count": n} for c, n in self.counts.items()]
        for row in rows if self.running else []:
            row["running"] = (self.running or {}).get(row["component"])
        return rows

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = {**vars(self), "_handle": None, "_ratios": self.ratios}
        with contextlib.suppress(InputError):  # a model with shifted variables has neither
            state |= {"_balances": self.balances, "_order": self.order}
        return state

    def __repr__(self) -> str:
        bound = None if self.status == "optimal" else self.bound
        known = {"cost": self.cost, "bound": bound, "amount": self.amount, "glpk": self.glpk}
        facts = "".join(f", {name} {_shown(n)}" for name, n in known.items() if n is not None)
        counts = {name: _shown(count) for name, count in self.counts.items()}
        return f"<Result {self.status}{facts}: {self.reason or counts}>"

    def _repr_html_(self) -> str | None:
        if self._handle is None:
            return None
        return for_notebook(_core.write_result((self._handle, self._place), "html", None))


@dataclasses.dataclass
class Check:
    """A given configuration beside the best one. Its fields are the JSON keys of `rbc check`."""

    name: str
    valid: bool | None  # None if the limits ended the search for a way to pack the items
    cost: Decimal | Fraction
    faults: list[str]
    saving: Decimal | None
    best: Result
    given: Result  # for its balances, order, levels and loads

    def _repr_html_(self) -> str | None:
        return self.best._repr_html_()


def _exact(value: Decimal | int | str) -> Decimal | Fraction:
    return Fraction(value) if isinstance(value, str) else Decimal(value)


def _each_exact(values: dict[str, Decimal | int | str]) -> dict[str, Decimal | Fraction]:
    return {name: _exact(value) for name, value in values.items()}


def _with_floats(stats: dict[str, Any]) -> dict[str, Any]:
    return stats | {"seconds": {phase: float(time) for phase, time in stats["seconds"].items()}}


# How to read each JSON key that an option adds.
_READERS: dict[str, Callable[[Any], Any]] = {
    "rank": int,
    "amount": _exact,
    "amounts": _each_exact,
    "short": _each_exact,
    "add": dict,
    "remove": dict,
    "glpk": str,
    "glpk_bound": _exact,
    "running": lambda levels: {name: Fraction(level) for name, level in levels.items()},
    "loads": list,
    "stats": _with_floats,
}


def _json(handle: _core.ResultHandle | None, place: int = 0) -> list[_core.Row]:
    assert handle is not None
    lines = _core.write_result((handle, place), "json", None).splitlines()
    return [json.loads(line, parse_float=Decimal) for line in lines]


def _with_sensitivity(fields: _core.Row) -> _core.Row:
    """These come as the rows of a report, since JSON rounds them."""
    figures: _core.Row = {"savings": {}, "entry_prices": {}}
    for row in fields["sensitivity"]:
        figures.setdefault(row["kind"], {})[row["subject"]] = row["value"]
    return {key: value for key, value in fields.items() if key != "sensitivity"} | figures


def _with_extras(fields: _core.Row, row: _core.Row) -> _core.Row:
    if "sensitivity" in fields:
        fields = _with_sensitivity(fields)
    return fields | {key: read(row[key]) for key, read in _READERS.items() if key in row}


def _ranks(answer: _core.Answer, extras: list[str]) -> list[_core.Row]:
    ranks, handle = answer
    return list(map(_with_extras, ranks, _json(handle))) if extras else ranks


def _make(fields: _core.Row, handle: _core.ResultHandle | None, place: int) -> Result:
    result = Result(**fields)
    result._handle, result._place = handle, place
    return result


def to_result(answer: _core.Answer, extras: list[str]) -> Result:
    first, *later = [_make(fields, answer[1], k) for k, fields in enumerate(_ranks(answer, extras))]
    first._later = tuple(later)
    return first


def to_check(answer: _core.Answer) -> Check:
    (best, given), handle = answer
    row = _json(handle)[0]
    return Check(
        row["name"], row["valid"], given["cost"], row["faults"],
        saving=None if row["saving"] is None else Decimal(row["saving"]),
        best=_make(_with_extras(best, row["best"]), handle, 0),
        given=_make(_with_extras(given, _json(handle, 1)[0]), handle, 1),
    )


def to_frame(answers: list[_core.Answer], index: Any, extras: list[str]) -> DataFrame:
    """Return a row for each rank. The columns depend on the options alone, as Dask needs."""
    import pandas

    rows = [row for answer in answers for row in _ranks(answer, extras)]
    if len(answers) != len(index):
        raise InputError(f"only {len(answers)} of the {len(index)} rows were read as demands")
    if len(rows) > len(answers):
        index = index.repeat([len(ranks) for ranks, _ in answers])
    columns = ["status", "cost", "bound", "counts", "reason"]
    columns += [column for key in extras for column in (key, *_BESIDE.get(key, []))]
    types: dict[str, Any] = {"rank": "Int64", "cut_short": bool, "seconds": float, "steps": int}
    frame = pandas.DataFrame({
        column: pandas.Series([row.get(column) for row in rows], dtype=types.get(column, object))
        for column in columns
    })
    frame.index = index
    return frame
