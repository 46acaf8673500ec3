"""What a later sighting does to a stored business."""

from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.company import Company
from tests.harness import save_page, stored_leads

OLD = {"street": "1 Old St", "city": "Austin", "state": "TX", "zip": "78701"}


def after(database, *sightings):
    targets.add(database, [Search("/a/b", "b", "a")], 100)
    queue = Queue(database, "me", "host")
    claim = queue.claim()
    for number, fields in enumerate(sightings, 1):
        claim = save_page(queue, claim, Company("1", "One", **fields), number=number)
    (lead,) = stored_leads(database)
    return lead.company


def test_an_address_changes_as_a_whole(database):
    moved = after(database, OLD, {"city": "Waco", "state": "TX"})
    assert (moved.street, moved.city, moved.zip) == (None, "Waco", None)


def test_a_card_that_shows_less_of_the_same_address_erases_nothing(database):
    company = after(database, OLD, {"city": "Austin", "state": "TX"}, {})
    assert {name: getattr(company, name) for name in OLD} == OLD


def test_an_extension_goes_with_its_phone(database):
    first = {"phone": "+12035550142", "phone_extension": "12"}
    assert after(database, first, {}).phone_extension == "12"
    database.engine.execute_sql("UPDATE yp_targets SET status = 'PLANNED', claim_token = NULL")
    assert after(database, {"phone": "+12035550199"}).phone_extension is None
