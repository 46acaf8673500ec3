"""Trades in Overture's names. SAVED_OVERTURE names the folder with the real sample, if any."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scrape_yp.sources import yellowpages
from scrape_yp.sources.overture.trades import accepted_names, names_for, own_names
from scrape_yp.targets.categories import matching, overture_matching
from scripts.build_overture_names import table


@pytest.fixture(scope="module")
def hierarchies():
    folder = os.environ.get("SAVED_OVERTURE")
    if not folder:
        pytest.skip("SAVED_OVERTURE does not name the folder with boulder.parquet")
    places = pq.read_table(Path(folder, "boulder.parquet"), columns=["taxonomy"])["taxonomy"]
    return [place["hierarchy"] for place in places.to_pylist() if place and place["hierarchy"]]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("roofers; roofer; ROOFING; Roofing Contractors; roofing-contractors", "roofing"),
        ("plumbers; plumbing", "plumbing"),
        ("lawyers; attorneys; attorney or law firm", "attorney_or_law_firm"),
        ("dentists; dental_clinic", "dental_clinic"),
        ("hvac; Heating & Air", "hvac_service"),
        ("realtors", "real_estate_agent"),
        ("electricians", "electrician"),
        ("painters", "painting"),
        ("landscapers", "landscaping"),
        ("mechanics", "automotive_repair"),
        ("gyms", "gym"),
        ("vets", "veterinarian"),
        ("CPAs", "accountant"),
        ("doctors; physicians", "doctor"),
        ("chiropractors", "chiropractic"),
        ("restaurants", "restaurant"),
        ("Bar & Grills; bar and grill", "bar_and_grill_restaurant"),
        ("bakery; bakeries", "bakery"),
        ("car washes; carwash", "car_wash"),
    ],
)
def test_a_trade_is_the_same_however_it_is_typed(typed, name):
    [names] = {names_for(trade) for trade in typed.split(";")}
    assert name in names


@pytest.mark.parametrize("trade", ["rofers", "dragon tamers", "", "&", "and", "屋根"])
def test_an_unknown_trade_is_not_guessed(trade):
    assert names_for(trade) == frozenset()


def test_a_renamed_category_has_all_its_spellings_and_nothing_broader():
    assert names_for("attorneys") == {"attorney_or_law_firm", "lawyer"}
    assert names_for("dentists") == {"dental_clinic", "dentist"}


def test_only_starter_names_without_a_counterpart_are_unmapped():
    assert [name for name in yellowpages.starter_categories() if not names_for(name)] == [
        "Banquet Halls & Reception Facilities",
        "Plumbing-Drain & Sewer Cleaning",
        "Title Companies",
    ]


def test_overtures_own_names_stand_for_themselves():
    assert own_names() == sorted(set(own_names()))
    assert [name for name in own_names() if name not in names_for(name.replace("_", " "))] == []


def test_every_name_that_a_trade_is_mapped_to_is_overtures():
    spellings = {name for own in own_names() for name in names_for(own)}
    assert {name for trade in accepted_names() for name in names_for(trade)} == spellings


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("rofers", "roofing"),
        ("plummer", "plumbing"),
        ("lawyers", "attorney_or_law_firm"),
        ("dentsts", "dental_clinic"),
        ("hvac", "hvac_service"),
    ],
)
def test_the_nearest_name_comes_first_and_no_trade_is_suggested_twice(words, first):
    nearest = overture_matching(words)
    assert nearest[0] == first
    assert len(set(map(names_for, nearest)) - {frozenset()}) == len(nearest)


def test_nonsense_is_near_no_name_and_no_words_list_them_all():
    assert overture_matching("xyzzy") == []
    assert overture_matching("") == own_names()


def test_the_directory_is_searched_with_the_same_everyday_words():
    assert matching("realtors", {})[0] == ("Real Estate Agents", 0)


def test_the_table_leaves_out_ambiguous_older_names_and_adds_those_of_real_rows(tmp_path):
    rows = ["hierarchy\tolder_name", "a\tshared", "a > b\tshared", "a > c\ta", "a > d\told", "e\t"]
    (tmp_path / "taxonomy.tsv").write_text("\n".join(rows))
    places = pa.table({"taxonomy": [{"hierarchy": ["a", "new"]}, {"hierarchy": None}, None]})
    pq.write_table(places, tmp_path / "places.parquet")
    credit, *lines = table(tmp_path / "taxonomy.tsv", [tmp_path / "places.parquet"]).splitlines()
    assert "Overture Maps Foundation" in credit
    assert lines == ["a", "b", "c", "d\told", "e", "new"]


@pytest.mark.parametrize(
    ("trade", "name"), [("lawyers", "attorney_or_law_firm"), ("dentists", "dental_clinic")]
)
def test_a_trade_finds_exactly_the_real_places_under_its_category(hierarchies, trade, name):
    found = [hierarchy for hierarchy in hierarchies if names_for(trade) & set(hierarchy)]
    assert found
    assert found == [hierarchy for hierarchy in hierarchies if name in hierarchy]


def test_every_name_of_a_real_place_is_one_of_overtures_own(hierarchies):
    assert {name for hierarchy in hierarchies for name in hierarchy} <= set(own_names())
