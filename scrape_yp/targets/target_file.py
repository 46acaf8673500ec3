"""What the rows of a `--targets` file mean: by their headings, or by the flags beside the file."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote_plus

from scrape_yp.errors import InputError
from scrape_yp.option_names import file_name, option
from scrape_yp.places import states
from scrape_yp.places.place_names import Place, split_off_state
from scrape_yp.sheets.headings import (
    CENSUS_HEADING,
    PLACE_ROLES,
    header_score,
    is_comment,
    role_of,
    roles_of,
    without_remarks,
)
from scrape_yp.sheets.rows import HEADER_WITHIN, MAX_COLUMNS, Row, Sheet, read_sheets
from scrape_yp.targets import county_rows
from scrape_yp.targets.cells import agreed, bare_query, place_in, query, value
from scrape_yp.targets.columns import (
    SAMPLE,
    has_full_names,
    layout_of,
    name_and_state,
    roles_by_content,
    state_of_counties,
)
from scrape_yp.targets.searches import SearchList, category_of, refuse_too_many
from scrape_yp.words import counted, tidy

_LOOKS_LIKE_URL = re.compile(r"https?://|[\w.]+\.com/", re.IGNORECASE)
_ERRORS_SHOWN = 10
_CANNOT_TELL = (
    'Cannot tell what this is. Write a search as "roofers in Boise, ID", with a town and its '
    "state. Start a table with a row of headings, such as: category,city,state. For a list of "
    "places, give {}; for a list of categories, give {}."
)


class TargetFile:
    """Reads files into `found`. If a file lacks categories or places, the flags supply them."""

    def __init__(
        self,
        found: SearchList,
        categories: Sequence[str],
        places: Sequence[Place],
        *,
        has_area: bool = False,
    ) -> None:
        self.used_flags = False
        self.categories: list[str] = []  # those with no place in the file, to search in the area
        self._has_places = bool(places) or has_area
        self._found = found
        self._categories = categories
        self._places = places
        self._errors: list[str] = []
        self._rows = 0
        self._has_full_names = False  # of counties, in the table that is being read
        self._may_guess = not places  # a large city's state, if nothing else could be giving one

    def read(self, path: Path, encoding: str | None = None) -> None:
        """Raises `InputError` naming each bad row, and the caller then adds nothing."""
        self._rows = 0
        headless: list[tuple[Sheet, list[Row]]] = []
        for sheet in read_sheets(path, encoding, header_score, self._found.note, refuse_too_many):
            top = list(itertools.islice(sheet.rows, HEADER_WITHIN))
            header = max(top, key=lambda row: header_score(row.cells), default=None)
            if header and header_score(header.cells):
                above = top.index(header)
                if skipped := sum(not is_comment(row.cells) for row in top[:above]):
                    self._found.note(
                        f"{sheet.name}: skipped {counted(skipped, 'row')} above the headings."
                    )
                self._table(sheet.name, header, itertools.chain(top[above + 1 :], sheet.rows))
            elif top:
                headless.append((sheet, top))
        if headless and not self._rows:
            sheet, top = headless.pop(0)
            self._list(sheet.name, itertools.chain(top, sheet.rows))
        for sheet, _ in headless:
            self._found.note(f"{sheet.name} has no headings that we know, and was skipped.")
        self._raise_errors()
        if not self._rows:
            raise InputError(f"{file_name(path)} lists no searches. Put one on each row.")
        if not (self._found or self.categories):
            why = self._found.warnings or self._found.notes[-1:]
            raise InputError("\n  ".join([f"Every row of {file_name(path)} was skipped.", *why]))

    def _table(self, name: str, header: Row, rows: Iterable[Row]) -> None:
        sample, rows = _sampled(without_remarks(header, rows, self._found.note))
        roles = roles_by_content(roles_of(header.cells), sample)
        columns = self._columns(name, header, roles)
        unsaid: dict[str, str] = {}
        if "county" in columns:
            self._has_full_names = has_full_names(sample, columns["county"][0], roles)
            if "state" not in columns and (state := state_of_counties(sample, *columns["county"])):
                self._found.note(f"{name} names no state. Only {state} has those counties.")
                unsaid["state"] = state
        last = max(n for numbers in columns.values() for n in numbers)
        width = max(n for n, cell in enumerate(header.cells, 1) if cell.strip())
        if CENSUS_HEADING in header.cells:  # its last heading spans a column for each year
            width = MAX_COLUMNS
        # "plumbers,Austin, TX" under two headings: the place's own comma was not quoted.
        may_hold_a_state = ("location", "city", "county") if len(columns) > 1 else tuple(columns)
        spills = last == len(header.cells) - 1 and roles[last] in may_hold_a_state
        for row in rows:
            cells = row.cells
            if spills:
                cells = [*cells[:last], ", ".join(map(str.strip, filter(str.strip, cells[last:])))]
            with self._noting_errors(name, row):
                if any(map(str.strip, cells[width:])):
                    raise InputError("It has more cells than there are headings. Quote any commas.")
                self._row(unsaid | {role: agreed(cells, each) for role, each in columns.items()})

    def _columns(self, name: str, header: Row, roles: list[str | None]) -> dict[str, list[int]]:
        """The column numbers for each role.

        Only the state may have several, such as code and name.
        """
        columns: dict[str, list[int]] = {}
        for n, role in enumerate(roles):
            if role:
                columns.setdefault(role, []).append(n)
        self._may_guess &= "state" not in columns
        if len(columns.keys() & PLACE_ROLES) > 1:
            columns.pop("county", None)
        for role, (first, *more) in columns.items():
            if more and role != "state":
                both = f'"{tidy(header.cells[first])}" and "{tidy(header.cells[more[0]])}"'
                raise InputError(
                    f"{name}, line {header.line}: {both} could each be the {role}. Rename one."
                )
        if others := [
            f'"{tidy(cell)}"'
            for cell, role in zip(header.cells, roles, strict=True)
            if tidy(cell) and role not in columns
        ]:
            self._may_guess = False
            self._found.note(f"{name}: not using {', '.join(others)[:300]}.")
        if "url" not in columns:
            if "category" not in columns and not self._categories:
                raise InputError(
                    f'{name} has no column headed "category". Add one, or give '
                    f"{option('categories')}."
                )
            has_no_place = not columns.keys() & PLACE_ROLES
            if has_no_place and "county" in map(role_of, header.cells):
                raise InputError(
                    f'{name} gives its counties as numbers. Add their names, headed "county name".'
                )
            if has_no_place and "state" in columns:
                raise InputError(
                    f'{name} has no column headed "city", "location", "county" or "zip". Give the '
                    f"column of places one of those headings. For whole states, use "
                    f"{option('states')}."
                )
        return columns

    def _list(self, name: str, rows: Iterable[Row]) -> None:
        """Read a list with no headings.

        Each line is a place or a category, whichever the flags lack.
        """
        sample, rows = _sampled(row for row in rows if not is_comment(row.cells))
        layout = layout_of(name, sample) if self._categories else None
        if layout and layout.role == "county":
            self._found.note(f"{name} has no headings. Its names are taken as those of counties.")
            self._has_full_names = layout.has_full_names
        for row in rows:
            with self._noting_errors(name, row):
                cells = list(filter(None, (value(row.cells, n) for n in range(len(row.cells)))))
                text = re.sub(r"\s+# .*", "", ", ".join(cells))
                if not cells:
                    continue
                if layout and (pair := name_and_state(cells, state_first=layout.state_first)):
                    self._row({layout.role: pair[0], "state": pair[1]})
                elif _LOOKS_LIKE_URL.match(text):
                    if any(map(_LOOKS_LIKE_URL.match, cells[1:])) or re.search(r"\shttp", cells[0]):
                        raise InputError("Put each link on a line of its own.")
                    self._row({"url": self._address(name, cells)})
                elif asked := query(text) or (not self._categories and bare_query(text)):
                    self._row(asked)
                    self._pass_over_flags(name)
                elif self._categories:
                    self._row({"location": text})
                elif self._has_places and not split_off_state(text):
                    self._row({"category": self._whole_category(name, cells, text)})
                else:
                    raise InputError(_CANNOT_TELL.format(option("categories"), option("places")))

    def _whole_category(self, name: str, cells: list[str], text: str) -> str:
        """The line as one category, which may have commas, as "Goods, Services & Repair" has."""
        if not all(re.search(r"[^\W\d]", cell) for cell in cells[1:]):
            raise InputError('It has several columns. Head the one with the trades "category".')
        if cells[1:]:
            self._found.note(f'{name}: "{tidy(text)}" is one category. Give each its own line.')
        return text

    def _pass_over_flags(self, name: str) -> None:
        if self._categories or self._has_places:
            self.used_flags = True
            self._found.note(f"{name}: a line with a category and a place of its own keeps them.")

    @contextmanager
    def _noting_errors(self, name: str, row: Row) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._errors.append(f"{name}, line {row.line}: {error}")
        self._rows += 1
        refuse_too_many(max(self._rows, len(self._found)))
        if len(self._errors) > _ERRORS_SHOWN:
            self._raise_errors()

    def _address(self, name: str, cells: list[str]) -> str:
        """The URL in the first cell, rejoined if the comma in its "Austin, TX" split it in two."""
        url, *rest = cells
        cut = re.search("geo_location_terms=[^&,]*$", url) and rest
        if cut and states.code_of(unquote_plus(rest[0].partition("&")[0])):
            url += f",{rest.pop(0)}"
        if rest:
            self._found.note(f"{name}: using only the link on each line.")
        return url

    def _row(self, row: dict[str, str]) -> None:
        if row.get("url") and not (row.get("category") and any(map(row.get, PLACE_ROLES))):
            self._found.add_url(row["url"])
            return
        if row.keys() == {"category"}:
            row = query(row["category"]) or bare_query(row["category"]) or row
        own_category, own_place = "category" in row, bool(row.keys() & PLACE_ROLES)
        if not (row.get("category") if own_category else self._categories):
            raise InputError("The category is missing.")
        if not (own_place or self._has_places):
            raise InputError(
                f'The place is missing. Add a column headed "city", or give {option("places")}. '
                "One file is never crossed with another."
            )
        self.used_flags |= not (own_category and own_place)
        if ";" in row.get("category", ""):
            raise InputError("The cell holds several categories. Give each a row of its own.")
        categories = [category_of(row["category"])] if own_category else self._categories
        if not own_place:
            self.categories += categories
            self._found.cross(categories, self._places)
        elif "county" in row:
            towns = county_rows.towns_of(row, self._found, has_full_names=self._has_full_names)
            self._found.cross(categories, towns)
        else:
            self._found.cross(categories, [place_in(row, may_guess=self._may_guess)])

    def _raise_errors(self) -> None:
        if self._errors:
            more = ["... and more."] if len(self._errors) > _ERRORS_SHOWN else []
            lines = [*self._errors[:_ERRORS_SHOWN], *more]
            raise InputError("\n  ".join(["Nothing was added. Mend these rows:", *lines]))


def _sampled(rows: Iterator[Row]) -> tuple[list[list[str]], Iterator[Row]]:
    """The cells of the first rows, and all the rows."""
    first = list(itertools.islice(rows, SAMPLE))
    return [row.cells for row in first], itertools.chain(first, rows)
