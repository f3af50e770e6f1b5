"""Catalogues, and solving demands on them."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, overload

from rbc import _advice, _core, _options, _result, _tables
from rbc._messages import InputError
from rbc._progress import Watch, watching
from rbc._result import Check, Result
from rbc._solvers import Solver, Solvers
from rbc._tables import Path, Rows, Table
from rbc._values import encode_path, is_nan

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_T = TypeVar("_T")

# Of the options for reading, some bear only on a catalogue, and some only on demands.
_OF_CATALOG = frozenset(["sheet", "skip_unpriced", "unit", "amounts", "divisible"])
_OF_DEMANDS = frozenset(["need", "limits"])
_RESERVED = frozenset(
    "name price min max setup pack min_order own divisible requires excludes".split()
)
_POSITION = "<position>"  # a column of the rows' places in a frame, where some are left out
_SHOWN_ROWS = 60
_EXPLAIN = [("reason", b"true")]


def _refuse(misplaced: frozenset[str], keywords: Mapping[str, Any], place: str) -> None:
    for keyword in misplaced.intersection(keywords):
        raise InputError(f"{keyword} is an option of {place}")


def _joined(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """The later options for reading have the last word, but add to the columns and conditions."""
    both = {**earlier, **later}
    for keyword in {"column", "where"} & earlier.keys() & later.keys():
        option = _options.table("read")[keyword]
        both[keyword] = [*_options.texts(option, earlier[keyword]),
                         *_options.texts(option, later[keyword])]
    return both


class Catalog:
    """Priced components that provide and consume resources. It never changes, and threads may
    share it."""

    _handle: _core.CatalogHandle

    def __init__(self, table: Table, *, items: Table | None = None, **options: Any) -> None:
        """Take a data frame or a list of dicts, with the headings of a catalogue file.

        The options are the command line's for reading, such as `where` and `column`.
        """
        if table is None:
            raise InputError("expected a path, a data frame or a list of dicts, not None")
        reading = {keyword: value for keyword, value in options.items() if value is not None}
        _refuse(_OF_DEMANDS, reading, "solve() and solve_many()")
        roles = getattr(table, "attrs", {}).get("rbc_columns")
        own = _joined({"column": roles}, reading) | {"more_tables": items is not None}
        with _tables.source(table, "catalog", own) as source:
            handle = _core.read_catalog(source)
        kept = {key: value for key, value in reading.items() if key not in _OF_CATALOG}
        path = os.path.abspath(encode_path(table)) if _tables.is_path(table) else None
        if items is not None:
            with _tables.source(items, "items", kept) as source:
                handle = _core.read_items(handle, source)
        self._adopt(handle, kept, path)

    @classmethod
    def read(cls, file: Rows, *, items: Table | None = None, **options: Any) -> Catalog:
        """Read a CSV, XLSX, JSON, MPS or LP file, given by its path or open."""
        return cls(file, items=items, **options)

    def _adopt(
        self, handle: _core.CatalogHandle, reading: dict[str, Any], path: bytes | None
    ) -> Catalog:
        self._handle, self._reading, self._path = handle, reading, path
        self._solvers = Solvers(handle)
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        return _core.serialize(self._handle), self._reading, self._path

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._adopt(_core.deserialize(state[0]), *state[1:])

    @functools.cached_property
    def _names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, _core.names(self._handle)))

    @property
    def components(self) -> tuple[str, ...]:
        return self._names[0]

    @property
    def resources(self) -> tuple[str, ...]:
        return self._names[1]

    def __repr__(self) -> str:
        return f"<Catalog of {len(self.components)} components, {len(self.resources)} resources>"

    def _rows(self, most: int | None = None) -> list[_core.Row]:
        return [_core.component_row(self._handle, k) for k in range(len(self.components))[:most]]

    def _repr_html_(self) -> str | None:
        """As pandas shows a frame, if it is there."""
        try:
            import pandas
        except ImportError:
            return None
        table = pandas.DataFrame(self._rows(_SHOWN_ROWS)).to_html(na_rep="", index=False)
        more = len(self.components) - _SHOWN_ROWS
        rest = f"<p>and {more} more</p>" if more > 0 else ""
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{rest}</div>'

    def to_frame(self) -> DataFrame:
        """Return a row for each component and then any limits, which Catalog() takes back."""
        import pandas

        items = set(self._names[2])
        resources = [resource for resource in self.resources if resource not in items]
        for name in resources:
            if name.casefold() in _RESERVED or name.casefold().startswith("price@"):
                raise InputError(f"in a table, the resource '{name}' would be a reserved column")
        rows = self._rows()
        others = (heading for row in rows for heading in row)
        headings = dict.fromkeys(["name", "price", *resources, *others])
        limits = _core.common_limits(self._handle)
        for side, label in enumerate(["minimum", "maximum"]):
            row = {name: limits[name][side] for name in resources if name in limits}
            if any(amount is not None for amount in row.values()):
                rows.append({**row, "name": label})
        frame = pandas.DataFrame(rows, columns=list(headings))
        texts = headings.keys() - set(resources) - _RESERVED
        sums = [r for r in resources if not any(isinstance(row.get(r), str) for row in rows)]
        frame.attrs["rbc_columns"] = [f"resource={name}" for name in sums] + [
            f"skip={name}" for name in texts if not name.startswith("price@")
        ]
        return frame

    def write(self, path: Path, demands: Table | None = None, **options: Any) -> None:
        """Write what `rbc convert` does: a file that ends in .json, .csv, .mps or .lp."""
        reading = _options.take_reading(options)
        catalog, settings = self._with_items(reading), _options.settings("write", options)
        with catalog._demands(demands, reading) as source:
            _core.write_catalog(catalog._handle, source, encode_path(path), settings)

    def _with_items(self, reading: dict[str, Any]) -> Catalog:
        items = reading.pop("items", None)
        if items is None:
            return self
        own = {key: value for key, value in reading.items() if key not in _OF_DEMANDS}
        own = _joined(self._reading, own) | {"more_tables": True}
        with _tables.source(items, "items", own) as source:
            handle = _core.read_items(self._handle, source)
        return object.__new__(Catalog)._adopt(handle, self._reading, self._path)

    @contextlib.contextmanager
    def _demands(
        self, demands: Table | None, options: dict[str, Any], what: str = "demands"
    ) -> Iterator[_core.Source]:
        """As on the command line, demands are read with the catalogue's options too."""
        _refuse(_OF_CATALOG, options, "Catalog() and Catalog.read()")
        reading = _joined(self._reading, options)
        if demands is not None and not _tables.is_path(demands) and "demand_sheet" not in options:
            reading.pop("demand_sheet", None)
        if _POSITION in getattr(demands, "columns", ()):
            roles = _options.texts(_options.table("read")["column"], reading.get("column"))
            roles = [re.sub("^demand=", "skip=", role) for role in roles]
            reading["column"] = [*roles, f"demand={_POSITION}"]
        with _tables.source(demands, what, reading) as source:
            yield source

    @functools.cached_property
    def _plain_keys(self) -> dict[str, int] | None:
        """None unless a row of a demands table would mean just what its cells say."""
        with contextlib.suppress(InputError):
            if not _core.common_limits(self._handle):
                keys = {name: 2 * k for k, name in enumerate(self.resources)}
                if any("<" in name for name in keys):
                    return keys
                return keys | {name + "<=": code + 1 for name, code in keys.items()}
        return None

    def _one_demand(
        self, demand: Any, reading: dict[str, Any]
    ) -> _core.DemandHandle | None:
        """Return None if there is no demand, and neither the catalogue nor the options make one."""
        if isinstance(demand, dict) or not (
            demand is None or _tables.is_path(demand) or _tables.is_frame(demand)
        ):
            amounts = _tables.as_dict(demand)
            keys = None if reading else self._plain_keys
            handle = _core.plain_demand(self._handle, keys, amounts)
            if handle:
                return handle
            for key, amount in amounts.items() if isinstance(demand, Mapping) else ():
                if is_nan(amount):
                    raise InputError(f"{key!r}: {amount!r} is no amount; None leaves it out")
            demand = [{"name": "demand"} | amounts]
        with self._demands(demand, reading, "demand") as source:
            first = _core.first_demands(self._handle, source)
        if len(first) > 1:
            raise InputError("solve() takes one demand, and there are more: use solve_many()")
        if not first and demand is not None:
            raise InputError("the table holds no demands")
        return first[0] if first else None

    def _run(
        self, work: Callable[[Solver, _core.Watcher | None], _T],
        settings: _core.Settings, library: Path | None, learn: bool, progress: Watch,
        keywords: _core.Row | None = None,
    ) -> _T:
        """Do work with a solver, which solve() may then use again for the same `keywords`."""
        path = None if library is None else encode_path(library)
        solver = self._solvers.take(_EXPLAIN + settings, path, bool(learn))
        solver.remember(keywords)
        is_finished = False
        try:
            if progress is False:  # which spares a quick solve the context manager's microseconds
                answer = work(solver, None)
            else:
                with watching(progress) as watcher:
                    answer = work(solver, watcher)
            is_finished = True
            return answer
        finally:
            self._solvers.give_back(solver)
            if learn and path is not None:
                self._solvers.save(solver, path, is_finished)

    def _answer(
        self, topic: str, demand: Any, options: dict[str, Any], library: Path | None, learn: bool,
        threads: int | None, progress: Watch, reject: _core.Reject | None, is_simple: bool,
        ranker: _advice.Ranker | None = None,
    ) -> tuple[_core.Answer, list[str]]:
        """Return the answer to one demand, and what the options add to it."""
        reading = _options.take_reading(options)
        catalog, settings = self._with_items(reading), _options.settings(topic, options)
        for name in options.keys() - _options.table(topic).keys():
            if name in _options.table("solve") | _options.table("check"):
                raise InputError(f"{name} is no option of {topic}()")
            if name in catalog.resources:
                example = f"solve({{{name!r}: {options[name]!r}}})"
                raise InputError(f"'{name}' is a resource and no option: write {example}")
        handle, count = catalog._one_demand(demand, reading), _count(threads)

        def work(solver: Solver, watcher: _core.Watcher | None) -> tuple[_core.Answer, list[str]]:
            rank = _advice.by_number(ranker, catalog)
            if handle is not None:
                answer = _core.solve(solver.handle, handle, count, watcher, reject, rank)
                return answer, solver.extras
            # librbc knows whether these options make a question of a demand for nothing.
            with catalog._demands(None, {}) as none:
                answers = _core.solve_many(
                    catalog._handle, solver.handle, none, count, True, watcher, reject, rank
                )
            return answers[0], solver.extras

        keywords = options if is_simple and not reading and catalog is self else None
        return catalog._run(work, settings, library, learn, progress, keywords)

    def solve(
        self, demand: Mapping[str, Any] | Series | Path | None = None, *,
        library: Path | None = None, learn: bool = False, threads: int | None = 1,
        progress: Watch = False, reject: _core.Reject | None = None,
        ranker: _advice.Ranker | None = None, **options: Any,
    ) -> Result:
        """Find the cheapest configuration for a demand, such as {"cores": 48, "watts<=": 900}.

        The options are those of `rbc solve`, such as time_limit=2, exclude=["gpu-*"] and
        max={"psu": 1}. With no demand, this solves the one that the catalogue or the options make.
        `reject` sees the counts of each otherwise valid configuration, and may rule it out.
        `ranker` sees what is still needed, and names the components to try, best first.
        """
        is_simple = (
            library is None and not learn and threads == 1 and progress is False
            and reject is None and ranker is None
        )
        idle = self._solvers.idle.__dict__
        if is_simple and (solver := idle.pop("solver", None)):
            result = _core.solve_again(
                self._handle, self._plain_keys, solver.handle, solver.keywords, Result, demand,
                options,
            )
            idle["solver"] = solver
            if result is not None:
                return result
        return _result.to_result(*self._answer(
            "solve", demand, options, library, learn, threads, progress, reject, is_simple, ranker
        ))

    def check(
        self, have: Mapping[str, Any], demand: Mapping[str, Any] | Series | Path | None = None, *,
        threads: int | None = 1, progress: Watch = False, reject: _core.Reject | None = None,
        **options: Any,
    ) -> Check:
        """Say whether a configuration is valid, and how far it is from the best, as `rbc check`."""
        options["have"] = have if len(have) > 0 else dict.fromkeys(self.components[:1], 0)
        answer, _ = self._answer(
            "check", demand, options, None, False, threads, progress, reject, False
        )
        return _result.to_check(answer)

    @overload
    def solve_many(
        self, demands: Rows | None = None, *, library: Path | None = None, learn: bool = False,
        threads: int | None = None, progress: Watch = False, reject: _core.Reject | None = None,
        ranker: _advice.Ranker | None = None, **options: Any,
    ) -> list[Result]:
        ...

    @overload
    def solve_many(
        self, demands: DataFrame, *, library: Path | None = None, learn: bool = False,
        threads: int | None = None, progress: Watch = False, reject: _core.Reject | None = None,
        ranker: _advice.Ranker | None = None, **options: Any,
    ) -> DataFrame:
        ...

    def solve_many(
        self, demands: Any = None, *, library: Path | None = None, learn: bool = False,
        threads: int | None = None, progress: Watch = False, reject: _core.Reject | None = None,
        ranker: _advice.Ranker | None = None, **options: Any,
    ) -> Any:
        """Solve each row of a table of demands, by default on a thread for each core.

        A data frame gives a data frame with the same index. Any other table gives a list.
        """
        reading = _options.take_reading(options)
        catalog, count = self._with_items(reading), _count(threads)
        settings, is_frame = _options.settings("solve", options), _tables.is_frame(demands)
        is_filtered = is_frame and "where" in self._reading | reading
        if is_filtered:
            demands = demands.assign(**{_POSITION: range(len(demands))})

        def work(
            solver: Solver, watcher: _core.Watcher | None
        ) -> tuple[list[_core.Answer], list[str]]:
            keeps_demands = is_filtered or not is_frame or bool(solver.extras)
            answers = _core.solve_many(
                catalog._handle, solver.handle, source, count, keeps_demands, watcher, reject,
                _advice.by_number(ranker, catalog),
            )
            return answers, solver.extras

        with catalog._demands(demands, reading) as source:
            answers, extras = catalog._run(work, settings, library, learn, progress)
        if is_filtered:
            demands = demands.iloc[[int(ranks[0]["name"]) for ranks, _ in answers]]
        if is_frame:
            return _result.to_frame(answers, demands.index, extras)
        return [_result.to_result(answer, extras) for answer in answers]


def _count(threads: int | None) -> int:
    if threads is None:
        return 0
    return _options.whole("threads", threads, 1, int(_options.table("build")["threads"]["max"]))
