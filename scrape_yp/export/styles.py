"""How the sheets of a client's workbook look, on the screen and on paper."""

import textwrap
from collections.abc import Iterable
from typing import Any

_DARK, _RULE = "#1F3A5F", "#D5DBE3"
QUIET = "#555F6B"

TITLE = {"bold": True, "font_size": 16, "font_color": _DARK, "valign": "top", "text_wrap": True}
HEADING = {
    "bold": True, "font_color": "white", "bg_color": _DARK, "valign": "top", "text_wrap": True,
}  # fmt: skip
CELL = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": _RULE}
CENTRED = {"align": "center"}
LINK = {"font_color": "#0B5CAD", "underline": 1}

_LINE, _PADDING, _TALLEST = 14.5, 3, 409  # points
_LETTER = 1
_LONGEST_FOOTER = 100  # characters. Excel allows 255, and each & is doubled


def height(cells: Iterable[object], widths: Iterable[float]) -> float:
    """The height in points of a row whose text wraps, which some spreadsheets do not work out."""
    lines = (
        len(textwrap.wrap(cell, int(width))) if len(cell) > width else 1
        for cell, width in zip(cells, widths, strict=True)
        if isinstance(cell, str)
    )
    return min(max(lines, default=1) * _LINE + _PADDING, _TALLEST)


def short_link(url: str, width: float) -> str:
    """A link without its scheme or www. A long one is cut after its host, as links do not wrap."""
    text = url.partition("//")[2].removeprefix("www.").rstrip("/") or url
    host, _, rest = text.partition("/")
    return f"{host}/\u2026" if rest and len(text) > width else text


def set_up_page(sheet: Any, title: str) -> None:
    """Print the sheet one page wide, and on as many pages as it takes."""
    sheet.set_paper(_LETTER)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.65)
    sheet.set_footer(f"&L{title[:_LONGEST_FOOTER].replace('&', '&&')}&RPage &P of &N")
    sheet.hide_gridlines(2)
