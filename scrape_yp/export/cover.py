"""The second sheet of a client's workbook: what the list is, and what became of earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scrape_yp.export import excel_limits, styles

_WIDTHS = (30, 24, 15, 32, 28, 24)  # characters. Together they fit across a page
_EARLIER = (
    "Business", "What has happened", "Phone now", "E-mail address now", "Website now",
    "Street address now",
)  # fmt: skip


class Update(NamedTuple):
    """A business of an earlier delivery that has since gone, or changed its contacts."""

    name: str
    what: str
    phone: str | None = None
    email: str | None = None
    website: str | None = None
    street: str | None = None


@dataclass(frozen=True, slots=True)
class Cover:
    title: str
    sections: dict[str, dict[str, str | int]]  # each heading's facts, by their labels
    updates: Sequence[Update] = ()


def add_sheet(workbook: Any, cover: Cover) -> None:
    sheet, last = workbook.add_worksheet("Summary"), len(_WIDTHS) - 1
    heading = workbook.add_format({**styles.HEADING, "text_wrap": False})
    label = workbook.add_format({"valign": "top", "font_color": styles.QUIET})
    value = workbook.add_format({"valign": "top", "align": "left", "text_wrap": True})
    number = workbook.add_format({"align": "left", "num_format": "#,##0"})
    for column, width in enumerate(_WIDTHS):
        sheet.set_column(column, column, width)
    styles.set_up_page(sheet, cover.title)

    def across(row: int, first: int, text: str, style: Any, size: float = 1) -> None:
        sheet.set_row(row, size * styles.height([text], [sum(_WIDTHS[first:]) / size]))
        sheet.merge_range(row, first, row, last, "", style)
        sheet.write_string(row, first, text, style)

    across(0, 0, cover.title, workbook.add_format(styles.TITLE), size=1.6)
    row = 2
    for name, facts in cover.sections.items():
        across(row, 0, name, heading)
        for row, (what, fact) in enumerate(facts.items(), row + 1):  # noqa: B020
            sheet.write_string(row, 0, what, label)
            if isinstance(fact, int):
                sheet.write_number(row, 1, fact, number)
            else:
                across(row, 1, fact, value)
        row += 2
    if cover.updates:
        across(row, 0, "Delivered earlier, and since gone or changed", heading)
        sheet.write_row(row + 1, 0, _EARLIER, workbook.add_format({"bold": True, **styles.CELL}))
        cell = workbook.add_format(styles.CELL)
        for at, update in zip(range(row + 2, excel_limits.ROWS), cover.updates, strict=False):
            link = update.website and styles.short_link(update.website, _WIDTHS[-2])
            sheet.set_row(at, styles.height(texts := update._replace(website=link), _WIDTHS))
            for column, text in enumerate(texts):
                sheet.write_string(at, column, text or "", cell)
