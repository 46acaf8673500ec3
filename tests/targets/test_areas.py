"""Radii, counties and states, and the names of trades."""

import gzip

import pytest

from scrape_yp.errors import InputError
from scrape_yp.places import zips
from scrape_yp.targets.categories import matching
from scrape_yp.targets.filter_flags import filter_of
from scrape_yp.targets.request import Request
from scripts import build_zips


def job(flags=None, categories=("roofers",), **request):
    return Request(categories, **request).plan("", filter_of(flags or {}))


def places(*arguments, **request):
    return [search.place for search in job(*arguments, **request).searches]


def test_the_table_is_what_the_script_makes():
    assert gzip.decompress(zips.TABLE.read_bytes()).decode() == build_zips.table()


def test_a_radius_has_bigger_and_nearer_towns_first_and_crosses_state_lines():
    towns = places({"near": "Dallas, TX", "miles": 30})
    assert towns[0] == "Dallas, TX"
    assert towns.index("Plano, TX") < towns.index("Wylie, TX") < towns.index("Copeville, TX")
    assert "Waco, TX" not in towns
    assert {"Kansas City, MO", "Kansas City, KS"} <= set(places({"near": 64105, "miles": 5}))
    assert places({"near": "Plano, TX", "miles": 0.001}) == ["Plano, TX"]


def test_each_town_has_all_its_categories_before_the_next():
    searches = job({"county": "Rockwall, TX"}, ["a", "b"]).searches
    assert [s.path for s in searches[:3]] == [
        "/rockwall-tx/a",
        "/rockwall-tx/b",
        "/royse-city-tx/a",
    ]


def test_only_an_areas_searches_stop_at_the_edge():
    county = {"county": "Rockwall, TX"}
    searches = job(county, places=["Fate, TX", "Waco, TX"]).searches
    assert [search.place for search in searches if not search.edge] == ["Fate, TX", "Waco, TX"]
    assert not any(search.edge for search in job(county, to_the_end=True).searches)
    assert not any(search.edge for search in job(states=["PR", "RI"]).searches)
    assert all(search.edge for search in job(states=["RI"], all_towns=True).searches)


def test_states():
    assert len(places(states=["TX"], all_towns=True)) == 1470
    assert "San Juan, PR" in places(states=["PR"])
    everywhere = places(states=["all"], all_towns=True)
    assert len({place[-2:] for place in everywhere}) == 51
    assert everywhere[0] == "New York, NY"
    assert len(places(states=["ALL"], min_population=2_500_000)) == 4


@pytest.mark.parametrize(
    ("typed", "county"),
    [
        ("collin tx", "Collin County"),
        ("Collin Co., Texas", "Collin County"),
        ("Saint Louis, MO", "St. Louis County"),
        ("Baltimore City, MD", "Baltimore City"),
        ("De Kalb, GA", "DeKalb County"),
        ("Orleans, LA", "Orleans Parish"),
        ("Doña Ana, NM", "Dona Ana County"),
    ],
)
def test_counties_as_people_type_them(typed, county):
    ((name, _),) = filter_of({"county": typed}).area.counties
    assert name.lower() == county.lower()


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ({"near": "Dallas, TX"}, "Give both a town"),
        ({"miles": 5}, "Give both a town"),
        ({"near": "Dallas, TX", "miles": 0}, "above 0"),
        ({"near": "Dallas, TX", "miles": float("nan")}, "above 0"),
        ({"near": "Dalas, TX", "miles": 5}, "Did you mean Dallas"),
        ({"county": "Collin"}, "needs its state"),
        ({"county": "Plano, TX"}, "Collin County, TX"),
        ({"located_in": "Dalas, TX"}, "Did you mean Dallas"),
    ],
)
def test_an_area_that_cannot_be_drawn_is_refused(flags, says):
    with pytest.raises(InputError, match=says):
        filter_of(flags)


@pytest.mark.parametrize(
    ("word", "first"),
    [
        ("roofers", "Roofing Contractors"),
        ("plummer", "Plumbers"),
        ("lawyers", "Attorneys"),
        ("DENTIST", "Dentists"),
        ("pest control", "Pest Control Services"),
        ("hvac", "Air Conditioning Service & Repair"),
    ],
)
def test_a_trade_is_found_by_what_people_call_it(word, first):
    assert first in [name for name, _ in matching(word, {})][:2]


def test_names_that_were_seen_come_first():
    assert matching("roof", {"Roof Cleaning": 3, "Bars": 9})[0] == ("Roof Cleaning", 3)
    assert matching("xyzzy", {}) == []


@pytest.mark.parametrize("town", ["Leander, TX", "Edinburg, TX", "Roswell, NM", "Napa, CA"])
def test_a_town_whose_zips_lie_far_apart_is_in_its_own_radius(town):
    assert town in places({"near": town, "miles": 3})


def test_a_zip_after_its_town_is_the_place():
    assert places({"near": "Houston, TX 77339", "miles": 5}) == places({"near": 77339, "miles": 5})
    assert filter_of({"located_in": "Plano, TX 75023"}).located_in.codes == ("75023",)


def test_a_county_has_one_name_and_located_in_knows_it_bare():
    assert {"Anchorage, AK", "Eagle River, AK"} <= set(places({"county": "Anchorage, AK"}))
    assert filter_of({"located_in": "Collin, TX"}).located_in.name == "in Collin County, TX"


def test_a_place_beside_an_area_is_warned_of_only_if_it_lies_outside():
    county = {"county": "Rockwall, TX"}
    assert "keep to the area" in job(county, places=["Waco, TX"]).warnings[0]
    assert job(county, places=["Fate, TX"]).warnings == []


def test_no_county_is_split_between_two_spellings():
    named = {(entry.state, entry.county) for entry in zips.everywhere()}
    longer = {(state, f"{name} {end}") for state, name in named for end in ("County", "Municipio")}
    assert not named & longer
