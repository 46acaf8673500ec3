"""Whatever is wrong with the store, the run says what, loses nothing, and `resume` carries on."""

import threading
import time
from dataclasses import replace

import pyarrow
import pytest
from pyarrow import parquet

from scrape_yp.practice import faults
from scrape_yp.practice.overture import as_parquet, table_of
from scrape_yp.practice.pages import Reply
from scrape_yp.sources.overture import Unreadable, data_file
from tests.harness import until
from tests.overture.conftest import ACME, OVERTURE, names, names_of, places, publish, stretches

INDEX, FILE = "collections.parquet", "part-0.parquet"


def rewrite(ending, change):
    def damage(store):
        (path,) = (path for path in store.files if path.endswith(ending))
        store.files[path] = change(store.files[path])

    return damage


def as_table(change):
    return lambda content: as_parquet(change(parquet.read_table(pyarrow.BufferReader(content))), 5)


def answer(misbehave, path="type=place"):
    return lambda store: store.break_(misbehave, path)


def ignore_range(exchange):
    exchange.send(Reply(200, exchange.server.files[exchange.path]))


def cut_row_groups(exchange):
    reply = exchange.healthy()
    is_a_group = exchange.headers["Range"].startswith("bytes=4-")
    exchange.send(replace(reply, body=reply.body[:-9]) if is_a_group else reply)


def without_statistics(content):
    sink = pyarrow.BufferOutputStream()
    table = parquet.read_table(pyarrow.BufferReader(content))
    parquet.write_table(table, sink, write_statistics=False)
    return bytes(sink.getvalue())


def not_places(table):
    link = {"aws": {"href": "http://127.0.0.1/type=building/x"}}
    return pyarrow.Table.from_pylist([table.to_pylist()[0] | {"collection": "b", "assets": link}])


TROUBLES = {
    "does not name the latest release": rewrite("catalog.json", lambda _: b"<html>"),
    "its index is damaged": rewrite(INDEX, lambda content: content[:-20]),
    "lists no file of places": rewrite(INDEX, as_table(not_places)),
    "index is laid out in a new way": rewrite(INDEX, as_table(lambda t: t.drop_columns("assets"))),
    "column taxonomy": rewrite(FILE, as_table(lambda t: t.drop_columns("taxonomy"))),
    "does not say where its row groups lie": rewrite(FILE, without_statistics),
    "is cut short, or is not Parquet": rewrite(FILE, lambda content: content[:-100]),
    "footer is damaged": rewrite(FILE, lambda c: c[:-2000] + b"\7" * 1992 + c[-8:]),
    "row group 0 of a file": rewrite(FILE, lambda c: c[:4] + b"\0" * 90 + c[94:]),
    "was cut short": answer(cut_row_groups),
    "ignores Range": answer(ignore_range),
    "HTTP 404": answer(faults.status(404)),
    "HTTP 503": answer(faults.status(503), ""),
}  # fmt: skip


@pytest.mark.parametrize("cause", TROUBLES)
def test_it_stops_with_the_cause_and_resumes(program, store, cause):
    publish(store, *(rows := places(12)))
    whole = dict(store.files)
    TROUBLES[cause](store)
    said = program.run(*ACME, *OVERTURE, retry_max_attempts=2, expect=3).text
    assert cause in said.partition("Overture could not be read")[2]
    assert program.targets("status") == [("PLANNED",)]
    store.files = whole
    store.mend()
    program.run("resume", "acme")
    assert names(program) == names_of(rows)


def test_a_damaged_row_group_holds_up_only_the_towns_that_need_it(program, store):
    publish(store, *places(5), *(waco := places(5, "76701")))
    rewrite(FILE, lambda content: content[:4] + b"\0" * 90 + content[94:])(store)
    program.run(*ACME, "-l", "Waco, TX", *OVERTURE, expect=3)
    assert names(program) == names_of(waco)


def test_an_index_with_no_collection_is_read_by_its_links(program, store):
    publish(store, *places(2))
    rewrite(INDEX, as_table(lambda table: table.set_column(0, "collection", [[None]])))(store)
    program.run(*ACME, *OVERTURE)
    assert len(names(program)) == 2


def test_passing_errors_are_retried_and_retry_after_is_obeyed(program, store):
    publish(store, *places(12))
    store.break_(faults.status(429, retry_after="1"), "type=place", times=1)
    store.break_(faults.status(500), "type=place", times=2)
    program.run(*ACME, *OVERTURE)
    refused = next(n for n, each in enumerate(store.requests) if each.faulted)
    assert store.requests[refused + 1].at - store.requests[refused].at >= 1
    assert len(names(program)) == 12


@pytest.mark.parametrize("limit", ["MAX_FOOTER", "MAX_GROUP", "MAX_UNPACKED"])
def test_the_limits_on_size_hold_before_anything_so_large_is_fetched(monkeypatch, limit):
    content = as_parquet(table_of(places(5)))
    monkeypatch.setattr(data_file, limit, 100)

    def plan():
        length = data_file.footer_length(content[-8:], len(content))
        data_file.Footer(content[-length:]).stretches(0)

    with pytest.raises(Unreadable, match="the limit"):
        plan()


@pytest.mark.parametrize("victim", ["everything", "the reader"])
def test_a_kill_costs_only_the_row_group_in_hand(program, store, db, victim):
    program.settings["db"], go_on, answered = db, threading.Event(), []
    publish(store, *(rows := [*places(15), *places(15, trade="roofers")]))

    def stall_once(exchange):
        answered.append(time.monotonic())
        if len(answered) == 6:
            go_on.wait(60)
        exchange.send(exchange.healthy())

    store.break_(stall_once, "type=place")
    run = program.start(*ACME, "-c", "roofers", *OVERTURE)
    until(lambda: len(answered) == 6)
    assert program.targets("page_current, status") == [(2, "IN_PROGRESS")] * 2
    if victim == "everything":
        run.kill_all()
        run = program.start("resume", "acme")
    else:
        run.workers()[0].kill()
    go_on.set()
    assert run.wait().code == 0
    assert names(program) == names_of(rows)
    assert len(stretches(store)) == 2 * 3 + 6 + 1
    assert program.targets("found") == [(15,)] * 2


def test_a_reader_that_has_lost_one_of_its_claims_saves_nothing_of_that_row_group(program, store):
    go_on, answered = threading.Event(), []
    publish(store, *(ours := places(3)), *places(2, trade="roofers"))

    def stall_once(exchange):
        answered.append(exchange.path)
        if len(answered) == 4:
            go_on.wait(60)
        exchange.send(exchange.healthy())

    store.break_(stall_once, "type=place")
    run = program.start(*ACME, "-c", "roofers", *OVERTURE)
    until(lambda: len(answered) == 4)
    program.run("remove", "-c", "roofers", "-l", "Austin, TX", *OVERTURE)
    go_on.set()
    assert run.wait().code == 0
    assert names(program) == names_of(ours)
