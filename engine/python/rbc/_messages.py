"""librbc's errors as exceptions, and its notes as warnings."""

import inspect
import warnings


class InputError(ValueError):
    """Bad input. The message is that of the command line."""


class FileError(InputError, OSError):
    """A file could not be read or written."""


class Note(UserWarning):
    """Something was skipped, or rbc had to choose."""


def make_error(kind: str, message: str) -> Exception:
    types = {"input": InputError, "file": FileError, "memory": MemoryError}
    error: Exception = types.get(kind, RuntimeError)(message)
    return error


def warn(notes: list[str]) -> None:
    """Issue each as from the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)
