"""What a library gains, by its size and by steps or time."""

from __future__ import annotations

import base64
import dataclasses
import os
from typing import TYPE_CHECKING, Any

from rbc import _advice, _core, _options
from rbc._catalog import Catalog
from rbc._library import checked
from rbc._progress import Watch, watching
from rbc._result import for_notebook
from rbc._tables import Path, Table
from rbc._values import encode_path

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclasses.dataclass(frozen=True, repr=False)
class Curve:
    """The measurements of `rbc curve`, and their plot."""

    rows: list[dict[str, Any]]  # one for each search, size of the library and budget
    per_demand: list[dict[str, Any]]  # one for each search
    svg: str
    _table: str = ""  # the rows as HTML

    def to_frame(self, per_demand: bool = False) -> DataFrame:
        import pandas

        rows = self.per_demand if per_demand else self.rows
        whole = {key: "Int64" for row in rows for key, value in row.items() if type(value) is int}
        frame = pandas.DataFrame(rows)  # which makes floats of whole numbers with gaps
        return frame.astype({key: kind for key, kind in whole.items() if frame[key].hasnans})

    def __repr__(self) -> str:
        return f"<Curve of {len(self.rows)} rows, from {len(self.per_demand)} searches>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        """Notebooks prefer this to SVG. As an image, the plot keeps its styles to itself."""
        data = base64.b64encode(self.svg.encode()).decode()
        plot = f'<img alt="cost curves" src="data:image/svg+xml;base64,{data}">'
        return plot + self._table


def curve(
    catalog: Catalog, demands: Table | None = None, *, library: Path | None = None,
    ranker: _advice.Ranker | None = None, progress: Watch = False, **options: Any,
) -> Curve:
    """Test a library or a ranker on new demands, with the options of `rbc curve`."""
    reading = _options.take_reading(options)
    catalog = checked(catalog)._with_items(reading)
    options["library"] = None if library is None else encode_path(library)
    settings = _options.settings("curve", options)
    name = os.path.basename(catalog._path or b"catalogue")
    rank = _advice.by_number(ranker, catalog)
    with catalog._demands(demands, reading) as source, watching(progress) as watcher:
        measured = _core.measure_curve(catalog._handle, source, settings, name, watcher, rank)
    rows, searches, svg, page = measured
    return Curve(rows, searches, svg.decode(), for_notebook(page))
