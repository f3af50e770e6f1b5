"""Tables for notebooks. Every cell is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from html import escape
from typing import Any

MOST_ROWS = 60  # as pandas shows


def text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Mapping):
        return ", ".join(f"{count} × {text(name)}" for name, count in value.items())
    if isinstance(value, list):
        return ", ".join(map(text, value))
    if isinstance(value, (float, Decimal)):
        return format(value, ".6g" if isinstance(value, float) else "f")
    # MathJax would set what stands between two dollars as a formula.
    return escape(str(value)).replace("$", "<span>$</span>")


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{text(cell)}</{tag}>" for cell in cells) + "</tr>"


def table(rows: Sequence[Mapping[str, Any]], total: int = 0) -> str:
    """Show the first of the rows, which are the first of `total`."""
    shown = rows[:MOST_ROWS]
    if not shown:
        return ""
    headings = dict.fromkeys(heading for row in shown for heading in row)
    body = "".join(_row("td", map(row.get, headings)) for row in shown)
    more = max(total, len(rows)) - len(shown)
    return (
        f"<table><thead>{_row('th', headings)}</thead><tbody>{body}</tbody></table>"
        + (f"<p>and {more} more</p>" if more else "")
    )
