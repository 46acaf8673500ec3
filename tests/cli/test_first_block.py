"""A block before any page cannot come from our pace, so the advice names another cause."""

import pytest

from scrape_yp.practice import faults
from tests.harness import PLUMBERS

ABROAD = "reported to refuse IP addresses outside the US"


@pytest.mark.parametrize(
    ("fault", "path"), [(faults.status(403), "."), (faults.challenge(200), "plumbers")]
)
def test_a_block_from_the_start_may_be_for_the_country(program, fault, path):
    program.site.break_(fault, path)
    for command in (["check"], PLUMBERS):
        said = program.run(*command, expect=3).err
        assert ("Wait some hours" in said, ABROAD in said) == (True, True)
    assert ABROAD in program.progress()["health"]["text"]


def test_so_may_one_at_the_first_request_in_a_used_folder(program):
    program.run(*PLUMBERS, "--max-pages", 1)
    program.site.break_(faults.status(403))
    said = program.run("-cplumbers", "-lRound Rock, TX", give_up_after=3, expect=3).err
    assert ABROAD in said.partition("No page was saved")[2]


def test_a_block_after_good_pages_is_not_put_down_to_the_country(program):
    program.site.break_(faults.status(403), "page=2")
    said = program.run(*PLUMBERS, give_up_after=2, expect=3).text
    said += program.progress()["health"]["text"]
    assert (said.count("Wait some hours"), ABROAD in said) == (2, False)


def test_nor_is_another_failure(program):
    program.site.break_(faults.status(503))
    assert ABROAD not in program.run("check", expect=3).err
