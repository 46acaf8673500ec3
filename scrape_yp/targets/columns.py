"""What the columns of a target file hold, where the headings do not say, or there are none."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from scrape_yp.errors import InputError
from scrape_yp.places import county_names, states
from scrape_yp.places.place_names import split_off_state
from scrape_yp.sheets.headings import PLACE_ROLES
from scrape_yp.targets.cells import place_if_any, place_name

SAMPLE = 300  # rows that are looked at
_ENOUGH_TO_TELL_A_STATE = 5  # counties
_NUMBER = re.compile(r"[='\"]*[\d.,]+\"?")
_KINDS = (" County", " Parish", " Census Area", " Planning Region")

Table = Sequence[list[str]]


class Layout(NamedTuple):
    """The layout of a list with no headings, whose rows each hold a name and a state."""

    role: str  # of the name: "county" or "city"
    state_first: bool
    has_full_names: bool


def roles_by_content(roles: list[str | None], rows: Table) -> list[str | None]:
    """Correct the roles that the headings gave, by looking at the cells.

    Published tables of counties may head the names with any word, and the numbers with "county".
    """
    roles = list(roles)
    for n, role in enumerate(roles):
        cells = _column(rows, n) if role == "county" else []
        if sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells) / 2:
            roles[n] = None
    if "state number" in roles and "state" not in roles:
        roles[roles.index("state number")] = "state"
    roles = [None if role == "state number" else role for role in roles]
    given = [n for n, role in enumerate(roles) if role in PLACE_ROLES]
    if {roles[n] for n in given} in (set(), {"county"}, {"location"}):
        for n in given or [n for n, role in enumerate(roles) if role is None]:
            if has_full_names(rows, n, roles):
                roles = [None if role in PLACE_ROLES else role for role in roles]
                roles[n] = "county"
                break
    return roles


def state_of_counties(rows: Table, n: int) -> str | None:
    """The only state that has nearly all the counties in column `n`, if there is one."""
    names = set(_column(rows, n))
    fits = [
        state
        for state in states.NAMES
        if sum(bool(county_names.called(name, state)) for name in names)
        >= max(_ENOUGH_TO_TELL_A_STATE, 0.9 * len(names))
    ]
    return fits[0] if len(fits) == 1 else None


def layout_of(name: str, rows: Table) -> Layout | None:
    """Guess the layout. None means the usual list, in which each line is a place as it is typed."""

    def count(is_known: Callable[[str, str], object], *, state_first: bool) -> int:
        pairs = filter(None, (name_and_state(cells, state_first=state_first) for cells in rows))
        return sum(bool(is_known(*pair)) for pair in pairs)

    if rows and all(len(_texts(cells)) > 2 and cells[0] in states.NAMES for cells in rows):
        raise InputError(
            f"Cannot tell which column of {name} holds the places. Give it a first row of "
            'headings, such as "state,county,notes" or "state,city,notes".'
        )
    first = count(_is_known, state_first=True) > count(_is_known, state_first=False)
    as_counties, as_towns, as_either = (
        count(test, state_first=first) for test in (county_names.called, _is_town, _is_known)
    )
    full = count(county_names.is_full_name, state_first=first) > len(rows) / 2
    if not first:
        are_counties = as_towns < as_counties == as_either >= 0.8 * len(rows)
        return Layout("county", first, full) if are_counties else None
    if as_counties == as_towns:
        raise InputError(
            f"The names in {name} could be those of counties or of towns. Say which in a first "
            'row of headings: "state,county" or "state,city".'
        )
    return Layout("county" if as_counties > as_towns else "city", first, full)


def name_and_state(cells: list[str], *, state_first: bool) -> tuple[str, str] | None:
    texts = _texts(cells)
    if len(texts) == 1:
        texts = texts[0].split(",") if state_first else list(split_off_state(texts[0]) or ())
    if len(texts) != 2:
        return None
    name, state = reversed(texts) if state_first else texts
    code = states.code_of(state) or states.uncovered(state)
    return (name.strip(), code) if code else None


def _texts(cells: list[str]) -> list[str]:
    """The cells that hold words, and not the numbers and codes of AL,01,001,Autauga County,H1."""
    return [text for text in map(place_name, cells) if sum(map(str.isalpha, text)) > 1]


def _is_town(name: str, state: str) -> bool:
    return bool((place := place_if_any(f"{name}, {state}")) and place.is_known)


def _is_known(name: str, state: str) -> bool:
    return _is_town(name, state) or bool(county_names.called(name, state))


def _cell(cells: list[str], n: int) -> str:
    return place_name(cells[n]) if n < len(cells) else ""


def _column(rows: Table, n: int) -> list[str]:
    return [text for cells in rows if (text := _cell(cells, n))]


def has_full_names(rows: Table, n: int, roles: list[str | None]) -> bool:
    """Whether most of the column's cells are full names of counties, such as "Collin County".

    A name such as "Norfolk city" is not counted either way, since it is a town's too.
    """
    votes, of_states = [], [each for each, role in enumerate(roles) if role == "state"]
    for cells in rows:
        if (text := _cell(cells, n)) and not states.code_of(text):
            codes = filter(None, (states.code_in_table(_cell(cells, each)) for each in of_states))
            name, state = split_off_state(text) or (text, next(codes, ""))
            if not name.lower().endswith(" city"):
                is_full = county_names.is_full_name(name, state) if state else name.endswith(_KINDS)
                votes.append(is_full)
    return sum(votes) > len(votes) / 2
