"""Reading a job again, when Overture has a new release and when it has none."""

import copy

from scrape_yp.practice.overture import table_of
from tests.jobs.conftest import jobs, rows_in
from tests.overture.conftest import ACME, OVERTURE, names, place, places, publish, stretches


def changed(row, **columns):
    return copy.deepcopy(row) | columns


def moved(row, street):
    return changed(
        row, addresses=[row["addresses"][0] | {"freeform": street, "locality": "AUSTIN"}]
    )


def test_with_no_new_release_no_row_group_is_fetched_and_nothing_is_news(program, store):
    publish(store, *places(8))
    program.run(*ACME, *OVERTURE, "--limit", 5)
    store.requests.clear()
    for _ in range(2):
        assert "0 new, 0 changed, 0 gone" in program.run("rerun", "acme").out
    assert {each.path for each in store.requests} == {"/catalog.json"}
    assert program.targets("found, outcome") == [(8, "complete")]
    assert (jobs(program)["acme"]["leads"], jobs(program)["acme"]["undelivered"]) == (5, 8)


def test_changed_ids_and_respelt_addresses_are_not_news(program, store, db):
    program.settings["db"] = db
    rows = {
        name: place(name, **fields)
        for name, fields in {
            "Same": {}, "New Id": {}, "Respelt": {"street": "30 W 26th St"}, "New Phone": {},
            "Bare": {"phone": None, "street": "5 Elm Ave"}, "Moved": {}, "Vanished": {},
            "Closed": {}, "Renamed Trade": {},
            "Two Phones": {"columns": {"phones": ["5125550001", "5125550002"]}},
        }.items()
    }  # fmt: skip
    publish(store, *rows.values())
    program.run(*ACME, *OVERTURE)
    program.run("deliver", "acme", "1.csv")
    rows |= {
        "New Id": changed(rows["New Id"], id="other-1"),
        "Respelt": moved(rows["Respelt"], "30 West 26 Street"),
        "Bare": changed(moved(rows["Bare"], "5 Elm Avenue"), id="other-2"),
        "New Phone": changed(rows["New Phone"], phones=["5125550000"]),
        "Moved": moved(rows["Moved"], "1 New Rd"),
        "Closed": changed(rows["Closed"], operating_status="permanently_closed"),
        "Renamed Trade": changed(rows["Renamed Trade"], taxonomy={"hierarchy": ["pipework"]}),
        "Two Phones": changed(rows["Two Phones"], phones=["5125550002", "5125550001"]),
        "Newcomer": place("Newcomer"),
    }
    del rows["Vanished"]
    publish(store, *rows.values())
    assert "1 new, 2 changed, 2 gone" in program.run("rerun", "acme", "--deliver", "2.csv").out
    assert [row["name"] for row in rows_in(program.folder / "2.csv")] == ["Newcomer"]
    assert names(program, "--job", "acme", "--changed") == ["Moved", "New Phone"]
    assert names(program, "--job", "acme", "--gone") == ["Closed", "Vanished"]

    del rows["New Id"]
    publish(store, *rows.values())
    assert "0 new, 0 changed, 1 gone" in program.run("rerun", "acme").out
    assert names(program, "--job", "acme", "--gone") == ["New Id"]


def test_a_release_that_has_lost_most_of_a_town_marks_nobody_gone(program, store):
    rows = places(12)
    publish(store, *rows)
    program.run(*ACME, *OVERTURE)
    publish(store, *rows[:2])
    assert "10 missing" in program.run("rerun", "acme").out
    program.run("rerun", "acme")
    assert len(names(program)) == 12


def test_a_release_that_is_deleted_in_mid_job_gives_way_to_the_new_one(program, store):
    rows, answered = places(20), []

    def replace_the_release(exchange):
        answered.append(exchange.path)
        if len(answered) == 6:  # the footer's three requests, and two row groups
            store.publish(table_of([place("Newcomer"), *reversed(rows[1:])]), rows_a_group=5)
        exchange.send(exchange.healthy())

    publish(store, *rows)
    store.break_(replace_the_release, "type=place")
    assert "has a new release" in program.run(*ACME, *OVERTURE).err
    assert names(program) == sorted(["Newcomer", *(row["names"]["primary"] for row in rows[1:])])
    assert len(stretches(store)) == 6 + 3 + 4
