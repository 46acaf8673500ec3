"""Counties as people name them, and the tables of counties that they download."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.errors import InputError
from scrape_yp.places import counties, states, zips
from scrape_yp.places.area_names import area_of, location_of, towns_in
from scrape_yp.places.county_names import county_of
from tests.targets.test_target_file import read, workbook


def towns(*names):
    return {str(town) for town in towns_in(area_of(None, None, names))}


def searched(content):
    return {search.place for search in read(content, ["bars"]).searches}


CENSUS_WORKBOOK = [
    ["table with row headers in column A and column headers in rows 3 through 4"],
    ["Annual Estimates of the Resident Population for Counties: April 1, 2020 to July 1, 2023"],
    ["Geographic Area", "April 1, 2020 Estimates Base", "Population Estimate (as of July 1)"],
    [None, None, 2020, 2021],
    ["United States", 9, 9, 9],
    ["North Carolina", 9, 9, 9],
    [".Mecklenburg County, North Carolina", 9, 9, 9],
    [".Cabarrus County, North Carolina", 9, 9, 9],
    ["Note: The estimates are developed from a base that incorporates the 2020 Census."],
    ["Suggested Citation:"],
    ["Release Date: March 2024"],
]
TWO_COUNTIES = [
    "NC,Mecklenburg\nNC,Cabarrus",
    "North Carolina\tMecklenburg County\nnc\tCABARRUS\t",
    '"NC, Mecklenburg"\n"NC, Cabarrus"',
    "Mecklenburg,NC\nCabarrus,NC",
    "Mecklenburg County, NC  # Charlotte\nCabarrus Co. NC",
    "NC,37,119,Mecklenburg County,H1\nNC,37,025,Cabarrus County,H1\nAS,60,010,Eastern District,H1",
    "37119;Mecklenburg;NC\n37025;Cabarrus;NC",
    "state,county,county_name\nNC,119,Mecklenburg\nNC,25,Cabarrus\nTotal,,",
    "state,county,county_name\n37,119,Mecklenburg County\n37,025,Cabarrus County",
    "county_name,state_name,state,county\nMecklenburg,North Carolina,37,119.0\n"
    "Cabarrus,North Carolina,37,25.0",
    "SUMLEV,STATE,COUNTY,STNAME,CTYNAME\n040,37,000,North Carolina,North Carolina\n"
    "050,37,119,North Carolina,Mecklenburg County\n050,37,025,North Carolina,Cabarrus County",
    "USPS\tGEOID\tNAME\tALAND   \nNC\t37119\tMecklenburg County\t9\nNC\t37025\tCabarrus County\t9",
    "STATEFP,COUNTYFP,GEOID,NAME,NAMELSAD\n37,119,37119,Mecklenburg,Mecklenburg County\n"
    "37,025,37025,Cabarrus,Cabarrus County",
    'GEO_ID,NAME,P1\nGeography,Geographic Area Name,Total\n1,"Mecklenburg County, North Carolina",9'
    '\n2,"Cabarrus County, North Carolina",9',
    'NAME,state,county\n"Mecklenburg County, North Carolina",37,119\n'
    '"Cabarrus County, North Carolina",37,025',
    "fips,name,state\n0,UNITED STATES,NA\n37000,NORTH CAROLINA,NC\n37119,Mecklenburg County,NC\n"
    "37025,Cabarrus County,NC",
    "statefp,countyfp,name\n37,119,Mecklenburg County\n37,025,Cabarrus County",
    "County or equivalent[a]\tState or equivalent\tCounty seat[4]\n"
    "Mecklenburg[12]\t\xa0North Carolina\tCharlotte\nCabarrus †\t\xa0North Carolina\tConcord",
    workbook(Table=CENSUS_WORKBOOK),
]


@pytest.mark.parametrize("content", TWO_COUNTIES, ids=range(len(TWO_COUNTIES)))
def test_the_same_counties_however_the_table_is_laid_out(content):
    assert searched(content) == towns("Mecklenburg, NC", "Cabarrus, NC")


@pytest.mark.parametrize(
    ("content", "places"),
    [
        ("TX,Plano\nTX,Austin", "Plano, TX|Austin, TX"),
        ("Dallas,TX\nAustin,TX", "Dallas, TX|Austin, TX"),
        ("Norfolk city, Virginia\nRichmond city, Virginia", "Norfolk, VA|Richmond, VA"),
        ("USPS,GEOID,NAME\nVA,1,Norfolk city\nVA,2,Richmond city", "Norfolk, VA|Richmond, VA"),
        ("USPS,GEOID,NAME\nPA,1,Indiana borough\nPA,2,Media borough", "Indiana, PA|Media, PA"),
        ("city,county,state\nDallas,Dallas County,48", "Dallas, TX"),
    ],
)
def test_towns_stay_towns_though_counties_have_their_names(content, places):
    assert searched(content) == set(places.split("|"))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("TX,Dallas\nTX,Austin", '"state,county" or "state,city"'),
        ("NC,Mecklenburg\nNC,Cabarus\nNC,Wake", 'line 2: .* Did you mean "Cabarrus County, NC"'),
        ("NC,Wake,done\nNC,Ashe,Jefferson", "which column .* holds the places"),
        ("state,county\n37,119", "gives its counties as numbers"),
        ('county,state\n"Wake County, NC",SC', "is not in SC"),
        ("county\nWashington\nFranklin", "needs its state"),
        ("county,state\nShannon,SD", "(?s)Every row .* Oglala Lakota"),
    ],
)
def test_a_table_that_is_unclear_is_refused_with_the_cause(content, says):
    with pytest.raises(InputError, match=says):
        read(content, ["bars"])


def test_a_states_own_row_is_not_the_county_of_that_name():
    assert searched("STNAME,CTYNAME\nUtah,Utah\nUtah,Rich County") == towns("Rich, UT")
    assert searched("state,county\nUT,Utah\nUT,Rich") == towns("Utah, UT", "Rich, UT")
    assert searched("OR,Washington\nOR,Wasco") == towns("Washington, OR", "Wasco, OR")


def test_a_table_for_one_state_need_not_name_it():
    names = ["Acadia", "Allen", "Ascension", "St. Mary", "La Salle"]
    table = "Parish\tFIPS code[6]\n" + "\n".join(f"{name} Parish\t001" for name in names)
    assert searched(table) == towns(*(f"{name}, LA" for name in names))
    assert "Only LA has those counties" in " ".join(read(table, ["bars"]).notes)


def test_a_former_county_is_skipped_with_a_warning_that_names_what_took_its_place():
    rows = ["Manassas Park city,VA", "Bedford city,VA", "Valdez-Cordova Census Area,AK", "Dade,FL"]
    found = read("\n".join(["county_name,state", *rows]), ["bars"])
    assert [search.place for search in found.searches] == ["Manassas, VA"]
    for warning, now in zip(found.warnings, ("Bedford County", "Chugach", "Miami"), strict=True):
        assert now in warning
        assert "skipped" in warning
    with pytest.raises(InputError, match="Oglala Lakota County"):
        county_of("Shannon County, SD")


@pytest.mark.parametrize(
    ("typed", "county"),
    [
        ("Manassas Park, VA", "Manassas Park city"),
        ("Bedford, VA", "Bedford County"),
        ("Dade, GA", "Dade County"),
        ("James City, VA", "James City County"),
        ("City of Richmond, VA", "Richmond City"),
        ("Baltimore, City of, Maryland", "Baltimore City"),
        ("St. Louis (independent city), MO", "St. Louis City"),
        ("County of Roanoke, VA", "Roanoke County"),
        ("City & County of Denver, CO", "Denver County"),
        ("Juneau, City and Borough of, AK", "Juneau City and Borough"),
        ("Lewis & Clark, MT", "Lewis and Clark County"),
        ("Brooklyn, NY", "Kings County"),
        ("Washington, DC", "District of Columbia"),
        ("Capitol Planning Region, Connecticut", "Capitol Planning Region"),
    ],
)
def test_names(typed, county):
    assert county_of(typed)[0] == county


def test_each_of_virginias_cities_has_streets():
    of_state = counties.in_state("VA").items()
    cities = [entries for name, entries in of_state if name.lower().endswith(" city")]
    assert len(cities) == 38
    assert all(any(entry.use == "streets" for entry in entries) for entries in cities)


def test_connecticuts_planning_regions_share_out_its_zips():
    regions = [found for name, found in counties.in_state("CT").items() if "Region" in name]
    assert len(regions) == 9
    assert sorted(entry for found in regions for entry in found) == zips.in_state("CT")
    assert {"Bristol, CT", "Shelton, CT", "Waterbury, CT"} <= towns("Naugatuck Valley, CT")
    assert "Bristol, CT" in towns("Hartford, CT") - towns("Capitol, CT")


@pytest.mark.parametrize(
    "name",
    ["Richmond, VA", "Fairfax, VA", "Roanoke, VA", "Franklin, VA", "Baltimore, MD", "St Louis MO"],
)
def test_a_bare_name_is_the_county_with_a_note_that_the_city_is_separate(name):
    area = area_of(None, None, [name])
    ((county, state),), (note,) = area.counties, area.notes
    assert county.endswith(" County")
    assert "is separate" in note
    assert note in read(f'county\n"{name}"', ["bars"]).notes
    city = note.split('"')[-2]
    assert county_of(city)[0].lower().endswith(" city")
    for clear in ([city], [f"{county}, {state}"], [name, city], ["Norfolk, VA"], ["Bedford, VA"]):
        assert area_of(None, None, clear).notes == ()


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("Richmond, VA", "Richmond, VA"),
        ("Richmond County, VA", "Richmond County, VA"),
        ("Baltimore city, MD", "Baltimore City, MD"),
        ("Queens, NY", "Queens County, NY"),
        ("Orleans Parish, LA", "Orleans Parish, LA"),
        ("Carson City, NV", "Carson City, NV"),
        ("Indiana borough, PA", "Indiana, PA"),
        ("Dallas Co., TX", "Dallas County, TX"),
        ("Capitol Planning Region, CT", "Capitol Planning Region, CT"),
    ],
)
def test_what_located_in_takes_a_name_for(typed, means):
    assert location_of([typed]).name == f"in {means}"


def test_every_county_is_found_by_its_full_name():
    for state in states.NAMES:
        for name in counties.in_state(state):
            assert county_of(f"{name}, {state}") == (name, state)


CELLS = ["NC", "37", "Wake", "Wake County", "Utah", "county", "state", "NAME", "GEOID", "", "AS"]


@given(st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=3), max_size=4), max_size=4))
def test_any_table_gives_searches_or_a_clear_error(rows):
    try:
        found = searched("\n".join(map(",".join, rows)))
    except InputError:
        return
    assert found
