import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.places import cities
from scrape_yp.places.place_names import cities_in, place_of
from scrape_yp.targets.request import Request
from scrape_yp.targets.searches import SearchList


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("austin tx", "Austin, TX"),
        ("Austin, Texas", "Austin, TX"),
        (" AUSTIN,TX ", "Austin, TX"),
        ("Austin,\xa0TX 78701, USA", "Austin, TX"),
        ("St. Louis", "Saint Louis, MO"),
        ("port st lucie fl", "Port Saint Lucie, FL"),
        ("Ft Worth, TX", "Fort Worth, TX"),
        ("charleston west virginia", "Charleston, WV"),
        ("Washington, D.C.", "Washington, DC"),
        ("new york new york", "New York, NY"),
        ("West, TX", "West, TX"),
        ("Fairfield County, CT", "Fairfield County, CT"),
        ("63366", "O Fallon, MO"),
        ("O'Fallon, MO", "O Fallon, MO"),
        ("McLean, VA", "Mc Lean, VA"),
        ("mccook ne", "Mc Cook, NE"),
        ("Mc Kinney, TX", "McKinney, TX"),
        ("Coeur d'Alene, ID", "Coeur D Alene, ID"),
        ("Lees Summit, MO", "Lee's Summit, MO"),
        ("boise-id", "Boise, ID"),
        ("Nampa city, Idaho", "Nampa, ID"),
        ("Bethesda CDP, MD", "Bethesda, MD"),
        ("Kansas City, MO", "Kansas City, MO"),
        ("Kansas City city, Missouri", "Kansas City, MO"),
        ("texas city tx", "Texas City, TX"),
        (".Boise City city, Idaho", "Boise, ID"),
        ("Nashville-Davidson metropolitan government (balance), Tennessee", "Nashville, TN"),
        ("Waco, Tex.", "Waco, TX"),
        ("Duluth, Minn.", "Duluth, MN"),
        ("Ca\u2013on City, CO", "Cañon City, CO"),
        ("Espa¤ola, NM", "Espanola, NM"),
        ("Plano 75023", "Plano, TX"),
        ("new york city", "New York, NY"),
        ("2138", "Cambridge, MA"),
        ("2138.0", "Cambridge, MA"),
        ("02138-1234", "Cambridge, MA"),
    ],
)
def test_places_as_people_type_them(typed, place):
    assert str(place_of(typed)) == place


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("Springfield", 'Which state is "Springfield" in'),
        ("Paris", "Which state"),
        ("Texas", "--state TX"),
        ("West Virginia", "--state WV"),
        ("Port Washington", "state"),
        ("Toronto, ON", "needs its state"),
        ("plumbers, Austin, TX", "not one city"),
        ("12 Main St Austin TX", "not one city"),
        ("Москва, TX", "no Latin letters"),
        ("\x1b[32mAustin\x1b[0m, TX", "terminal codes"),
        ("Plano, TN 75023", "75023 is in Plano, TX"),
        ("00000", "not the ZIP code"),
        ("09001", "not the ZIP code"),
    ],
)
def test_a_place_that_could_be_misread_is_refused(typed, says):
    with pytest.raises(InputError, match=says):
        place_of(typed)


@given(
    st.text()
    | st.from_regex(r"(St\.? |[a-z]{1,5}[ ,]{1,2}|\d{1,6} ?){1,3}(TX|new york)?", fullmatch=True)
)
def test_any_text_is_a_place_that_reads_back_the_same_or_a_clear_error(text):
    try:
        place = place_of(text)
    except InputError:
        return
    assert place_of(str(place)) == place


def test_a_state_expands_to_its_cities_largest_first():
    places = list(map(str, cities_in("TX", 900_000)))
    assert places[0] == "Houston, TX"
    assert "Austin, TX" in places
    assert (
        len(places) < 10 < 100 < len(cities_in("TX", 20_000)) < len(cities_in("TX", cities.FLOOR))
    )


@pytest.mark.parametrize(("floor", "says"), [(14_999, "--all-towns"), (10**8, "no city")])
def test_a_population_that_the_table_cannot_serve_is_refused(floor, says):
    with pytest.raises(InputError, match=says):
        Request(["roofers"], states=["TX"], min_population=floor).plan("", Filter())


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("Dalas, TX", "Did you mean Dallas, TX"),
        ("Austin and Dallas, TX", "with -l"),
        ("within 40 miles of Dallas, TX", '--near "Dallas, TX" --miles 40'),
        ("Collin County, TX", '--county "Collin County, TX"'),
        ("Houston, TX 75201", "75201 is in Dallas, TX, not in Houston, TX"),
        ("Spokane, TX", "Spokane, WA"),
    ],
)
def test_a_doubtful_place_is_added_with_a_warning(typed, says):
    job = Request(["roofers"], [typed, "Murphy, TX 75094", "Harlem, NY"]).plan("", Filter())
    (warning,) = job.warnings
    assert (says in warning, len(job.searches)) == (True, 3), warning


@pytest.mark.parametrize("place", ["coeur-d-alene-id", "mclean-va", "mt-zion-il", "o-hare-il"])
def test_the_town_of_a_pasted_address_is_left_as_it_is(place):
    found = SearchList("http://127.0.0.1:9")
    found.add_url(f"https://www.yellowpages.com/{place}/roofers")
    assert [search.path for search in found.searches] == [f"/{place}/roofers"]


@pytest.mark.parametrize(
    "url",
    [
        "https://www.yellowpages.com/search?search_terms=Bar+%26+Grills&geo_location_terms=St.%20Louis%2C+MO",
        "https://www.yellowpages.com/search?geo_location_terms=63101&search_terms=bar%20grills&page=3",
        "yellowpages.com/saint-louis-mo/bar-grills/?page=2#top",
        "http://127.0.0.1:9/st-louis-mo/Bar-Grills",
    ],
)  # fmt: skip
def test_a_pasted_address_is_the_same_search(url):
    found = SearchList("http://127.0.0.1:9")
    found.add_url(url)
    assert [search.path for search in found.searches] == ["/saint-louis-mo/bar-grills"]


@pytest.mark.parametrize(
    ("url", "says"),
    [
        ("https://me:secret@yellowpages.com.example/austin-tx/plumbers", "not a link to"),
        ("http://[", "not a link to"),
        ("https://www.yellowpages.com/austin-tx/mip/some-shop-7", "not a list of results"),
        ("https://www.yellowpages.com/search?search_terms=plumbers", "not a list of results"),
    ],
)
def test_other_addresses_are_refused(url, says):
    with pytest.raises(InputError, match=says) as caught:
        SearchList("http://127.0.0.1:9").add_url(url)
    assert "secret" not in str(caught.value)
