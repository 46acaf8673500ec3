"""Places as people type them."""

import difflib
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from scrape_yp.errors import InputError
from scrape_yp.option_names import option, phrase
from scrape_yp.places import cities, states, zips
from scrape_yp.places.zips import Zip
from scrape_yp.words import checked_text, slug

COUNTY = re.compile(
    r" (county|co\.?|parish|(city and )?borough|census area|municip\w+|planning region)$", re.I
)

_LONGEST_STATE_NAME = 3  # words
# A spreadsheet drops leading zeros, and may add ".0".
_ZIP = re.compile(r"(\d{3,5})(?:[- ]\d{4}|\.0+)?|(\d{4,5})\d{4}", re.ASCII)
_ZIP_AND_COUNTRY = re.compile(
    r"(?:[, ]+(\d{5})(?:-\d{4})?)?([, ]+(u\.?s\.?(a\.?)?|united states( of america)?))?$", re.I
)
_SLUG = re.compile(r"/?([a-z0-9]+(?:-[a-z0-9]+)*)-([a-z]{2})/?")
# As in the census's tables: "Nampa city", "Nashville-Davidson metropolitan government (balance)".
_KIND_OF_PLACE = re.compile(
    r" (city and borough|city|town|village|borough|municipality|CDP|(charter )?township"
    r"|urban county|(metro\w*|unified|consolidated) government)( \(balance\))?$| \(balance\)$"
)
# "Port Washington" is not a town called Port in Washington.
_HALF_A_NAME = {"port", "fort", "mount", "lake", "new", "north", "south", "east", "west"}
_WELL_KNOWN = 100_000  # people


@dataclass(frozen=True, slots=True)
class Place:
    city: str
    state: str
    inferred_from: str | None = field(default=None, compare=False)  # to be shown to the user
    is_known: bool = field(default=True, compare=False)
    # Another town's ZIP, given with it.
    disputed_by: Zip | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.city}, {self.state}"

    @property
    def warning(self) -> str | None:
        """What the user should be told, if anything. For an unknown place this is slow."""
        if entry := self.disputed_by:
            return f"{entry.code} is in {town(entry.town, entry.state)}, not in {self}."
        return None if self.is_known else f"We know no town called {self}. {_cure(self)}"


@lru_cache(maxsize=100_000)
def place_of(text: str) -> Place:
    """Read a city and its state, a ZIP, the site's slug, or a large city with a unique name."""
    text = checked_text(text, "place").strip(" ,")
    if entry := zip_in(text):
        return replace(town(entry.town, entry.state), inferred_from=f"ZIP {entry.code}")
    if (slugs := _SLUG.fullmatch(text)) and (state := states.code_of(slugs[2])):
        return as_on_the_site(slugs[1], state)
    ending = _ZIP_AND_COUNTRY.search(text)
    assert ending is not None
    name, entry = text[: ending.start()], zips.of_code(ending[1])
    if parts := split_off_state(name):
        return checked_against(_city(*parts, typed=name), entry)
    if entry and zips.gazetteer(entry.state).zips_of(name):
        return checked_against(town(name, entry.state), entry)
    return checked_against(_only_city_called(name), entry)


def zip_in(text: str) -> Zip | None:
    """The ZIP, if the text is a ZIP code and nothing else. An unknown code is an error."""
    if not (digits := _ZIP.fullmatch(text.strip(" ,"))):
        return None
    if entry := zips.of_code(code := (digits[1] or digits[2]).zfill(5)):
        return entry
    raise InputError(f"{code} is not the ZIP code of a US town. Check it, or name the city.")


def checked_against(place: Place, entry: Zip | None) -> Place:
    """Check a place against a ZIP. Suburbs share ZIPs, so only another state's ZIP is an error."""
    if entry is None:
        return place
    if entry.state != place.state:
        raise InputError(
            f"{entry.code} is in {town(entry.town, entry.state)}, not in {place}. Correct one of "
            "the two."
        )
    agrees = zips.letters(place.city) in map(zips.letters, (entry.town, *entry.other_names))
    return place if agrees else replace(place, disputed_by=entry)


def town(name: str, state: str) -> Place:
    """The town, in the post office's spelling if any.

    A larger city keeps its accents and capitals.
    """
    city = cities.called(name, state)
    usual = zips.spelled_out(city.name if city else _capitalised(name))
    postal = zips.gazetteer(state).spelling(usual)
    if postal and zips.letters(postal) not in zips.gazetteer(state).towns:
        postal = zips.spelled_out(postal)  # among the other names, St and Saint are both in use
    keeps_its_name = not postal or (city and slug(usual) == slug(postal))
    return Place(usual if keeps_its_name else postal or "", state, is_known=bool(city or postal))


def as_on_the_site(name: str, state: str) -> Place:
    """The place for a slug from the site. Its spelling is kept, except for St, Ft and Mt."""
    place = town(words := name.replace("-", " "), state)
    is_changed = slug(place.city) not in (slug(words), slug(zips.spelled_out(words)))
    return replace(place, city=_capitalised(words)) if is_changed else place


def split_off_state(text: str) -> tuple[str, str] | None:
    """What comes before the state that the text ends in, and that state."""
    words = list(re.finditer(r"[^\s,]+", text))
    for word in words[1:][-_LONGEST_STATE_NAME:]:
        before, state = text[: word.start()], states.code_of(text[word.start() :])
        name = before.strip(" ,")
        is_half = zips.ABBREVIATIONS.get(slug(name), slug(name)) in _HALF_A_NAME
        if state and ("," in before or not is_half):
            return name, state
    return None


def state_codes(text: str) -> tuple[str, ...]:
    return states.EVERY_STATE if text.strip().lower() == "all" else (state_code(text),)


def state_code(text: str) -> str:
    if code := states.code_of(text):
        return code
    raise InputError(f'"{text}" is not a US state. Give its name or its two letters, such as TX.')


def cities_in(state: str, min_population: int) -> list[Place]:
    """The state's cities with at least so many people, largest first."""
    if min_population < cities.FLOOR:
        raise InputError(
            f"{option('min_population')} cannot be below {cities.FLOOR:,}: the table of cities "
            f"stops there. For every town, however small, give {option('all_towns')} in its place."
        )
    large = (city for city in cities.everywhere() if city.population >= min_population)
    return [town(city.name, state) for city in large if city.state == state]


def _city(name: str, state: str, typed: str) -> Place:
    if not re.search("[a-z]", slug(name)):
        raise InputError(f'The city in "{typed}" has no Latin letters. Write it in English.')
    if re.search(r"[,;|]|^\d+ ", name):
        raise InputError(f'"{typed}" is not one city and its state, such as "Austin, TX".')
    bare = _KIND_OF_PLACE.sub("", name := name.lstrip("."))
    guesses = [name, _unscrambled(name, state), bare]
    if bare != name:
        guesses += [
            bare.removesuffix(" City").removesuffix(" Town"),
            re.split(r"[-/]| \(", bare)[0],
        ]
    places = [town(guess, state) for guess in guesses if slug(guess)]
    return next((place for place in places if place.is_known), town(bare, state))


def _unscrambled(name: str, state: str) -> str:
    """The town that `name` means, if a wrong encoding has garbled its accents and only one fits."""
    if name.isascii():
        return name
    pattern = "[a-z]{0,2}".join(map(zips.letters, re.split(r"[^\0-\x7f]+", name)[:9]))
    fits = [key for key in zips.gazetteer(state).towns if re.fullmatch(pattern, key)]
    return fits[0] if len(fits) == 1 else name


def _only_city_called(text: str) -> Place:
    matches = cities.all_called(text)
    if len(matches) == 1 and matches[0].population >= _WELL_KNOWN:
        return replace(town(matches[0].name, matches[0].state), inferred_from=f'"{text}"')
    if matches:
        options = " or ".join(f'"{city.name}, {city.state}"' for city in matches[:3])
        raise InputError(f'Which state is "{text}" in? Write it as {options}.')
    if code := states.code_of(text):
        raise InputError(
            f'"{text}" is a whole state. Name a city, or use {option("states", code)}.'
        )
    if re.search(r"\d", text):
        raise InputError(
            f'"{text}" is not one place, such as "Austin, TX" or 78701. '
            + phrase("In a file, give the columns headings.", page="Put each on a line of its own.")
        )
    raise InputError(f'"{text}" needs its state, as in "Austin, TX", or a ZIP code in its place.')


def _capitalised(name: str) -> str:
    is_one_case = name.islower() or name.isupper()
    return re.sub(r"[^\s-]+", lambda word: word[0].capitalize(), name) if is_one_case else name


def _cure(place: Place) -> str:
    name, state, towns = place.city, place.state, zips.gazetteer(place.state).towns
    if COUNTY.search(name):
        return (
            "The site takes a county for one town in it. For them all, use "
            f'{option("county", str(place))}, or in a file the heading "county".'
        )
    if radius := re.search(r"(?i)(\d{1,4}) ?mi(?:les?)?\b.*?(?:of|from|around) (.+)", name):
        near, miles = option("near", f"{radius[2]}, {state}"), option("miles", int(radius[1]))
        return f"For a radius, use {near} {miles}."
    if re.search(r"(?i)\b(near|around|area|metro|greater|miles?)\b", name):
        return f"For the towns around a place, use {option('near')} and {option('miles')}."
    if re.search(r"(?i) (and|or) |[&+/]", name):
        return f"Name each town by itself, with {option('places')} or on a row of its own."
    if re.search(r"(?i) in ", name):
        return f"Give the category with {option('categories')}, and only the town as the place."
    keys = sorted(towns, key=lambda key: -len(towns[key]))
    close = difflib.get_close_matches(zips.letters(name), keys, n=3, cutoff=0.75)
    if options := " or ".join(str(town(key, state)) for key in close[:2]):
        return f"Did you mean {options}?"
    elsewhere = cities.all_called(name)
    return f"Did you mean {name}, {elsewhere[0].state}?" if elsewhere else "Check its spelling."
