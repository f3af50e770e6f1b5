"""The label rankers, as a scikit-learn estimator that also works without scikit-learn or NumPy."""

from __future__ import annotations

import array
import math
from typing import TYPE_CHECKING, Any

from rbc import _core, _options
from rbc._messages import InputError
from rbc._progress import Watch, watching
from rbc._values import is_collection, to_text

try:
    from sklearn.base import BaseEstimator as _Estimator
    from sklearn.exceptions import NotFittedError as _NotFitted
except ImportError:
    _Estimator, _NotFitted = object, InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _row(values: Any) -> array.array[float]:
    if not is_collection(values):
        raise ValueError(f"{values!r} is no row")
    return array.array("d", (float(to_text(value) or math.nan) for value in values))


def _matrix(name: str, table: Any) -> _core.Matrix:
    table = table.toarray() if hasattr(table, "toarray") else table  # from a one-hot encoder
    try:
        if hasattr(table, "__array__"):
            import numpy

            table = numpy.asarray(table)
            if table.ndim == 2 and table.dtype.kind in "biuf":
                return table.astype(float).tobytes(), table.shape[0], table.shape[1]
        rows = [_row(row) for row in table]
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of numbers: {error}") from None
    widths = {len(row) for row in rows}
    if len(widths) != 1:
        raise InputError(f"{name} must have rows, all of one length")
    return b"".join(rows), len(rows), widths.pop()


def _examples(X: Any, y: Any) -> tuple[_core.Matrix, _core.Matrix]:
    features, positions = _matrix("X", X), _matrix("y", y)
    if features[1] != positions[1]:
        raise InputError(f"X has {features[1]} rows, but y has {positions[1]}")
    return features, positions


class LabelRanker(_Estimator):  # type: ignore[misc]
    """Learns to order labels from features, with the options of `rbc rank`.

    A setting that is None is tuned on the training data, or has its default. Positions start at 1;
    equal ones are a tie, and NaN leaves a label unranked.
    """

    def __init__(
        self, learner: str = "cblr", *, neighbours: int | None = None, weights: str | None = None,
        kernel: str | None = None, penalty: float | None = None, gamma: float | None = None,
        scale: str | None = None, trees: int | None = None, leaf: int | None = None,
        tie_gap: float | None = None, seed: int | None = None, threads: int | None = None,
        progress: Watch = False,
    ) -> None:
        self.learner = learner
        self.neighbours = neighbours
        self.weights = weights
        self.kernel = kernel
        self.penalty = penalty
        self.gamma = gamma
        self.scale = scale
        self.trees = trees
        self.leaf = leaf
        self.tie_gap = tie_gap
        self.seed = seed
        self.threads = threads
        self.progress = progress

    def fit(self, X: ArrayLike, y: ArrayLike) -> LabelRanker:
        """Learn from a row of features in X, and of each label's position in y, per example."""
        settings = _options.settings("rank", _options.take("rank", dict(vars(self))))
        features, positions = _examples(X, y)
        with watching(self.progress) as watcher:
            self._handle = _core.fit_ranker(features, positions, settings, watcher)
        tuned = _core.tuned_options(self._handle)
        self._training = features, positions, settings + [(n, v.encode()) for n, v in tuned.items()]
        self.n_features_in_, self.n_labels_ = features[2], positions[2]
        self._headings = list(getattr(X, "columns", []))
        self.__dict__.pop("feature_names_in_", None)
        if self._headings and all(isinstance(heading, str) for heading in self._headings):
            import numpy

            self.feature_names_in_ = numpy.asarray(self._headings, dtype=object)
        self._labels = list(getattr(y, "columns", []))
        self.tuned_: dict[str, Any] = {}
        for name, text in tuned.items():
            keyword = name.replace("-", "_")
            kind = _options.table("rank")[keyword]["kind"]
            self.tuned_[keyword] = {"integer": int, "real": float}.get(kind, str)(text)
        return self

    def _names(self) -> tuple[list[Any], list[Any]]:
        """Return the headings of X and of y, or empty lists where they had none."""
        self._fitted_for(None)
        return self._headings, self._labels

    def _fitted_for(self, X: Any) -> _core.RankerHandle:
        if not hasattr(self, "_training"):
            raise _NotFitted("this LabelRanker is not fitted yet")
        if self._headings and list(getattr(X, "columns", self._headings)) != self._headings:
            raise InputError(f"X must have the columns {self._headings}, as in fit()")
        if not hasattr(self, "_handle"):
            self._handle = _core.fit_ranker(*self._training, None)
        return self._handle

    def __getstate__(self) -> dict[str, Any]:
        """Keep the data and the tuned settings, which train the same ranker when it is needed."""
        return {name: value for name, value in vars(self).items() if name != "_handle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)

    def predict(self, X: ArrayLike) -> Any:
        """Return each label's position for each row: an array, or lists if there is no NumPy."""
        ranker, labels = self._fitted_for(X), self.n_labels_
        doubles = _core.predict_positions(ranker, _matrix("X", X), labels)
        try:
            import numpy
        except ImportError:
            flat = [int(position) for position in array.array("d", doubles)]
            return [flat[k:k + labels] for k in range(0, len(flat), labels)]
        return numpy.frombuffer(doubles).reshape(-1, labels).astype(int)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the mean Kendall's tau of the predictions, which is 1 at best."""
        return _core.score_ranker(self._fitted_for(X), *_examples(X, y))

    def _more_tags(self) -> dict[str, bool]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": True, "requires_y": True, "multioutput_only": True}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


LabelRanker.__module__ = "rbc"
