"""What the cells of one row of a target file say. A row that could mean two things is an error."""

import re

from scrape_yp.errors import InputError
from scrape_yp.places import states
from scrape_yp.places.place_names import (
    Place,
    checked_against,
    place_of,
    split_off_state,
    state_code,
    zip_in,
)
from scrape_yp.words import tidy

_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]?|n/a|null|none|nan|-+", re.IGNORECASE)
_FOOTNOTE_MARKS = re.compile(r"\[[^][]{1,12}\]|[*\u2020\u2021]")
_SITE_PATH = re.compile(r"/?([a-z0-9-]+-[a-z]{2})/([a-z0-9-]+)/?")


def value(cells: list[str], n: int) -> str:
    cell = cells[n].strip() if n < len(cells) else ""
    if "\n" in cell:
        raise InputError("A cell holds more than one line. Give each search a row of its own.")
    cell = re.sub(r'^="(.*)"$|^\'(\d+)$', lambda text: text[1] or text[2] or "", cell)  # kept zeros
    return "" if _NO_VALUE.fullmatch(cell) else cell


def place_name(cell: str) -> str:
    """The cell without footnote marks, a comment, or the dot by which the census indents a row."""
    return _FOOTNOTE_MARKS.sub("", tidy(cell) or "").partition(" # ")[0].lstrip(".").strip()


def agreed(cells: list[str], columns: list[int]) -> str:
    """A column's value.

    Only the state may have several columns, and they must name the same one.
    """
    if len(columns) == 1:
        return value(cells, columns[0])
    texts = [text for n in columns if (text := tidy(value(cells, n)))]
    # A name if there is one, or else a number.
    given = [text for text in texts if not text.isdigit()] or texts[:1]
    if given[1:] and len({states.uncovered(text) or state_code(text) for text in given}) > 1:
        raise InputError(f"{' and '.join(given)} are different states. Correct one of the two.")
    return given[0] if given else ""


def query(text: str) -> dict[str, str] | None:
    """The category and the place in "roofers in Boise, ID", or in boise-id/roofers."""
    if path := _SITE_PATH.fullmatch(text):
        return {"category": path[2].replace("-", " "), "location": path[1]}
    words = list(re.finditer(r"(?i),? (?:in|near) ", text[:500]))
    if not words or ((whole := place_if_any(text)) and whole.is_known):  # Lake in the Hills, IL
        return None
    splits = [(text[: word.start()], text[word.end() :]) for word in words]
    places = {split: place for split in splits if (place := place_if_any(split[1]))}
    best = max(places, key=lambda split: (places[split].is_known, -len(split[0])), default=None)
    return {"category": best[0], "location": best[1]} if best else None


def bare_query(text: str) -> dict[str, str] | None:
    """The category and the place in "roofers Boise ID", unless the whole text is a known place."""
    words = text[:500].split()
    for start in range(1, len(words) - 1) if split_off_state(text) else ():
        if (place := place_if_any(rest := " ".join(words[start:]))) and place.is_known:
            whole = place_if_any(text)
            found = {"category": " ".join(words[:start]).rstrip(","), "location": rest}
            return None if whole and whole.is_known else found
    return None


def place_in(row: dict[str, str], *, may_guess: bool) -> Place:
    """The place that all of the row's cells agree on."""
    location, zip_code = row.get("location", ""), row.get("zip")
    name = location if "," in location else row.get("city") or location
    state = state_in(row["state"]) if row.get("state") else None
    by_zip = place_of(zip_code) if zip_code else None
    if name and "," not in name and not name[0].isdigit():
        city, _, last_word = name.replace("-", " ").rpartition(" ")
        has_state = len(last_word) == 2 and city and states.code_of(last_word)
        if state and not has_state:
            name = f"{name}, {state}"
        elif by_zip and zip_code and not has_state:
            named = checked_against(place_of(f"{name}, {by_zip.state}"), zip_in(zip_code))
            if named.disputed_by:
                raise InputError(f'{zip_code} is in {by_zip}, not "{tidy(name)}". Add the state.')
            name = str(named)
    place = place_of(name) if name else by_zip
    if place is None:
        raise InputError("The place is missing.")
    if name and place.inferred_from and not name[0].isdigit() and not may_guess:
        raise InputError(f'Which state is "{tidy(name)}" in? Give it in a column headed "state".')
    if state and place.state != state:
        raise InputError(f"{place} is not in {state}. Correct one of the two.")
    return checked_against(place, zip_in(zip_code)) if zip_code and name else place


def state_in(cell: str) -> str:
    return states.code_in_table(text := place_name(cell)) or state_code(text)


def place_if_any(text: str) -> Place | None:
    try:
        return place_of(text)
    except InputError:
        return None
