import pytest

from scrape_yp.db.queue import hosts


@pytest.mark.parametrize(("gone", "left"), [("/last", None), ("/earlier", "/last")])
def test_the_last_good_page_is_forgotten_only_when_it_is_the_one_gone(database, gone, left):
    with database.write():
        hosts.note_good_page(database, "host", "/earlier")
        hosts.note_good_page(database, "host", "/last")
        hosts.forget_good_url(database, "host", gone)
    assert hosts.read(database, "host") == hosts.HostRecord(good_pages=2, last_good_url=left)
