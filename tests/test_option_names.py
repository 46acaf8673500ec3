"""One mistake, made through each interface, is explained in that interface's own words."""

import pytest

from scrape_yp import Project, ScrapeError
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import Interface, used_through
from scrape_yp.sheets import exclusion_file
from scrape_yp.targets.request import Request


def test_the_terminal_names_flags(program):
    refused = program.run("add", "-c", "plumbers", "--all-towns", expect=2)
    assert "--all-towns needs a state, as in: --state TX --all-towns" in refused.err


@pytest.mark.parametrize("method", ["add", "crawl"])
def test_python_names_keywords(program, method):
    with pytest.raises(ScrapeError) as refusal:
        getattr(Project(program.data, **program.settings), method)(categories="a", all_towns=True)
    assert str(refusal.value) == "all_towns needs a state, as in: states='TX', all_towns=True"


def test_the_page_names_its_fields_and_leaves_the_users_own_words_alone(tmp_path):
    (file := tmp_path / "--limit targets.csv").write_text("nobody")
    with used_through(Interface.PAGE):
        with pytest.raises(InputError, match=r"^\u201cSmall towns too\u201d needs a state\.$"):
            Request(["a"], all_towns=True).plan("http://127.0.0.1", Filter())
        with pytest.raises(InputError, match=r"^--limit targets\.csv has no phone"):
            exclusion_file.read(str(file))
