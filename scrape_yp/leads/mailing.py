"""What a sender wants to know of an e-mail address: whose it is, and whether mail can reach it."""

import re
import string
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache

from scrape_yp.leads.business_names import words_of
from scrape_yp.leads.company import Company
from scrape_yp.leads.mailboxes import GENERAL, is_role, is_webmail
from scrape_yp.words import slug


class EmailStatus(StrEnum):
    OK = "domain_ok"
    DEAD = "domain_dead"
    UNKNOWN = "unknown"


class EmailType(StrEnum):
    GENERIC = "generic"
    PERSONAL = "personal"


_DESKS = GENERAL | {
    "admin", "ask", "book", "care", "catering", "clinic", "customercare", "desk", "dispatch",
    "email", "estimate", "estimates", "events", "feedback", "front", "general", "intake", "leasing",
    "manager", "order", "owner", "parts", "questions", "quote", "quotes", "receptionist", "rentals",
    "schedule", "scheduling", "services", "shop", "smile", "smiles", "staff", "store", "studio",
    "welcome",
}  # fmt: skip
_STEM = 5  # how many letters two forms of a word share, as plumbers and plumbing do
_BIG_HOSTS = (
    "gmail.com", "yahoo.com", "hotmail.com", "outlook.com", "icloud.com", "comcast.net",
    "sbcglobal.net", "bellsouth.net", "verizon.net",
)  # fmt: skip
_REAL_LOOK_ALIKES = ("email.com", "cloud.com")


def domain_of(email: str) -> str:
    return email.rpartition("@")[2]


def living_first(emails: tuple[str, ...], statuses: Mapping[str, str]) -> tuple[str, ...]:
    """The e-mail addresses, with those at dead domains last. `statuses` is keyed by domain."""
    return tuple(sorted(emails, key=lambda e: statuses.get(domain_of(e)) == EmailStatus.DEAD))


def type_of(email: str, company: Company) -> EmailType:
    """A mailbox is generic if it is named after a desk, the business, its trade or its town."""
    if email == company.contact_email:
        return EmailType.PERSONAL
    name, _, domain = email.rpartition("@")
    parts = re.findall("[a-z]+", name)
    letters, words = "".join(parts), words_of(company.name)
    label = (company.domain or domain).partition(".")[0].replace("-", "")
    trades = (word for trade in company.categories for word in slug(trade).split("-"))
    marks = [label, "".join(words[:2]), slug(company.city or "").replace("-", "")]
    marks += [word[:_STEM] for word in trades if len(word) >= _STEM]
    is_generic = (
        not _DESKS.isdisjoint((letters, *parts))
        or is_role(name)
        or any(len(mark) >= _STEM and mark in letters for mark in marks)
        or letters in ("", label, "".join(words))
        or (is_webmail(domain) and any(len(w) >= _STEM and w in letters for w in words[1:]))
    )
    return EmailType.GENERIC if is_generic else EmailType.PERSONAL


def typo_note(email: str, company: Company) -> str | None:
    """A note if the domain looks like a typo.

    We never correct it, as that might reach a stranger.
    """
    meant = _typos().get(domain := domain_of(email))
    if meant is None or domain == company.domain or is_webmail(domain):
        return None
    return f"{domain} may be a typo of {meant}"


@cache
def _typos() -> dict[str, str]:
    typos = {typo: host for host in _BIG_HOSTS for typo in _typos_of(host)}
    return {typo: host for typo, host in typos.items() if typo not in _REAL_LOOK_ALIKES}


def _typos_of(host: str) -> Iterator[str]:
    """Each misspelling of `host` with one letter dropped, swapped, added or replaced."""
    for position in range(len(host) + 1):
        start, rest = host[:position], host[position:]
        yield from (start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:])
        for letter in string.ascii_lowercase:
            yield from (start + letter + rest, start + letter + rest[1:])
