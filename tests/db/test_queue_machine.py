"""Workers, the reaper and an operator act in random order, against a plain model of the queue."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from scrape_yp.db.businesses import companies
from scrape_yp.db.queue import leases, targets
from scrape_yp.db.queue.claims import ClaimLost, Queue
from scrape_yp.db.records import Deferral, Outcome, Search
from scrape_yp.db.reports import overview
from scrape_yp.leads.company import Company
from tests.harness import save_page, target_ids

WORKERS = st.sampled_from("ab")


class QueueMachine(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        self.database = database
        for table in ("yp_targets", "companies"):
            database.engine.execute_sql(f"DELETE FROM {table}")
        searches = [Search(f"/p/{name}", "c", "p") for name in "xy"]
        targets.add(self.database, searches, 99)
        ids = target_ids(self.database, *(search.path for search in searches))
        self.cursor = dict.fromkeys(ids, 0)
        self.status = dict.fromkeys(ids, "PLANNED")
        self.holder = {}  # target id -> (worker, token)
        self.every_claim = []

    @rule(worker=WORKERS)
    def claim(self, worker):
        queue = Queue(self.database, worker, "host")
        claim = queue.claim()
        assert (claim is not None) == ("PLANNED" in self.status.values())
        if claim:
            assert (self.status[claim.id], claim.page_current) == ("PLANNED", self.cursor[claim.id])
            self.status[claim.id] = "IN_PROGRESS"
            self.holder[claim.id] = (worker, claim.claim_token)
            self.every_claim.append((queue, claim))

    @precondition(lambda self: self.every_claim)
    @rule(age=st.integers(1, 3), then=st.sampled_from(["IN_PROGRESS", "PLANNED", "FAILED"]))
    def write_with_any_claim_ever_made(self, age, then):
        queue, claim = self.every_claim[-min(age, len(self.every_claim))]
        number = self.cursor[claim.id] + 1
        company = Company(f"{claim.id}-{number}", "name")
        write = {
            "IN_PROGRESS": lambda: save_page(queue, claim, company, number=number),
            "PLANNED": lambda: queue.defer(claim, "error", Deferral(0, 1, 0)),
            "FAILED": lambda: queue.fail(claim, Outcome.NOT_FOUND, "error", None),
        }[then]
        if self.holder.get(claim.id, ("", ""))[1] != claim.claim_token:
            with pytest.raises(ClaimLost):
                write()
            return
        write()
        self.status[claim.id] = then
        if then == "IN_PROGRESS":
            self.cursor[claim.id] = number
        else:
            del self.holder[claim.id]

    @rule(worker=WORKERS)
    def reap(self, worker):
        leases.reap_worker(self.database, worker)
        for id_ in [id_ for id_, (holder, _) in self.holder.items() if holder == worker]:
            del self.holder[id_]
            self.status[id_] = "PLANNED"

    @rule()
    def reset_failed(self):
        targets.reset(self.database, list(self.status))
        self.status = {id_: s.replace("FAILED", "PLANNED") for id_, s in self.status.items()}

    @invariant()
    def the_database_agrees_with_the_model(self):
        rows = list(overview.members(self.database, overview.Group.SEARCHES))
        assert {row.id: row.status for row in rows} == self.status
        assert {row.id: row.page_current for row in rows} == self.cursor
        assert companies.count(self.database) == sum(self.cursor.values())
        letters = self.database.engine.execute_sql("SELECT COUNT(*) FROM dead_letters").fetchall()
        assert letters == [(list(self.status.values()).count("FAILED"),)]


def test_the_queue_behaves_as_its_model(database):
    limits = settings(max_examples=20, stateful_step_count=30)
    run_state_machine_as_test(lambda: QueueMachine(database), settings=limits)
