"""Each against a real DNS server."""

import threading

import dns.rcode
import pytest

from scrape_yp.errors import InputError
from scrape_yp.fetch.mail_records import MailRecords
from scrape_yp.settings import Settings
from scrape_yp.settings.layers import Choices, dns_server_of
from tests.mail.conftest import WORKS


def statuses(names, *domains, working=()):
    settings = Settings(dns_servers=(names.address,), request_timeout=0.5)
    return MailRecords(settings, working).statuses(domains)


ADDRESS = {"A": ["192.0.2.7"]}
RULES = {
    "a mail host with an address": ({"it.example": WORKS}, "domain_ok"),
    "no MX, but an address": ({"it.example": ADDRESS}, "domain_ok"),
    "no MX, but an IPv6 address": ({"it.example": {"AAAA": ["2001:db8::1"]}}, "domain_ok"),
    "only the second mail host has an address": (
        {"it.example": {"MX": ["1 gone.example.", "2 mx.provider.example."]}},
        "domain_ok",
    ),
    "only the seventh has": (
        {"it.example": {"MX": [*(f"{n} m{n}.example." for n in range(6)), *WORKS["MX"]]}},
        "unknown",
    ),
    "it does not exist": ({}, "domain_dead"),
    "a null MX, though it has an address": (
        {"it.example": {"MX": ["0 ."], **ADDRESS}},
        "domain_dead",
    ),
    "no mail host has an address, though it has one": (
        {
            "it.example": {"MX": ["1 gone.example.", "2 bare.example."], **ADDRESS},
            "bare.example": {},
        },
        "domain_dead",
    ),
    "neither MX nor address": ({"it.example": {"TXT": ["hello"]}}, "domain_dead"),
    "a time-out": ({"it.example": None}, "unknown"),
    "SERVFAIL": ({"it.example": dns.rcode.SERVFAIL}, "unknown"),
    "REFUSED": ({"it.example": dns.rcode.REFUSED}, "unknown"),
    "SERVFAIL for its mail host": (
        {"it.example": {"MX": ["1 ill.example."]}, "ill.example": dns.rcode.SERVFAIL},
        "unknown",
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_a_domains_status(names, zone, rule):
    records, expected = RULES[rule]
    zone |= records
    found = statuses(names, "it.example", "good.example")
    assert found == {"it.example": expected, "good.example": "domain_ok"}


def test_a_name_that_dns_cannot_hold_is_unknown(names):
    assert statuses(names, odd := "a" * 70 + ".example", "good.example")[odd] == "unknown"


@pytest.mark.parametrize("failure", [dns.rcode.NXDOMAIN, dns.rcode.SERVFAIL, None, {}])
def test_when_our_dns_fails_for_everything_no_domain_is_dead(names, failure):
    names.records_of = lambda name: failure
    assert statuses(names, "a.example", "b.example", working=["good.example"]) is None
    assert {name for name, _ in names.asked} == {"a.example", "b.example", "good.example"}


def test_a_domain_that_worked_in_an_earlier_run_shows_that_our_dns_is_sound(names):
    assert statuses(names, "it.example") is None
    assert statuses(names, "it.example", working=["good.example"]) == {"it.example": "domain_dead"}


def test_dns_that_starts_to_deny_everything_half_way_kills_no_domain(names):
    settings = Settings(dns_servers=(names.address,))
    records = MailRecords(settings, ())
    assert records.statuses(["good.example"]) == {"good.example": "domain_ok"}
    names.records_of = lambda name: dns.rcode.NXDOMAIN
    assert records.statuses(["other.example"]) is None


def test_one_false_denial_kills_no_domain(names, zone):
    answers, usual = [dns.rcode.NXDOMAIN] * 3, names.records_of
    zone["it.example"] = WORKS
    names.records_of = lambda name: (
        answers.pop() if name == "it.example" and answers else usual(name)
    )
    assert statuses(names, "it.example", "good.example")["it.example"] == "domain_ok"


def test_many_are_asked_at_once(names):
    """The server answers nobody until it has had twenty different questions."""
    enough = threading.Event()

    def records_of(name):
        if len(set(names.asked)) >= 20:
            enough.set()
        return {"A": ["192.0.2.1"]} if enough.is_set() else None

    names.records_of = records_of
    settings = Settings(dns_servers=(names.address,))
    found = MailRecords(settings, ()).statuses([f"d{n}.example" for n in range(20)])
    assert set(found.values()) == {"domain_ok"}


@pytest.mark.parametrize(
    ("text", "server"),
    [
        ("192.0.2.1", ("192.0.2.1", 53)), ("127.0.0.1:5353", ("127.0.0.1", 5353)),
        ("::1", ("::1", 53)), ("[::1]:54", ("::1", 54)),
    ],
)  # fmt: skip
def test_a_server_may_have_a_port(text, server):
    assert dns_server_of(text) == server


@pytest.mark.parametrize("text", ["dns.example", "127.0.0.1:dns", "127.0.0.1:70000", "[::1"])
def test_a_server_must_be_a_number(text):
    with pytest.raises(InputError, match="dns_servers cannot hold"):
        Choices(given={"dns_servers": text}).settings()
