"""A ranker of the user's own, in the form that librbc calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Union, cast

from rbc import _core
from rbc._messages import InputError

if TYPE_CHECKING:
    from rbc._catalog import Catalog
    from rbc._ranker import LabelRanker

Function = Callable[[dict[str, float]], Iterable[str]]
Ranker = Union[Function, "LabelRanker"]


def _as_function(
    learner: LabelRanker, components: Sequence[str], resources: Sequence[str]
) -> Function:
    """Without headings, its features and labels must be the catalogue's own, in order."""
    headings, labels = learner._names()
    features, labels = headings or list(resources), labels or list(components)
    if (len(features), len(labels)) != (learner.n_features_in_, learner.n_labels_):
        raise InputError("ranker: fit it on data frames headed by resources and components")
    for feature in features:
        if feature not in resources:
            raise InputError(f"ranker: its feature {feature!r} is no resource of the catalogue")

    def rank(remaining: dict[str, float]) -> list[str]:
        row = [remaining[name] for name in features]
        positions: list[float] = list(learner.predict([row])[0])
        last = max(positions)
        order = sorted(range(len(labels)), key=positions.__getitem__)
        return [labels[k] for k in order if positions[k] < last or len(labels) == 1]

    return rank


def by_number(ranker: Ranker | None, catalog: Catalog) -> _core.Ranker | None:
    if ranker is None:
        return None
    components = catalog.components
    if hasattr(ranker, "_names"):
        function = _as_function(cast("LabelRanker", ranker), components, catalog.resources)
    elif callable(ranker):
        function = ranker
    else:
        kind = type(ranker).__name__
        raise InputError(f"ranker: expected a function or a LabelRanker, not {kind}")
    numbers = {name: k for k, name in enumerate(components)}

    def rank(remaining: dict[str, float]) -> list[int]:
        names = function(remaining)
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise InputError(f"ranker: expected a list of components, not {type(names).__name__}")
        ranked = dict.fromkeys(names)
        for name in ranked:
            if name not in numbers:
                raise InputError(f"ranker: {name!r} is no component of the catalogue")
        return [numbers[name] for name in ranked]

    return rank
