"""A place that a release lists under a new id."""

from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import choose
from scrape_yp.leads.company import Company
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.succession import Listed, pairs
from tests.jobs.conftest import jobs, rows_in
from tests.overture.conftest import ACME, OVERTURE, names, place, places, publish
from tests.overture.test_releases import changed, moved

SITE = "https://www.acmerooter.example/"


def with_new_id(row, **columns):
    return changed(row, id=f"{row['id']}-b", **columns)


def test_new_branches_are_delivered_when_another_changes_its_id_or_closes(program, store):
    def branch(street):
        return place("Acme Rooter", street=street, website=SITE)

    north, south, east, *others = (
        *map(branch, ("1 North Rd", "2 South Rd", "3 East Rd")),
        *places(4),
    )
    publish(store, north, south, east, *others)
    program.run(*ACME, *OVERTURE)
    program.run("deliver", "acme", "1.csv")
    publish(store, with_new_id(north), south, branch("44 West Rd"), branch("55 Hill Rd"), *others)
    assert "2 new, 0 changed, 1 gone" in program.run("rerun", "acme", "--deliver", "2.csv").out
    streets = sorted(row["street"] for row in rows_in(program.folder / "2.csv"))
    assert streets == ["44 West Rd", "55 Hill Rd"]


def test_it_is_as_if_the_id_had_not_changed(program, store, db, database):
    program.settings["db"] = db
    before = [
        place("Phone"), place("Street"), place("Site", website="http://old.example"),
        place("Mail", emails=("joe@old.example",)), place("Bare", phone=None, street=None),
        place("Trade"), place("Twice", phone="+15125550100", street="9 Elm St"),
        place("Twice", phone="+15125550100", street="9 Elm St"),
    ]  # fmt: skip
    publish(store, *before)
    program.run(*ACME, *OVERTURE)
    program.run("deliver", "acme", "1.csv")
    first_seen = [(row["name"], row["first_seen"]) for row in program.exported()]
    phone, street, site, mail, bare, trade, *twice = map(with_new_id, before)
    publish(
        store, changed(phone, phones=["5125550000"]), moved(street, "1 New Rd"),
        changed(site, websites=["http://new.example"]), changed(mail, emails=["joe@new.example"]),
        bare, changed(trade, taxonomy={"hierarchy": ["pipework_v2"]}), *twice,
        changed(before[0], operating_status="permanently_closed"),
    )  # fmt: skip
    said = program.run("rerun", "acme", "--deliver", "2.csv").out
    assert "0 new, 4 changed, 0 gone" in said
    assert "8 businesses saved" in said
    assert not (program.folder / "2.csv").exists()
    assert names(program, "--gone") == []
    rows = program.exported()
    assert [(row["name"], row["first_seen"]) for row in rows] == first_seen
    assert [row["ypid"] for row in rows] == [f"overture:{row['id']}-b" for row in before]
    assert [len(row["changes"]) for row in rows] == [1, 1, 1, 1, 0, 0, 0, 0]
    assert (rows[0]["extra_phones"], rows[3]["emails"]) == ([], ["joe@new.example"])
    (program.folder / "old.txt").write_text(before[0]["phones"][0])
    assert "Phone" not in names(program, "--exclude", "old.txt")

    chosen = choose(database, None, Filter())
    chosen.ids.append(10**6)  # as when a list was chosen just before two listings were joined
    assert len(lead_queries.few(database, chosen)) == 8


def test_jobs_that_read_the_release_at_different_times(program, store, db):
    def of_job(name):
        return "-c", name, "-l", "Austin, TX", "--job", name, *OVERTURE

    program.settings["db"] = db
    trades = {"taxonomy": {"hierarchy": ["plumbing", "roofing", "electrician"]}}
    joe = place("Joe", columns=trades)
    publish(store, joe)
    for name in ("plumbers", "roofers"):
        program.run(*of_job(name))
        program.run("deliver", name, f"{name}.csv")
    publish(store, with_new_id(joe, phones=["5125550000"]))
    program.run(*of_job("electricians"))
    program.run("deliver", "electricians", "electricians.csv")
    for name, count in (("plumbers", 1), ("roofers", 1), ("electricians", 0)):
        assert f"0 new, {count} changed, 0 gone" in program.run("rerun", name).out
    assert [(job["leads"], job["undelivered"]) for job in jobs(program).values()] == [(1, 0)] * 3
    assert names(program) == ["Joe"]


def test_a_place_that_was_closed_all_along_is_not_gone_and_one_that_reopens_is_new(program, store):
    def close(row):
        return changed(row, operating_status="permanently_closed")

    early, late, other = place("Early"), place("Late"), place("Other")
    publish(store, close(early), late, other)
    program.run(*ACME, *OVERTURE)
    assert names(program, "--job", "acme", "--gone") == []
    publish(store, early, close(late), other)
    assert "1 new, 0 changed, 1 gone" in program.run("rerun", "acme").out
    publish(store, early, late, other)
    program.run("rerun", "acme")
    assert names(program, "--job", "acme", "--new") == ["Late"]


def test_a_pair_has_to_be_clear():
    def listed(first, last, street, name="Acme Rooter", phone=None):
        site = {"website": SITE, "domain": "acmerooter.example"} if "Acme" in name else {}
        return Listed(Company("", name, phone=phone, street=street, **site), first, last)

    old, new = listed(0, 0, "1 North Rd", phone="+15125550100"), listed(1, 1, "2 South Rd")
    assert list(pairs([old], [new])) == [(old, new)]
    stranger = listed(1, 1, "1 North Rd", "Fresh Start Pipes", "+15125550100")
    there_all_along = listed(0, 1, "3 East Rd")
    for now in ([stranger], [there_all_along], [new, there_all_along]):
        assert list(pairs([old], now)) == []
    assert list(pairs([old, listed(0, 0, "3 East Rd")], [new])) == []
