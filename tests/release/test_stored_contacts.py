"""Contacts that a release took on trust stay until a visit or a listing has judged them."""

from scrape_yp.practice.pages import Reply
from tests.harness import PLUMBERS
from tests.lists.conftest import edited
from tests.release.conftest import only
from tests.release.test_used_database import assert_keeps, everyone, pages_read
from tests.websites.conftest import Listed, moved, server, web  # noqa: F401
from tests.websites.test_ownership import BIRCH, OURS, THEIRS
from tests.websites.test_ownership_in_crawls import page_of


@only("685ce19")
def test_a_moved_website_is_visited_again_and_a_former_links_contacts_go(web, released, db):  # noqa: F811
    program, own, flaky = web.program, {}, {"*": Reply(200, BIRCH.encode())}
    program.settings["db"] = db
    birch, new_home, down_later = map(web.site, ({**flaky}, own, flaky))
    forwards = [web.site({"/": moved(to)}) for to in (birch, new_home, down_later)]
    directory = program.site.directory = edited(Listed)([*forwards, birch, birch, birch])
    own["/"] = page_of(directory, 1, OURS)
    old_phone = directory.business("10000005").phone
    program.run(*PLUMBERS, "--websites", script=released)
    directory.edits = {
        "10000003": {"website": None},
        "10000004": {"website": new_home},
        "10000005": {"phone": "+12035550100"},
    }
    program.run("--refresh", script=released)
    then = everyone(program, released)
    assert [row["email"] for row in then.values()] == [THEIRS, OURS, THEIRS, THEIRS, OURS, THEIRS]
    assert then["10000004"]["emails"] == [OURS, THEIRS]
    assert_keeps(then, everyone(program))
    (program.folder / "dnc.csv").write_text(old_phone)
    assert "10000005" not in program.run("export", "-", "--exclude", "dnc.csv").out

    flaky["*"] = Reply(500, b"")
    web.server.hits.clear()
    program.run()
    assert [row["email"] for row in program.exported()[:3]] == [None, OURS, THEIRS]
    assert web.asked(birch).count("/") == 1  # for the move, and not for those that list it

    program.run("--refresh")
    assert [row["emails"] for row in program.exported()[3:]] == [[], [OURS], [THEIRS]]
    program.assert_is_sound()


@only("685ce19")
def test_a_stored_exclusion_whose_key_is_now_spelt_otherwise_still_spares_a_request(
    program, released, db
):
    program.settings["db"] = db
    program.site.directory = Listed(["https://twitter.com/elm", "https://twitter.com/oak"])
    (program.folder / "dnc.csv").write_text("twitter.com/elm")
    program.run("add", *PLUMBERS, "--details", "--exclude", "dnc.csv", script=released)
    program.run()
    assert pages_read(program) == {"10000001"}
