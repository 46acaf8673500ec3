import time

import pytest

from scrape_yp.practice.directory import Directory
from scrape_yp.supervisor.scaling import Scaler
from tests.harness import until

pytestmark = pytest.mark.two_workers


def sizes(scaler, latency, gap, ready=99, windows=12):
    """By Little's law the budget can keep `latency / gap` workers busy."""
    seen = []
    while len(seen) < windows:
        if scaler.observe(0.5, min(scaler.size, latency / gap)):
            scaler.decide(ready)
            seen.append(scaler.size)
    return seen


@pytest.mark.parametrize(("latency", "size"), [(0.1, 1), (2, 1), (5, 2), (8, 2)])
def test_at_the_default_rate_it_settles_on_one_or_two(latency, size):
    assert set(sizes(Scaler(1, 16, gap=6), latency, gap=6)) == {size}


@pytest.mark.parametrize("needed", [1, 2.5, 5, 9, 14])
def test_it_grows_until_the_budget_is_used_holds_still_and_shrinks_again(needed):
    scaler = Scaler(1, 32, gap=0.1)
    (settled,) = set(sizes(scaler, needed * 0.1, gap=0.1)[6:])
    assert needed < settled <= needed * 1.25 + 2
    assert sizes(scaler, 0.01, gap=0.1)[-1] == 1


def test_it_keeps_to_its_bounds_and_to_the_work_that_is_ready():
    assert sizes(Scaler(2, 5, gap=0.1), 99, gap=0.1)[-1] == 5
    assert sizes(Scaler(2, 5, gap=0.1), 0, gap=0.1)[-1] == 2
    assert sizes(Scaler(1, 5, gap=0.1), 99, gap=0.1, ready=0)[-1] == 1


def test_a_real_pool_grows_for_a_slow_site_and_retires_workers_between_pages(program):
    def slowly(exchange):
        time.sleep(0.6)
        exchange.send(exchange.healthy())

    trades = [f"trade {n}" for n in range(8)]
    program.site.directory = Directory(trades, ["Austin, TX"], 900)
    program.site.break_(slowly)
    run = program.start(*(f"-c{t}" for t in trades), "-lAustin, TX", workers="auto", rate=300)
    until(lambda: len(run.workers()) >= 4)
    program.site.mend()
    until(lambda: len(run.workers()) == 1)
    run.process.terminate()
    assert "starting another" not in run.wait().err
    assert len(program.asked()) == len(set(program.asked())) == program.progress()["pages"]
