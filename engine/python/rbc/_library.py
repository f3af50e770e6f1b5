"""Case libraries."""

from __future__ import annotations

import json
import os
import pathlib
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rbc import _cases, _core, _options, _tables
from rbc._catalog import Catalog
from rbc._messages import InputError
from rbc._progress import Watch, watching
from rbc._tables import Path, Table
from rbc._values import encode_path

if TYPE_CHECKING:
    from pandas import DataFrame


def checked(catalog: object) -> Catalog:
    if not isinstance(catalog, Catalog):
        raise InputError(f"expected an rbc.Catalog, not {type(catalog).__name__}")
    return catalog


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(folder, ignore_errors=True)


class Library:
    """A file that keeps what solving earlier demands has taught about one catalogue.

    A pickle holds the file's contents, so it can go to another machine.
    """

    def __init__(self, path: Path | None = None) -> None:
        """Name a file, which need not exist yet. The default lasts as long as this object."""
        if path is None:
            folder = tempfile.mkdtemp(prefix="rbc-")
            weakref.finalize(self, _remove, folder, os.getpid())
            path = os.path.join(folder, "temporary.library")
        self.path = pathlib.Path(os.fsdecode(encode_path(path))).absolute()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __getstate__(self) -> dict[str, bytes | None]:
        """Merging reads in a transaction, so no writer can tear the copy."""
        copy = Library.merge([self]) if self.path.exists() else None
        return {"contents": None if copy is None else copy.path.read_bytes()}

    def __setstate__(self, state: dict[str, bytes | None]) -> None:
        Library.__init__(self)
        if state["contents"] is not None:
            self.path.write_bytes(state["contents"])

    @classmethod
    def _at(cls, path: Path | None) -> Library:
        return path if isinstance(path, Library) else cls(path)

    @classmethod
    def build(
        cls, catalog: Catalog, demands: Table | None = None, path: Path | None = None, *,
        progress: Watch = False, **options: Any,
    ) -> Library:
        """Create a library or add to it, with the options of `rbc library build`."""
        library, reading = cls._at(path), _options.take_reading(options)
        catalog = checked(catalog)._with_items(reading)
        settings = _options.settings("build", options)
        with catalog._demands(demands, reading) as source, watching(progress) as watcher:
            _core.build_library(encode_path(library), catalog._handle, source, settings, watcher)
        return library

    @classmethod
    def merge(cls, libraries: Iterable[Path], path: Path | None = None) -> Library:
        """Join libraries into a new one at `path`, or into the one of them that is there."""
        merged = cls._at(path)
        # The list keeps temporary ones alive.
        parts: list[Any] = [libraries] if _tables.is_path(libraries) else list(libraries)
        _core.merge_libraries(encode_path(merged), tuple(map(encode_path, parts)))
        return merged

    def save(self, path: Path) -> Library:
        """Return a copy at `path`, where there must be no file yet."""
        return Library.merge([self], path)

    def info(self, catalog: Catalog | None = None) -> dict[str, Any]:
        """Check the file, and count what it holds. With a catalogue, also count what is stale."""
        handles = [] if catalog is None else [checked(catalog)._handle]
        return _core.library_info(encode_path(self), *handles)[0]

    def refresh(
        self, catalog: Catalog, *, progress: Watch = False, **options: Any
    ) -> dict[str, Any]:
        """Study the stored demands again on today's catalogue, and drop stale cases."""
        path, settings = encode_path(self), _options.settings("refresh", options)
        with watching(progress) as watcher:
            return _core.refresh_library(path, checked(catalog)._handle, settings, watcher)[0]

    def prune(self, catalog: Catalog, size: int, *, progress: Watch = False) -> dict[str, Any]:
        """Keep the `size` most useful cases."""
        path, size = encode_path(self), _options.whole("size", size, 0)
        with watching(progress) as watcher:
            return _core.prune_library(path, checked(catalog)._handle, size, watcher)[0]

    def query(self, catalog: Catalog, demand: Mapping[str, Any], **options: Any) -> dict[str, Any]:
        """Return a demand's nearest cases, and the ranking and counts that they suggest."""
        reading = _options.take_reading(options)
        catalog = checked(catalog)._with_items(reading)
        found, settings = catalog._one_demand(demand, reading), _options.settings("solve", options)
        if found is None:
            raise InputError("query() needs a demand")
        handle: _core.DemandHandle = found
        text = catalog._run(
            lambda solver, _: _core.query(solver.handle, handle), settings, self, False, False
        )
        answer: dict[str, Any] = json.loads(text)
        return answer

    def export(self) -> str:
        """Return CSV with a row for each case and each solved demand."""
        return _core.export_library(encode_path(self)).decode()

    def import_(
        self, catalog: Catalog, table: Table, *, progress: Watch = False, **options: Any
    ) -> dict[str, Any]:
        """Add the rows of a table like that of to_frame(), as `rbc library import` does."""
        reading = _options.take_reading(options)
        catalog = checked(catalog)._with_items(reading)
        reading.pop("items", None)
        with _tables.source(table, "table", reading | options) as source:
            with watching(progress) as watcher:
                return _core.import_library(encode_path(self), catalog._handle, source, watcher)[0]

    def to_frame(self) -> DataFrame:
        """Return the rows of export()."""
        return _cases.to_frame(self.export())

    def to_xy(self, catalog: Catalog) -> tuple[DataFrame, DataFrame]:
        """Return each case's remaining demand, and the position that it gives each component.

        y has the components that some case lists, up to the 500 that are listed most often. Those
        that a case does not list are tied behind its good ones.
        """
        return _cases.to_xy(self.export(), checked(catalog).components, catalog.resources)
