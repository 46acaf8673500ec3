"""What the rows of a `--targets` file mean. A row that could mean two things is an error."""

import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote_plus

from scrape_yp.errors import InputError
from scrape_yp.targets import states
from scrape_yp.targets.headings import header_score, role_of
from scrape_yp.targets.places import Place, state_code
from scrape_yp.targets.searches import SearchList, category_of, place_of, refuse_too_many
from scrape_yp.targets.sheets import HEADER_WITHIN, Row, Sheet, read_sheets
from scrape_yp.words import counted, tidy

_PLACE_ROLES = {"location", "city", "zip"}
_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]?|n/a|null|none|nan|-+", re.IGNORECASE)
_LOOKS_LIKE_URL = re.compile(r"https?://|[\w.]+\.com/", re.IGNORECASE)
_ERRORS_SHOWN = 10
_EXAMPLE = "Start it with a row of headings, such as: category,city,state"


class TargetFile:
    """Reads files into `found`. The flags' categories or places fill in a side that one lacks."""

    def __init__(
        self, found: SearchList, categories: Sequence[str], places: Sequence[Place]
    ) -> None:
        self.used_flags = False
        self._found = found
        self._categories = categories
        self._places = places
        self._errors: list[str] = []
        self._rows = 0
        self._may_guess = not places  # at a city's state, where nothing else could be giving it

    def read(self, path: Path) -> None:
        """Raises `InputError` naming each bad row, and the caller then adds nothing."""
        self._rows = 0
        headless: list[tuple[Sheet, list[Row]]] = []
        for sheet in read_sheets(path, header_score, self._found.note):
            top = list(itertools.islice(sheet.rows, HEADER_WITHIN))
            header = max(top, key=lambda row: header_score(row.cells), default=None)
            if header and header_score(header.cells):
                above = top.index(header)
                if above:
                    self._found.note(
                        f"{sheet.name}: skipped {counted(above, 'row')} above the headings."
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
            raise InputError(f"{path} lists no targets. Put one on each row.")

    def _table(self, name: str, header: Row, rows: Iterable[Row]) -> None:
        columns = self._columns(name, header)
        last = max(columns.values())
        width = max(n for n, cell in enumerate(header.cells, 1) if cell.strip())
        # "plumbers,Austin, TX" under two headings: the place's own comma was not quoted.
        spills = last == len(header.cells) - 1 and last in (
            columns.get("location"),
            columns.get("city"),
        )
        for row in rows:
            if row.cells == header.cells:
                continue  # two files were joined
            cells = row.cells
            if spills:
                cells = [*cells[:last], ", ".join(filter(str.strip, cells[last:]))]
            try:
                if any(map(str.strip, cells[width:])):
                    raise InputError("It has more cells than there are headings. Quote any commas.")
                self._row({role: _value(cells, n) for role, n in columns.items()})
            except InputError as error:
                self._errors.append(f"{name}, line {row.line}: {error}")
            self._count_row()

    def _columns(self, name: str, header: Row) -> dict[str, int]:
        columns: dict[str, int] = {}
        for n, cell in enumerate(header.cells):
            if (role := role_of(cell)) and columns.setdefault(role, n) != n:
                both = f'"{tidy(header.cells[columns[role]])}" and "{tidy(cell)}"'
                raise InputError(
                    f"{name}, line {header.line}: {both} could each be the {role}. Rename one."
                )
        if others := [f'"{tidy(c)}"' for c in header.cells if tidy(c) and not role_of(c)]:
            self._may_guess = False
            self._found.note(f"{name}: not using {', '.join(others)[:300]}.")
        if "url" not in columns:
            if "category" not in columns and not self._categories:
                raise InputError(f'{name} has no column headed "category". Add one, or give -c.')
            if not columns.keys() & _PLACE_ROLES and ("state" in columns or not self._places):
                raise InputError(
                    f'{name} has no column headed "city", "location" or "zip". Add one, or give -l.'
                )
        return columns

    def _list(self, name: str, rows: Iterable[Row]) -> None:
        """With no headings, only addresses and places can be told for what they are."""
        for row in rows:
            cells = list(filter(None, (_value(row.cells, n) for n in range(len(row.cells)))))
            if not cells or cells[0].startswith("#"):
                continue
            try:
                if _LOOKS_LIKE_URL.match(cells[0]):
                    if any(map(_LOOKS_LIKE_URL.match, cells[1:])) or re.search(r"\shttp", cells[0]):
                        raise InputError("Put each address on a line of its own.")
                    self._row({"url": self._address(name, cells)})
                elif self._categories:
                    self._row({"location": ", ".join(cells)})
                else:
                    raise InputError(
                        f"Cannot tell what this is. {_EXAMPLE}; or, for a list of places, give -c."
                    )
            except InputError as error:
                self._errors.append(f"{name}, line {row.line}: {error}")
            self._count_row()

    def _address(self, name: str, cells: list[str]) -> str:
        """The first cell, mended if the comma in its "Austin, TX" was taken for a separator."""
        url, *rest = cells
        cut = re.search("geo_location_terms=[^&,]*$", url) and rest
        if cut and states.code_of(unquote_plus(rest[0].partition("&")[0])):
            url += f",{rest.pop(0)}"
        if rest:
            self._found.note(f"{name}: using only the address on each line.")
        return url

    def _row(self, row: dict[str, str]) -> None:
        if row.get("url") and not (row.get("category") and any(map(row.get, _PLACE_ROLES))):
            self._found.add_url(row["url"])
            return
        own_category, own_place = "category" in row, bool(row.keys() & _PLACE_ROLES)
        if not (row.get("category") if own_category else self._categories):
            raise InputError("The category is missing.")
        if not own_place and not self._places:
            raise InputError("The place is missing.")
        self.used_flags |= not (own_category and own_place)
        if ";" in row.get("category", ""):
            raise InputError("The cell holds several categories. Give each a row of its own.")
        self._found.cross(
            [category_of(row["category"])] if own_category else self._categories,
            [_place(row, may_guess=self._may_guess)] if own_place else self._places,
        )

    def _count_row(self) -> None:
        self._rows += 1
        refuse_too_many(max(self._rows, len(self._found)))
        if len(self._errors) > _ERRORS_SHOWN:
            self._raise_errors()

    def _raise_errors(self) -> None:
        if self._errors:
            more = ["... and more."] if len(self._errors) > _ERRORS_SHOWN else []
            lines = [*self._errors[:_ERRORS_SHOWN], *more]
            raise InputError("\n  ".join(["Nothing was added. Mend these rows:", *lines]))


def _value(cells: list[str], n: int) -> str:
    cell = cells[n].strip() if n < len(cells) else ""
    if "\n" in cell:
        raise InputError("A cell holds more than one line. Give each target a row of its own.")
    cell = re.sub(r'^="(.*)"$|^\'(\d+)$', lambda text: text[1] or text[2] or "", cell)  # kept zeros
    return "" if _NO_VALUE.fullmatch(cell) else cell


def _place(row: dict[str, str], *, may_guess: bool) -> Place:
    """The place that all of the row's cells agree on."""
    location, zip_code = row.get("location", ""), row.get("zip")
    name = location if "," in location else row.get("city") or location
    state = state_code(tidy(row["state"]) or "") if row.get("state") else None
    by_zip = place_of(zip_code) if zip_code else None
    if name and "," not in name and not name[0].isdigit():
        city, _, last_word = name.rpartition(" ")
        has_state = len(last_word) == 2 and city and states.code_of(last_word)
        if state and not has_state:
            name = f"{name}, {state}"
        elif by_zip and not has_state:
            if place_of(f"{name}, {by_zip.state}") != by_zip:
                raise InputError(f'{zip_code} is in {by_zip}, not "{tidy(name)}". Add the state.')
            name = ""
    place = place_of(name) if name else by_zip
    if place is None:
        raise InputError("The place is missing.")
    if name and place.inferred_from and not name[0].isdigit() and not may_guess:
        raise InputError(f'Which state is "{tidy(name)}" in? Give it in a column headed "state".')
    if state and place.state != state:
        raise InputError(f"{place} is not in {state}. Correct one of the two.")
    if by_zip and by_zip.state != place.state:
        raise InputError(f"{zip_code} is in {by_zip}, not in {place}. Correct one of the two.")
    return place
