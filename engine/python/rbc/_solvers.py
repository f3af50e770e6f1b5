"""The solvers and the open library that a catalogue keeps from one call to the next."""

from __future__ import annotations

import os
import threading
from typing import NamedTuple

from rbc import _core

_IMMUTABLE = (bool, int, float, str, type(None))

# These share a list, and are set anew together.
_TOGETHER: dict[str, tuple[str, ...]] = {
    name: names for names in [("minimize", "maximize"), ("from", "in-use")] for name in names
}


class Solver:
    """A solver of librbc, which learns from each demand, and what it is set to."""

    def __init__(self, catalog: _core.CatalogHandle, library: _core.LibraryHandle | None) -> None:
        self.handle = _core.new_solver(catalog, library)
        self.library = library
        self.keywords: _core.Row | None = None  # for which solve_again() may use it as it is
        self.extras = _core.extras(self.handle)
        self._settings: _core.Settings = []

    def remember(self, keywords: _core.Row | None) -> None:
        """Unless a value could change in place, or results get more than solve_again() gives."""
        are_fixed = all(type(value) in _IMMUTABLE for value in (keywords or {}).values())
        self.keywords = keywords if are_fixed and not self.extras else None

    def change_to(self, settings: _core.Settings) -> None:
        """Touch only the options that differ, as a what-if option makes the solver start afresh."""
        given = dict(settings)
        if settings == self._settings and "from" not in given:  # whose file may have changed
            return
        for names in dict.fromkeys(_TOGETHER.get(n, (n,)) for n, _ in settings + self._settings):
            old, new = ([p for p in pairs if p[0] in names] for pairs in (self._settings, settings))
            if new != old or ("from" in names and "from" in given):
                for name, value in [*((name, None) for name in names), *new]:
                    _core.set_option(self.handle, name, value)
        self._settings, self.extras = settings, _core.extras(self.handle)


class _OpenLibrary(NamedTuple):
    path: bytes | None
    learn: bool
    stamp: tuple[int, ...]
    handle: _core.LibraryHandle


def _stamp(path: bytes | None) -> tuple[int, ...]:
    """Return what changes with the file, or by a fork. Why there is none is for librbc to say."""
    try:
        status = os.stat(path or b"")
    except OSError:
        return (os.getpid(),)
    return os.getpid(), status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


class Solvers:
    """Each thread has a solver of its own, and all share the library that was used last."""

    def __init__(self, catalog: _core.CatalogHandle) -> None:
        self._catalog = catalog
        self.idle = threading.local()
        self._library: _OpenLibrary | None = None

    def _open(self, path: bytes | None, learn: bool) -> _core.LibraryHandle:
        library, wanted = self._library, (path, learn, _stamp(path))
        if library is None or library[:3] != wanted:
            library = _OpenLibrary(*wanted, _core.open_library(self._catalog, path, learn))
            self._library = library
        return library.handle

    def take(self, settings: _core.Settings, library: bytes | None, learn: bool) -> Solver:
        """Until it is given back, a callback that solves gets another."""
        handle = None if library is None and not learn else self._open(library, learn)
        solver: Solver | None = self.idle.__dict__.pop("solver", None)
        if solver is None or solver.library is not handle:
            solver = Solver(self._catalog, handle)
        solver.change_to(settings)
        return solver

    def give_back(self, solver: Solver) -> None:
        self.idle.solver = solver

    def save(self, solver: Solver, path: bytes, trains: bool) -> None:
        assert solver.library is not None
        _core.save_library(solver.library, trains)
        self._library = _OpenLibrary(path, True, _stamp(path), solver.library)
