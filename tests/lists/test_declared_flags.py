"""A flag is declared once, on its field, and every door takes it from there."""

from dataclasses import fields

import click
import msgspec
import pytest

from scrape_yp.cli.job_options import with_filter, with_targets
from scrape_yp.dashboard.request_types import LeadFilter
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.flags import flags_of
from scrape_yp.option_names import flag_of
from scrape_yp.project import keywords
from scrape_yp.targets.filter_flags import AreaFlags, FilterFlags, filter_of
from scrape_yp.targets.request import Request


@click.command
@with_filter
@with_targets
def command(request, filters):
    return request, filters


def example(flag):
    by_metavar = {"PLACE": "Waco, TX", "WHEN": "2026-01-02"}
    texts = flag.choices or [by_metavar.get(flag.metavar, "text")]
    return {bool: True, int: 3, float: 0.5}.get(flag.kind, texts[0])


def typed(flag):
    option = (flag.options or flag_of(flag.name)).split()[-1]
    words = [option] if flag.kind is bool else [option, str(example(flag))]
    return command.main(words, standalone_mode=False)


@pytest.mark.parametrize("name", sorted(FilterFlags.keys() - {*AreaFlags, "exclude"}))
def test_a_filter_is_the_same_through_every_door_and_once_stored(name):
    given = {name: example(FilterFlags[name])}
    _, wanted = typed(FilterFlags[name])
    assert wanted != Filter()
    assert filter_of(keywords.checked(given, keywords.LeadFlags)) == wanted
    assert Filter.decode(wanted.encode()) == wanted
    on_the_page = "q" if name == "search" else name
    sent = msgspec.convert({on_the_page: given[name]}, LeadFilter)
    assert getattr(sent, on_the_page) == given[name]


@pytest.mark.parametrize("name", [field.name for field in fields(Request)])
def test_each_field_of_a_request_has_an_option_and_a_keyword(name):
    flag = flags_of(Request)[name]
    by_option, _ = typed(flag)
    by_keyword = keywords.request(keywords.checked({name: example(flag)}, keywords.JobFlags))
    assert msgspec.json.encode(by_option) == msgspec.json.encode(by_keyword)
    assert by_option != Request()
