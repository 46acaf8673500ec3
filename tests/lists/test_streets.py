"""Street addresses as people write them."""

import random
from itertools import combinations

import pytest

from scrape_yp.leads.streets import parse, street_words

SPELLINGS = [  # each line is one street address, and no two lines are the same one
    "30 W 26th St|30 West 26 Street|30 W. Twenty-Sixth St.|30 W 26 th St|30 26th St W|30 W 26th",
    "30 E 26th St|30 East 26th Street, 2nd Floor|30 E 26th St 2nd Floor|30 E 26th St Fl 2",
    "30 W 27th St|30, W 27th St|30A W 27th St|30-A W 27th St|30 1/2 W 27th St",
    "30 W 27th Ave|30 W 27 Av",
    "1 Fifth Ave|One 5th Avenue|1 FIFTH AVE #3|1 5th Ave (rear)",
    "2041 Broadway|2041 Broadway St|2041 N Broadway|2041 Broadway 314|2041 Broadway Ste 314C",
    "100 Main St|Suite 2, 100 Main St|Ste 2 100 Main St|Oak Mall, 100 Main Street|100-102 Main St",
    "102 Main St|One Oak Plaza, 102 Main St|102 Main St B|102 Main St, Austin, TX 78701",
    "37-12 82nd St|3712 82 Street",
    "37-14 82nd St",
    "9 US Highway 6|9 US-6|9 Hwy 6|9 State Route 6|9 U.S. Hwy. 6 W",
    "9 S I-35|9 South Interstate 35|9 S IH35",
    "9 FM 1960 W|9 Farm to Market Road 1960|9 W FM 1960 Rd",
    "9 W Fl 50|9 Fl 50",
    "9 Martin Luther King Jr Blvd|9 MLK Blvd|9 Dr. M. L. King Boulevard",
    "9 St Marks Pl|9 Saint Mark's Place",
    "9 Mt Vernon Tpke|9 Mount Vernon Turnpike",
    "9 McKinney Ave|9 Mc Kinney Avenue",
    "9 Elm St NW|9 Elm St N.W.|9 Northwest Elm Street",
    "9 Elm St NE",
    "9 North St|9 North Street Ste 1",
    "9 South St",
    "9 Ave E|9 Avenue E",
    "9 Ave N",
    "9 Kittredge Loop|9 Kittredge Loop Dr",
    "N56W1234 Oak Rd|N56 W1234 Oak Road",
]


def test_spellings_of_one_street_address_are_the_same_and_no_others_are():
    written = [(n, text) for n, line in enumerate(SPELLINGS) for text in line.split("|")]
    for (n, one), (m, other) in combinations(written, 2):
        assert parse(one).is_same(parse(other)) == (n == m), (one, other)


@pytest.mark.parametrize("text", [None, " ", "PO Box 5", "11th St", "13th St & Elm Ave", "100"])
def test_without_a_house_number_and_a_street_there_is_none(text):
    assert (parse(text), list(street_words(text))) == (None, [])


def test_as_text_it_is_abbreviated_and_has_no_suite():
    assert " ".join(street_words("Oak Mall, 30 West Fifth Street Suite 2")) == "30 w 5th st"


def test_any_jumble_of_such_words_is_read_or_refused():
    dice, read = random.Random(1), 0
    words = [*" ".join(SPELLINGS).replace("|", " ").split(), "#", ",", "(", "é", "北", "٣"]
    for _ in range(3000):
        if street := parse(" ".join(dice.choices(words, k=dice.randrange(7)))):
            read += 1
            assert street.is_same(street)
            assert street.may_be_mistaken_for(street)
    assert read > 300
