"""Answers, alone and as a data frame."""

from __future__ import annotations

import dataclasses
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rbc import _core, _html
from rbc._messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

# The columns that an option adds to a frame of results.
_COLUMNS_OF = {
    "top": ["rank", "cut_short"],
    "maximize": ["amount"],
    "verify": ["glpk", "glpk_bound"],
    "idle": ["running"],
    "items": ["loads"],
    "stats": ["seconds", "steps", "stats"],
}


class Balance(NamedTuple):
    """What a configuration does with one resource."""

    provided: Decimal | Fraction
    consumed: Decimal | Fraction
    needed: Decimal | Fraction
    spare: Decimal | Fraction
    tight: bool


@dataclasses.dataclass(repr=False)
class Result:
    """The answer to one demand. Its fields are the JSON keys of `rbc solve`."""

    status: Literal["optimal", "feasible", "infeasible", "unknown", "unbounded"]
    counts: dict[str, int]
    name: str
    seconds: float = dataclasses.field(compare=False)
    steps: int = dataclasses.field(compare=False)
    cost: Decimal | None = None
    bound: Decimal | None = None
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

    # Balances take longer than many a solve, so they wait until someone asks.
    _handle = None  # type: _core.ResultHandle | None
    _balances = None  # type: dict[str, Balance] | None
    _later = ()  # type: tuple[Result, ...]

    @property
    def ranks(self) -> list[Result]:
        """This result, and with `top` the next cheapest after it."""
        return [self, *self._later]

    @property
    def balances(self) -> dict[str, Balance]:
        """A balance for each resource, if there is a configuration."""
        if self._balances is None and self._handle is not None and self.cost is not None:
            rows = _core.balances(self._handle, (self.rank or 1) - 1)
            self._balances = {resource: Balance(*row) for resource, row in rows.items()}
        return self._balances or {}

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
        return {**vars(self), "_balances": self.balances, "_handle": None}

    def _headline(self) -> dict[str, Any]:
        bound = None if self.status == "optimal" else self.bound
        facts = {"cost": self.cost, "bound": bound, "amount": self.amount, "glpk": self.glpk}
        return {name: value for name, value in facts.items() if value is not None}

    def __repr__(self) -> str:
        facts = "".join(f", {name} {value}" for name, value in self._headline().items())
        return f"<Result {self.status}{facts}: {self.reason or self.counts}>"

    def _repr_html_(self) -> str:
        facts = "".join(f", {name} {_html.text(value)}" for name, value in self._headline().items())
        parts = [f"<p>{_html.text(self.name)}: <b>{self.status}</b>{facts}</p>"]
        if self.reason:
            parts.append(f"<p>{_html.text(self.reason)}</p>")
        tables: list[list[dict[str, Any]]]
        if self._later:
            tables = [[{"rank": r.rank, "cost": r.cost, "counts": r.counts} for r in self.ranks]]
        else:
            balances = [
                {"resource": resource, **balance._asdict(), "tight": "yes" if balance.tight else ""}
                for resource, balance in self.balances.items()
                if balance.provided or balance.consumed or balance.needed
            ]
            tables = [self._rows(), self.loads or [], balances]
        return "".join(parts + [_html.table(rows) for rows in tables])


def _nest(statistics: dict[str, float]) -> dict[str, Any]:
    nested: dict[str, Any] = {"searches": [], "seconds": {}}
    for key, value in statistics.items():
        group, _, name = key.rpartition(".")
        if group == "searches":
            nested[group] += [name] if value else []
        elif group:
            nested.setdefault(group, {})[name] = value
        else:
            nested[name] = int(value)
    return nested


def extras(settings: _core.Settings) -> list[str]:
    """Return those of the options that add to a result."""
    last = dict(settings)
    return [name for name in last if name in _COLUMNS_OF and last[name] != b"false"]


def _complete(ranks: list[_core.Row], asked: list[str]) -> list[_core.Row]:
    if "stats" in ranks[0]:
        ranks[0]["stats"] = _nest(ranks[0]["stats"])
    for rank, fields in enumerate(ranks if asked and "cost" in ranks[0] else [], 1):
        if "top" in asked:
            fields["rank"] = rank
        if "idle" in asked:
            fields.setdefault("running", {})
        if "items" in asked:
            fields.setdefault("loads", [])
    return ranks


def to_result(answer: _core.Answer, asked: list[str]) -> Result:
    ranks, handle = answer
    first = Result(**(_complete(ranks, asked) if asked else ranks)[0])
    first._handle = handle
    if len(ranks) > 1:
        first._later = tuple(Result(**fields) for fields in ranks[1:])
        for result in first._later:
            result._handle = handle
    return first


def to_frame(answers: list[_core.Answer], index: Any, asked: list[str]) -> DataFrame:
    """Return a row for each rank. The columns depend on the options alone, as Dask needs."""
    import pandas

    rows = [row for ranks, _ in answers for row in _complete(ranks, asked)]
    if len(answers) != len(index):
        raise InputError(f"only {len(answers)} of the {len(index)} rows were read as demands")
    if len(rows) > len(answers):
        index = index.repeat([len(ranks) for ranks, _ in answers])
    columns = ["status", "cost", "bound", "counts", "reason"]
    columns += [c for option, added in _COLUMNS_OF.items() if option in asked for c in added]
    types: dict[str, Any] = {"rank": "Int64", "cut_short": bool, "seconds": float, "steps": int}
    frame = pandas.DataFrame({
        column: pandas.Series([row.get(column) for row in rows], dtype=types.get(column, object))
        for column in columns
    })
    frame.index = index
    return frame
