import itertools
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scrape_yp.resilience import Blocked, NotFound, RateLimited, ServerError
from scrape_yp.resilience.common_budget import CommonBudget
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import GatePolicy, Reason, Turn, Verdict, Wait
from scrape_yp.resilience.gate_stores import RowStore, TokenStore
from tests.harness import race

POLICY = GatePolicy(gap=6, burst=1, max_slowdown=8, fail_max=3, reset_timeout=60, probe_timeout=35)


class World:
    """A real store, under a clock that the test moves. `true_time` ignores steps of that clock."""

    def __init__(self, database, folder):
        self.policy, self.host = POLICY, "host"
        self.true_time = self.offset = 0.0
        self.common = folder / "common"
        self.now = database.now = lambda: self.true_time + self.offset
        self.store = TokenStore(folder, 1, database.now) if database.lock else RowStore(database)

    def gate(self, host=None):
        """A new one each time, as after a restart."""
        common = CommonBudget(self.common, host or self.host, self.policy, 1)
        common.store = TokenStore(self.common, 1, self.now)
        return HostGate(self.store, common, host or self.host, self.policy)

    def take(self):
        return self.gate().take(self._sleep)

    def request(self, result):
        self.gate().report(self.take(), result)

    def _sleep(self, wait):
        self.true_time += wait.seconds + 1e-9


@pytest.fixture
def world(database, tmp_path):
    return World(database, tmp_path)


def test_a_token_can_be_taken_without_waiting_or_by_waiting(world):
    assert world.gate().try_take() == Turn()
    assert world.gate().try_take() == Wait(6, Reason.BUDGET)
    assert world.gate("other").try_take() == Turn()
    world.take()
    assert world.true_time == pytest.approx(6)


def test_a_long_pause_earns_only_the_burst(world):
    world.policy = replace(POLICY, burst=3)
    world.take()
    world.true_time += 3600
    assert [type(world.gate().try_take()) for _ in range(4)] == [Turn, Turn, Turn, Wait]


def test_a_clock_that_steps_back_causes_no_burst_and_no_stall(world):
    world.request(RateLimited("slow", retry_after=20))
    world.offset = -3600
    world.take()
    assert world.true_time == pytest.approx(20)


@pytest.mark.parametrize(
    "junk", [b"", b"\0" * 99, b"\xff{", b'{"at": 0, "tokens": 1e99}', b"x" * 9999]
)
def test_a_damaged_store_reads_as_an_empty_bucket_and_heals(sqlite, tmp_path, junk):
    world = World(sqlite, tmp_path)
    Path(world.store.where("host")).write_bytes(junk)
    assert world.gate().try_take() == Wait(6, Reason.BUDGET)
    world.true_time += 6
    assert world.gate().try_take() == Turn()


def test_a_cooldown_that_starts_during_a_wait_is_obeyed(world):
    turn = world.take()

    def pause(wait):
        if world.true_time == 0:
            world.gate().report(turn, RateLimited("slow", retry_after=100))
        world.true_time += wait.seconds

    world.gate().take(pause)
    assert world.true_time >= 100


def test_the_breaker_opens_probes_once_doubles_its_rest_and_closes(world):
    for result in (Blocked("no"), Blocked("no"), Verdict.GOOD_PAGE, NotFound("no"), Blocked("no")):
        world.request(result)
    world.request(Blocked("no"))
    assert world.gate().report(world.take(), Blocked("no"))
    rests = []
    for _ in range(6):
        rests.append(world.gate().try_take().seconds)
        probe = world.take()
        assert probe.probe
        assert world.gate().try_take().reason is Reason.PROBE
        world.gate().report(probe, Blocked("no"))
    assert rests == [60, 120, 240, 480, 960, 960]
    world.request(Verdict.GOOD_PAGE)
    assert not world.take().probe


def test_a_probe_whose_worker_died_is_written_off(world):
    for _ in range(3):
        world.request(ServerError("no"))
    assert world.take().probe
    assert world.take().probe


def test_the_gap_grows_with_failures_and_eases_back_to_the_set_rate(world):
    world.policy = replace(POLICY, fail_max=99)
    gaps = []
    for result in [ServerError("no")] * 12 + [Verdict.GOOD_PAGE] * 12:
        world.request(result)
        gaps.append(round(world.gate().try_take().seconds, 3))
    assert gaps[:12] == sorted(gaps[:12])
    assert gaps[12:] == sorted(gaps[12:], reverse=True)
    assert (gaps[0] > 6, max(gaps), gaps[-1]) == (True, 48, 6)


def test_crawl_delay_only_ever_slows_down(world):
    world.gate().set_crawl_delay(10)
    assert world.gate().try_take() == Wait(10, Reason.CRAWL_DELAY)
    world.gate().set_crawl_delay(1)
    assert world.gate().try_take() == Wait(6, Reason.BUDGET)


def test_racing_processes_share_one_bucket(database, db):
    turns = race(
        "from scrape_yp.storage import Settings, attach\n"
        "from scrape_yp.resilience.gate import open_gate\n"
        "from scrape_yp.resilience.gate_state import Turn\n"
        "settings = Settings(db=sys.argv[1], rate=0.001, burst=1000)\n"
        "gate = open_gate(settings, settings.host_at('http://host'), attach(settings, None), None)",
        "print(sum(isinstance(gate.try_take(), Turn) for _ in range(500)))",
        db,
    )
    assert sum(turns) == 1000


def test_a_turn_that_comes_back_late_is_not_used(world, monkeypatch):
    update = world.store.update

    def update_then_freeze(host, change):
        answer = update(host, change)
        later = time.monotonic() + 5
        monkeypatch.setattr(time, "monotonic", lambda: later)
        return answer

    monkeypatch.setattr(world.store, "update", update_then_freeze)
    assert isinstance(world.gate().try_take(), Wait)


def test_a_retry_after_that_could_not_be_stored_is_stored_before_the_next_turn(world, monkeypatch):
    gate = world.gate()
    turn = gate.try_take()
    with monkeypatch.context() as away:
        away.setattr(world.store, "update", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            gate.report(turn, RateLimited("slow", retry_after=100))
    assert gate.try_take() == Wait(100, Reason.COOLDOWN)


RESULTS = st.one_of(
    st.sampled_from([*Verdict, Blocked("no"), NotFound("no"), ServerError("no")]),
    st.builds(lambda kind, wait: kind("no", retry_after=wait),
              st.sampled_from([RateLimited, ServerError]), st.floats(0, 90)),
)  # fmt: skip
EVENTS = st.one_of(
    st.tuples(st.just("time passes"), st.floats(0, 15) | st.floats(0, 4000)),
    st.tuples(st.just("clock steps back"), st.floats(0, 4000)),
    st.tuples(st.just("answer"), RESULTS),
    st.tuples(st.just("worker dies"), st.none()),
    st.tuples(st.just("worker waits"), st.none()),
)


HOSTS = itertools.count()


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(EVENTS, min_size=20, max_size=80), st.integers(1, 3))
def test_no_request_is_ever_over_budget_inside_a_cooldown_or_a_second_probe(world, events, burst):
    world.host, world.policy = f"host-{next(HOSTS)}", replace(POLICY, burst=burst)
    world.true_time = world.offset = 0.0
    sent, in_flight, quiet_until, probe_until = [], [], 0, 0
    for event, value in events:
        if event == "time passes":
            world.true_time += value
        elif event == "clock steps back":
            world.offset -= value
        elif event != "worker waits" and in_flight:
            turn = in_flight.pop(0)
            if event == "answer":
                world.gate().report(turn, value)
                asked = getattr(value, "retry_after", None) or 0
                quiet_until = max(quiet_until, world.true_time + asked)
                probe_until = 0 if turn.probe else probe_until
        turn = world.take() if event == "worker waits" else world.gate().try_take()
        if isinstance(turn, Turn):
            assert world.true_time >= max(quiet_until, probe_until) - 1e-6
            probe_until = world.true_time + POLICY.probe_timeout if turn.probe else 0
            sent.append(world.true_time)
            in_flight.append(turn)
    for first, start in enumerate(sent):
        for count, end in enumerate(sent[first:], 1):
            assert count <= (end - start) / POLICY.gap + burst + 1e-6
