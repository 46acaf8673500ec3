"""The rows of a target file that name counties."""

from scrape_yp.errors import InputError
from scrape_yp.option_names import option
from scrape_yp.places import area_names, county_names, states
from scrape_yp.places.place_names import Place, split_off_state
from scrape_yp.targets.cells import place_name, state_in
from scrape_yp.targets.searches import SearchList


def towns_of(row: dict[str, str], found: SearchList, *, has_full_names: bool) -> list[Place]:
    """The towns of the row's county. A row for a total or a whole state has none, and gets a note.

    `has_full_names` is whether the other rows say "County", which a state's own row would not.
    """
    name, labels = place_name(row["county"]), {place_name(cell).lower() for cell in row.values()}
    if territory := states.uncovered(place_name(row.get("state", ""))):
        found.skip(f"the site does not cover {territory}, so its rows are skipped.")
        return []
    if labels & {"united states", "total"} or _is_a_state(name, row, has_full_names):
        found.note("Among the counties, the rows for a whole state or for a total are skipped.")
        return []
    if not name:
        raise InputError("The place is missing.")
    try:
        area = area_names.area_of(None, None, [_with_state(name, row)])
    except county_names.FormerCounty as former:
        found.skip(f"{former} Its row is skipped.")
        return []
    assert area is not None
    cheaper = f"Each county is searched town by town. {option('county')} does that for less."
    for note in (*area.notes, cheaper):
        found.note(note)
    return area_names.towns_in(area)


def _is_a_state(name: str, row: dict[str, str], has_full_names: bool) -> bool:
    """Whether the row is a whole state's. Beware: Utah has a county called Utah."""
    state = states.code_of(name)
    if not state or (row.get("state") and state_in(row["state"]) != state):
        return False
    if has_full_names:
        return not county_names.is_full_name(name, state)
    return bool(row.get("state")) and not county_names.called(name, state)


def _with_state(name: str, row: dict[str, str]) -> str:
    if not row.get("state"):
        return name
    state, own = state_in(row["state"]), split_off_state(name)
    if not own or county_names.called(name, state):  # Collin Co. is not in Colorado
        return f"{name}, {state}"
    if own[1] != state:
        raise InputError(f"{name} is not in {state}. Correct one of the two.")
    return name
