"""The cheapest choice of components that provides what a demand needs."""

from typing import TYPE_CHECKING

from rbc._catalog import Catalog
from rbc._core import version
from rbc._curve import Curve, curve
from rbc._library import Library
from rbc._messages import FileError, InputError, Note
from rbc._progress import Progress
from rbc._result import Balance, Check, Ratio, Result

__version__ = version
__all__ = [
    "Balance",
    "Catalog",
    "Check",
    "Curve",
    "FileError",
    "InputError",
    "LabelRanker",
    "Library",
    "Note",
    "Progress",
    "Ratio",
    "Result",
    "curve",
]

# Tracebacks and pickles then use the public names.
for _class in (
    Balance, Catalog, Check, Curve, FileError, InputError, Library, Note, Progress, Ratio,
    Result,
):
    _class.__module__ = __name__

if TYPE_CHECKING:
    from rbc._ranker import LabelRanker
else:

    def __getattr__(name):
        """Put off importing scikit-learn, which takes a second."""
        if name != "LabelRanker":
            raise AttributeError(f"module 'rbc' has no attribute {name!r}")
        from rbc._ranker import LabelRanker

        return LabelRanker

    def __dir__():
        return [*__all__, "__version__"]
