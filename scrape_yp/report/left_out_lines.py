"""How an export accounts for every business that it left out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from scrape_yp.db.businesses import websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.lists import breakdown, lead_queries
from scrape_yp.db.lists.choice import MERGED, Choice, LeftOut
from scrape_yp.db.reports import census, overview
from scrape_yp.db.reports.overview import Group, Ids
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import option, phrase
from scrape_yp.places.area_names import towns_in
from scrape_yp.places.areas import Area
from scrape_yp.places.place_names import Place
from scrape_yp.places.zips import letters
from scrape_yp.report.hints import Speller, how_to_look
from scrape_yp.words import counted


def lines(
    database: Database, ids: Ids, filters: Filter, choice: Choice, spell: Speller
) -> Iterator[str]:
    """What was left out, and where a filter went by something that is not known."""
    others = [each for each in choice.left_out if each.reason != MERGED]
    if others:
        why = ", ".join(reasons(database, ids, filters, replace(choice, left_out=others), spell))
        count = len(choice.ids) + sum(len(each.ids) for each in others)
        total = counted(count, "business", "businesses")
        if choice.ids:
            yield f"The list has {len(choice.ids):,} of {total}. Of the others, {why}."
        else:
            yield f"The list has 0 of {total}: {why}."
    if merged := choice.count_of(MERGED):
        listings = counted(merged, "further listing was", "further listings were")
        yield f"{listings} merged into the list's rows, so that each business is there once."
    yield from notes(database, ids, filters, choice)


def reasons(
    database: Database, ids: Ids, filters: Filter, choice: Choice, spell: Speller
) -> list[str]:
    """For each of `choice.left_out`, how many they are and why."""
    left_out = choice.left_out
    if filters.undelivered:  # no command is needed: its job looks when it wants more leads
        return [_reason(each, "not yet", None) for each in left_out]
    has_visited = any(each.in_doubt for each in left_out) and websites.has_any(database)
    cure = partial(how_to_look, spell, ids is not None or filters.known_from_cards() != Filter())
    return [_reason(each, "not fully" if has_visited else "never", cure) for each in left_out]


def notes(database: Database, ids: Ids, filters: Filter, choice: Choice) -> Iterator[str]:
    # Only a merged list knows which leads both sources have.
    if filters.merge and len(filters.source) != 1:
        yield from _on_sources(database, choice)
    if any(each.in_doubt for each in choice.left_out):
        queue = census.take(database, overview.with_follow_ups(database, ids))
        waiting = {"business page": queue.details.unfinished, "website": queue.websites.unfinished}
        if to_fetch := [counted(count, name) for name, count in waiting.items() if count]:
            yield f"There may be more: {' and '.join(to_fetch)} to fetch."
    if choice.gone and filters.gone is not True:
        verb = "is" if len(choice.gone) == 1 else "are"
        yield f"{len(choice.gone):,} in the list {verb} gone from the site."
    if filters.area:
        yield from filters.area.notes
    if filters.area and (
        unplaced := len(choice.ids) - lead_queries.count_with(database, choice, "zip")
    ):
        verb = "has" if unplaced == 1 else "have"
        yield f"{unplaced:,} in the list {verb} no ZIP code, and so may be outside the area."
    if filters.area and (towns := _unsearched(database, ids, filters.area)):
        yield (
            f"{counted(len(towns), 'town')} {filters.area.name} had no search, such as {towns[0]}. "
            "To cover them, crawl the area with a category."
        )
    goes_by_website = filters.has_website is not None or "domain" in (filters.unique_by or ())
    if (goes_by_website or filters.website_is) and (
        searches := overview.size(database, Group.SALVAGED, ids)
    ):
        yield (
            f"Warning: the cards of {counted(searches, 'search', 'searches')} could not be read, "
            "so those businesses seem to have no website. "
            + phrase("`progress` names the searches.", page="See Searches.")
        )


def on_other_towns(database: Database, ids: Ids, filters: Filter, choice: Choice) -> Iterator[str]:
    """For a list that was asked for by town: how many of its leads are in other towns."""
    if ids is None or filters.area or filters.located_in:
        return
    places = [search.place for search in overview.members(database, Group.SEARCHES, ids)]
    if not all("," in place for place in places):  # a ZIP code has no comma
        return
    searched, towns = set(map(letters, places)), breakdown.of(database, choice).towns
    elsewhere = sum(n for town, n in towns.items() if town and letters(town) not in searched)
    if elsewhere:
        yield (
            f"{elsewhere:,} in the list {'is' if elsewhere == 1 else 'are'} in other towns, which "
            f"Yellow Pages lists too. To leave those out, add {option('located_in', places[0])}"
            + (", and the same for each other town." if len(searched) > 1 else ".")
        )


def _on_sources(database: Database, choice: Choice) -> Iterator[str]:
    from_overture, only_there = lead_queries.count_by_source(database, choice)
    if from_overture and only_there < len(choice.ids):
        yield (
            f"Overture gave {counted(from_overture, 'lead')}, of which Yellow Pages also has "
            f"{from_overture - only_there:,}. Yellow Pages added "
            f"{len(choice.ids) - from_overture:,}."
        )


def _reason(left_out: LeftOut, how_far: str, cure: Callable[[str], str] | None) -> str:
    text = counted(len(left_out.ids), left_out.reason.singular, left_out.reason.plural)
    if left_out.in_doubt and left_out.look_up:
        how = f": {cure(left_out.look_up)}" if cure else ""
        text += f" ({left_out.in_doubt:,} {how_far} looked into{how})"
    return text


def _unsearched(database: Database, ids: Ids, area: Area) -> list[Place]:
    searches = overview.members(database, Group.SEARCHES, ids)
    searched = {letters(search.place) for search in searches}
    return [town for town in towns_in(area) if letters(str(town)) not in searched]
