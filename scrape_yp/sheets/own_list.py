"""A user's own list of businesses, read from a CSV, a workbook or plain text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.leads.cleaning import e164, real_website
from scrape_yp.option_names import file_name, option
from scrape_yp.sheets import saved_files
from scrape_yp.sheets.own_columns import Columns, find_columns
from scrape_yp.sheets.own_headings import Role
from scrape_yp.sheets.rows import decode
from scrape_yp.sheets.table import Table, letters_of
from scrape_yp.sheets.text_table import read_text_table
from scrape_yp.sheets.web_cells import address_at
from scrape_yp.words import listed, tidy


@dataclass(frozen=True, slots=True)
class Prospect:
    """A row below the headings that is not blank."""

    row: int  # from 1, as a spreadsheet shows it
    given: str  # the text of its website cell
    website: str | None  # cleaned as a listing's is, or None if the cell has no link
    name: str | None
    phone: str | None
    street: str | None
    text: str  # all its cells and the links behind them, one to a line


@dataclass(frozen=True, slots=True)
class OwnList:
    path: Path
    columns: Columns

    @property
    def website_column(self) -> str:
        """The heading of the column of websites, or its letter if it has no heading."""
        return self.columns.label(self.columns.websites[0])

    def prospects(self) -> Iterator[Prospect]:
        columns, website = self.columns, self.columns.websites[0]
        name = columns.first_for(Role.COMPANY, Role.NAME)
        phone, street = columns.first_for(Role.PHONE), columns.first_for(Role.STREET)
        for row in columns.table.rows(after=columns.headings.number):
            if not row.is_blank:
                yield Prospect(
                    row=row.number,
                    given=row.cell(website).strip(),
                    website=real_website(address_at(row, website)),
                    name=tidy(row.cell(name)),
                    phone=e164(tidy(row.cell(phone))),
                    street=tidy(row.cell(street)),
                    text="\n".join(filter(None, [*row.cells, *row.links.values()])),
                )


def read_own_list(
    path: Path, *, website_column: str | None, encoding: str | None, note: Callable[[str], None]
) -> OwnList:
    """Read the whole file now, so that later changes to it make no difference."""
    with saved_files.within_memory(path):
        sheets = [find_columns(table, website_column) for table in _tables(path, encoding, note)]
    sheets = [sheet for sheet in sheets if any(not row.is_blank for row in sheet.table.rows())]
    if not sheets:
        raise InputError(f"{file_name(path)} is empty. Give a list that has websites in it.")
    chosen = max(sheets, key=lambda sheet: sheet.likelihood)
    if len(chosen.websites) != 1:
        raise InputError(_why_no_column(chosen, website_column))
    others = [sheet.table.origin for sheet in sheets if sheet is not chosen and sheet.websites]
    if titles := [f'"{tidy(origin.title)}"' for origin in others if origin]:
        note(
            f"The list is taken from {chosen.table.name}. Nothing is added to {listed(titles, 5)}. "
            "To add to another sheet, save it as a file of its own."
        )
    return OwnList(path, chosen)


def _tables(path: Path, encoding: str | None, note: Callable[[str], None]) -> Iterator[Table]:
    content = saved_files.content_of(path, None)
    if saved_files.is_workbook(content):
        from scrape_yp.sheets.workbook_table import read_workbook_tables  # slow to import

        yield from read_workbook_tables(path, content)
    elif content:
        yield read_text_table(file_name(path), decode(path, content, encoding, note))


def _why_no_column(columns: Columns, wanted: str | None) -> str:
    name, flag = columns.table.name, option("website_column")
    if several := columns.websites:
        labels = [columns.label(column) for column in several]
        if len({label.casefold() for label in labels}) < len(labels):
            labels = list(map(letters_of, several))
        quoted = listed([f'"{label}"' for label in labels], 8)
        return (
            f"{name} has more than one column that could be the websites: {quoted}. "
            f"Say which, as in: {option('website_column', labels[0])}"
        )
    headings = [f'"{text[:40]}"' for cell in columns.headings.cells if (text := tidy(cell))]
    has = f" Its headings are {listed(headings, 20)}." if headings else ""
    if wanted:
        return (
            f'{name} has no column "{wanted}".{has} Give {flag} a heading, or a letter such as B.'
        )
    return (
        f"{name} has no column of websites that can be recognised.{has} "
        f"If it has one, give {flag} its heading or its letter. If not, add one."
    )
