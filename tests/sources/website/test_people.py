"""Who is taken as a business's leader. The people are invented, and the answers model-labelled."""

import json
import random
import time

import pytest

from scrape_yp.leads.company import Person
from scrape_yp.sources.website.page import read_page
from scrape_yp.sources.website.visit_steps import MORE_PAGES, next_page, result_of

HOME = "https://maple.test/"


def page(markup, path="", title="Maple Leaf Bakery"):
    """A | parts paragraphs."""
    body = f"<meta charset=utf-8><title>{title}</title><p>{markup.replace('|', '<p>')}"
    return read_page(body.encode(), HOME + path, with_people=True)


def leader(*pages):
    return result_of(HOME, pages, [], None).finding.person


def data(**entry):
    return f'<script type="application/ld+json">{json.dumps(entry)}</script>Fresh bread.'


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("Jane Roe, Owner", "Owner"),
        ("JANE ROE \u2013 OWNER/OPERATOR", "Owner"),
        ("Jane Q. Roe (President)", "President"),
        ("Owner: Jane Roe", "Owner"),
        ("Jane Roe Co-Owner", "Co-Owner"),
        ("Jane Roe|Baker & Owner", "Owner"),
        ("Jane Roe|Owner, Licensed Massage Therapist", "Owner"),
        ("Jane Roe, CFP®, CDE|Founder & Financial Advisor", "Founder"),
        ("Jane Roe, a Denver native, founded Maple Leaf Bakery in 2010.", "Founder"),
        ("Jane Roe is a Denver native and the owner of Maple Leaf Bakery.", "Owner"),
        ("Under the leadership of President Jane Roe, we grew.", "President"),
        ("<h2>Jane Roe</h2>|I started Maple Leaf Bakery in 2004.", "Founder"),
        ("<h2>Jane Roe</h2>|As the owner of Maple Leaf, Jane has a long day.", "Owner"),
        ("<h3>Jane Roe</h3>|Owner & Lead Designer", "Owner"),
        ("Founder and CEO<h3>Jane Roe</h3>", "Founder & CEO"),
        ("<b>Jane Roe</b><i>Cofounder</i>", "Co-Founder"),
        ("Chef/Owner Jane Roe bakes each day.", "Owner"),
        ("Maple Leaf Bakery was founded in 1998 by Jane Roe.", "Founder"),
        ("Founded by Denver native Jane Roe in 2004, we bake.", "Founder"),
        ("We are locally owned and operated by Jane and Tom Roe.", "Owner"),
        ("It is owned by husband and wife team Jane & Tom Roe.", "Owner"),
        ("Jane Roe and Tom Poe, Owners", "Owner"),
        ("In 2009, Jane Roe opened Maple Leaf Bakery.", "Founder"),
        ("Jane Roe and her husband Tom started the business in a van.", "Founder"),
        ("Hi, I\u2019m Jane Roe, the owner of Maple Leaf!", "Owner"),
        ("My name is Jane Roe and I am the proud owner of Maple Leaf Bakery.", "Owner"),
        ("<h2>Meet the Owner</h2>|Jane Roe grew up among ovens.", "Owner"),
        ("<h2>Meet Our Founder, Jane Roe</h2>", "Founder"),
        ("<h2>Jane Roe</h2>|Jane is the founder of Maple Leaf Bakery.", "Founder"),
        ("Our president, Mrs. Jane Roe, MBA, greets you.", "President"),
        ('<img alt="Jane Roe, owner of Maple Leaf Bakery">Bread', "Owner"),
        ("Sincerely,<br>Jane Roe<br>President<br>Maple Leaf Bakery", "President"),
        ('"Our goal is good bread."|- Jane Roe, Owner', "Owner"),
        ("Tom Poe|Manager|Jane Roe|Owner|Ann Doe|Cashier", "Owner"),
        ("Manager|Tom Poe|Owner|Jane Roe", "Owner"),
        ("Tom Poe, Vice President|Jane Roe, President", "President"),
        ("Founded in 1921 by Tom Poe. Today it is owned by Jane Roe.", "Owner"),
        ("Tom Poe founded the company in 1990. Jane Roe bought the business in 2015.", "Owner"),
        ("<h2>Reviews</h2>|Tom Poe, Owner<h2>About us</h2>|Jane Roe, Owner", "Owner"),
        ("<a href=/r>Testimonials</a>|Jane Roe, Owner|Read More", "Owner"),
        (data(name="Maple Leaf", founder={"@type": "Person", "name": "Jane Roe"}), "Founder"),
        (data(givenName="Jane", familyName="Roe", jobTitle="Owner"), "Owner"),
    ],
)
def test_a_leader_is_taken(markup, title):
    assert leader(page(markup)) == Person("Jane", "Roe", title)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("TOM MCROE JR.", "Tom McRoe"),
        ("Tom O\u2019Roe III", "Tom O'Roe"),
        ('Thomas "Tom" van der Roe', "Thomas van der Roe"),
        ("Mary Ann Roe-Poe", "Mary Ann Roe-Poe"),
        ("Dr. J. Tom Roe, D.D.S.", "Tom Roe"),
        ("Zuleika Testwell", "Zuleika Testwell"),
        ("José Roé", "José Roé"),
    ],
)
def test_a_name_is_fit_for_a_greeting(written, name):
    assert leader(page(f"{written}, Owner")).name == name
    assert leader(page(f"{written}|Owner")).name == name


@pytest.mark.parametrize(
    "markup",
    [
        "Jane, Owner",
        "Jane Roe, owner and brewer of Acme",
        "Jane Roe, owner of the gym next door",
        "We partner with Acme Farms, owned by Jane Roe.",
        "Founded by Jane Roe's father.",
        "Truck Drivers|Owner Operators",
        "Fresh Bread|Owner|We bake fresh bread.",
        "Jane Roe, Founder|1941 - 2019",
        "Jane Roe|CEO|Lorem ipsum dolor sit amet.",
        "Jane R., Owner",
        "Jane Roe, Owner of Other Co",
        "Jane Roe, CEO, Acme",
        "Jane Roe|CEO|Acme Widgets Inc",
        "Jane Roe|Owner, Golden Wok",
        "Jane R.|Owner, Golden Wok",
        "The rolls for our launch came on time, and every one was eaten.|Jane Roe, CEO|Acme",
        '"Best bread in town."|Jane Roe, Owner',
        "<div class=testimonial>Jane Roe, President</div>",
        "<h2>What our clients say</h2>|Good.|Jane Roe|Founder",
        "The owner, Jane Roe, was very helpful. Highly recommend!",
        "Jane Roe, Vice President",
        "Vice President Jane Roe",
        "Jane Roe|Executive Vice-President",
        "Jane Roe, Assistant to the Owner",
        "Assistant to the owner: Jane Roe",
        "Our late founder, Jane Roe, loved rye.",
        "Former owner Jane Roe drops by.",
        "Jane Roe, President Emeritus",
        "Founded in 1921 by Tom Roe.",
        "Founded in 1990 by Tom Roe. Tom passed away in 2015.",
        "Founded in 1990 by Tom Roe, it is now run by the second generation.",
        "It was owned by Tom Roe until the fire.",
        "Jane Roe, Homeowner",
        "Jane Roe|Business Owner",
        "Pet owner Jane Roe loves our biscuits.",
        "Jane Roe is the proud owner of a new oven.",
        "Website designed by Jane Roe, Owner",
        "Posted by Jane Roe",
        "As President Tom Roe once said, bread is good.",
        "Jane Roe is president of the Bakers Association.",
        "Acme Flour was founded by Tom Roe in 1999.",
        "Owned by Jane Roe Holdings",
        "Golden Wok opened the doors in 2004.",
        "Jane Roe started her career in Paris.",
        "Tenant Portal|Owner|Pay Online",
        "Jane|Owner|Tom Poe|Manager",
        "Dr. Jane Roe says that rye is good for you.",
        data(review={"author": {"name": "Jane Roe", "jobTitle": "Owner"}}),
        data(name="Jane Roe", jobTitle="CEO", worksFor={"name": "Acme"}),
        data(founder="Tom Roe", foundingDate="1921-05-01"),
    ],
)
def test_nobody_else_is_taken(markup):
    assert leader(page(markup)) is None


@pytest.mark.parametrize(
    ("site", "markup", "title"),
    [
        ("Law Office of Jane Q. Roe", "Wills.", "Attorney"),
        ("Jane Roe, CPA", "Taxes.", "CPA"),
        ("Maple Dental", "Dr. Jane Roe, DDS|Dr. Roe is gentle.|Glen Burnie, MD", "Dentist"),
        ("Maple Dental", "Meet Dr. Jane Roe|12 Oak Dr. Grand Rapids, MI", "Doctor"),
        ("Maple Dental", "Dr. Roe Explains Crowns|Dr. Roe Answers", None),
        ("Maple Dental", "Dr. Jane Roe|Dr. Tom Poe", None),
        ("Maple Dental", "Dr. Jane Roe works with Dr. Poe.", None),
        ("Maple Dental", "Our dentists include Dr. Jane Roe.", None),
        ("Maple Dental", "12 Dr. Tom Roe Blvd", None),
        ("Maple Title", "We work with the Law Office of Jane Roe.", None),
        ("Jane Roe Flowers", "Jane Roe Flowers opened in 2001.", None),
    ],
)
def test_a_practitioner_is_taken_only_when_alone(site, markup, title):
    assert leader(page(markup, title=site)) == (title and Person("Jane", "Roe", title))


@pytest.mark.parametrize(
    ("box", "is_hers"),
    [("jane", True), ("jroe", True), ("jane.roe", True), ("roe", False), ("janet", False)],
)
def test_an_address_on_another_page_may_be_the_persons_own(box, is_hers):
    found = leader(page("Jane Roe, Owner"), page(f"info@maple.test or {box}@maple.test", "contact"))
    assert found.email == (f"{box}@maple.test" if is_hers else None)


@pytest.mark.parametrize(
    ("texts", "route"),
    [
        ({"": "info@maple.test", "about": "Jane Roe, Owner"}, ["about"]),
        ({"": "info@maple.test|Jane Roe, Owner"}, []),
        ({"": "Jane Roe, Owner", "contact": "info@maple.test"}, ["contact"]),
        ({"contact": "info@maple.test", "about": "Jane Roe, Owner"}, ["contact", "about"]),
        ({}, ["contact", "about", "team"]),
    ],
)
def test_a_visit_reads_on_for_a_person(texts, route):
    menu = "".join(f"<a href=/{path}>{path}</a> " for path in ("team", "about", "faq", "contact"))
    pages, tried = [page(f"{menu}|{texts.get('', '')}")], [HOME]
    while len(tried) <= MORE_PAGES and (url := next_page(pages, tried, wants_person=True)):
        tried.append(url)
        path = url.removeprefix(HOME)
        pages.append(page(f"{menu}|{texts.get(path, '')}", path))
    assert tried[1:] == [HOME + path for path in route]


def test_nobody_is_sought_unless_asked_for():
    home = read_page(b"<a href=/about>About</a><p>info@maple.test<p>Jane Roe, Owner", HOME)
    finding = result_of(HOME, [home], [], None).finding
    assert (home.people, home.people_pages, next_page([home], [HOME])) == (None, (), None)
    assert finding.person is None


PIECES = [
    *("Jane Roe", "JANE", "Dr.", "Q.", "van", "DDS", "and", "Owner", "owner of", "Chef/", "İ", "ß"),
    *("founded by", "in 1999", "Meet the owner", "Manager", "|", "|", ",", "-", '"', "'s", "<h2>"),
]


def test_any_text_gives_a_full_name_or_none():
    chance = random.Random(1)
    for _ in range(500):
        found = leader(page(" ".join(chance.choices(PIECES, k=chance.randrange(40)))))
        assert found is None or (found.first_name and found.last_name and found.title)


@pytest.mark.parametrize("seed", range(12))
def test_a_long_and_repetitive_page_is_read_in_bounded_time(seed):
    chance = random.Random(seed)
    unit = " ".join(["Owner", *chance.choices(PIECES, k=seed % 4), "Jane Roe" * (seed % 2), ""])
    markup = f"{unit * chance.choice((1, 100))}|" * 300
    started = time.process_time()
    leader(page(markup[:200_000]))
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Maple is a family business run by Tom and Ann Roe.", "Tom Roe"),
        ("Ann Roe|Owner, LMT", "Ann Roe"),
        ("My name is Tom Roe and I have owned the shop since 2001.", "Tom Roe"),
        ("John Doe|CEO", None),
        ("Owner Supervised Jobs", None),
        ("Tom Roe started the company in 1990. He sold it to a neighbour in 2020.", None),
        ("Tom Roe founded the company in 1990. Later he handed the reins to his son.", None),
    ],
)
def test_further_wordings(text, name):
    found = leader(page(text))
    assert (found and found.name) == name


@pytest.mark.parametrize("colleague", ["Dave Poe: dave@maple.test", "Donna Roe: droe@maple.test"])
def test_an_address_that_could_be_a_colleagues_is_not_the_owners(colleague):
    found = leader(page(f"Dave Roe, Owner|{colleague}"))
    assert (found.name, found.email) == ("Dave Roe", None)
