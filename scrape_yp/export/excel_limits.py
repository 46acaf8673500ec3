"""Excel's limits, and a record of what an export had to change to stay within them."""

from dataclasses import dataclass, field

from scrape_yp.words import counted

ROWS = 1_048_576  # in one sheet, including its headings
CELL = 32_767  # UTF-16 units
ALWAYS_FITS = CELL // 2  # characters
LINKS = 65_530  # in one sheet
LINK_LENGTH = 2079


@dataclass(slots=True)
class Written:
    rows: int = 0
    cut_cells: int = 0
    plain_links: int = 0
    other_notes: list[str] = field(default_factory=list)

    def fitted(self, text: str) -> str:
        if len(text) <= ALWAYS_FITS or len(units := text.encode("utf-16-le")) <= CELL * 2:
            return text
        self.cut_cells += 1
        return units[: (CELL - 2) * 2].decode("utf-16-le", "ignore") + "\u2026"

    @property
    def notes(self) -> list[str]:
        notes = list(self.other_notes)
        if self.cut_cells:
            notes.append(
                f"{counted(self.cut_cells, 'cell')} had to be cut to Excel's {CELL:,} characters. "
                "A .jsonl export has them whole."
            )
        if self.plain_links:
            notes.append(
                f"{counted(self.plain_links, 'website')} cannot be clicked, though the text is "
                f"whole: Excel allows {LINKS:,} links a sheet, of {LINK_LENGTH:,} characters."
            )
        return notes
