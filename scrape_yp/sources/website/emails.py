"""The business's own e-mail addresses, best first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from selectolax.lexbor import LexborNode

from scrape_yp.leads import mailboxes
from scrape_yp.sources.website import email_patterns, surroundings
from scrape_yp.sources.website.document import Document, attribute, domain_of
from scrape_yp.sources.website.email_patterns import SEAM
from scrape_yp.words import tidy

MAX_EMAILS = 10

_MOST_OCCURRENCES = 1000  # of each kind
_MARKED_UP = (
    '[itemprop="email"][content], link[itemprop="email"], meta[property$=":email"],'
    ' meta[name="email" i], meta[name="description" i], a[data-email], button[data-email]'
)
_RECIPIENT = re.compile(r"_?(recipients?|(e?mail|send)?[_-]?to|to[_-]?e?mail)", re.IGNORECASE)
_LEGAL_PAGE = re.compile(r"privacy|terms|accessibility|cookie|disclaimer|legal-notice")
_THIRD_PARTY = re.compile(
    r"third.party|supervisory authority|arbitration|ombudsman|commissioner|attorney general"
    r"|regulat(or|ed by)|(file|lodge) a complaint|(service|hosting|software) provider|our vendor"
    r"|crisis|state bar|(state|licensing) board|board of \w+|courtesy of|\bdmca\b"
    r"|\bpr (agency|firm)|(^|posted |written )by ?$"
    r"|accessibility (widget|partner|statement|tool)|policy (was )?(generated|created)",
    re.IGNORECASE,
)
_FOR_EXAMPLE = re.compile(r"(\be\.g\.,?|\b(for )?example[:,]|\bex[:.]) ?\(?$", re.IGNORECASE)
_ABOUT_THE_SITE = re.compile(r"(questions|comments|problems) (about|with) this (web ?)?site", re.I)
_HEAD_OFFICE = re.compile(r"corporate|head ?office|headquarters|\bhq\b", re.IGNORECASE)
_BRANCH_PAGE = re.compile(
    r"/(our-)?(locations?|stores?|branch(es)?|offices?|clinics?|restaurants?|studios?|agents?)/."
)
_PLAIN_PATH_WORDS = re.compile(r"locations?|stores?|offices?|about|home|index|html?|php|the|our")


@dataclass(frozen=True, slots=True)
class _Occurrence:
    address: str
    node: LexborNode | None = None  # None for what no visitor sees
    lead_in: str = ""
    line: int | None = None
    is_written: bool = False  # in the page's text
    is_behind_another: bool = False  # the target of a link that shows another address


@dataclass(frozen=True, slots=True)
class Mailbox:
    address: str
    # It is hidden, a role's or a head office's, so another page may have a better one.
    is_second_best: bool
    beside: str  # the words around it, which may name its branch


def own_emails(page: Document) -> list[Mailbox]:
    linked = list(islice(_in_links(page), _MOST_OCCURRENCES))
    written = islice(_in_text(page, linked), _MOST_OCCURRENCES)
    unseen = islice(_in_markup(page), _MOST_OCCURRENCES)
    found: dict[str, list[_Occurrence]] = defaultdict(list)
    for occurrence in chain(linked, written, unseen):
        found[occurrence.address].append(occurrence)
    credited = _credited_domains(page) if found else set()
    own = [address for address in found if _is_own(page, found[address], credited)]
    own.sort(key=lambda address: _rank(page, found[address]))
    return [_mailbox(page, found[address]) for address in own[:MAX_EMAILS]]


def _mailbox(page: Document, occurrences: list[_Occurrence]) -> Mailbox:
    first = occurrences[0]
    if _is_hidden(occurrences):
        return Mailbox(first.address, is_second_best=True, beside="")
    name = first.address.partition("@")[0]
    is_second_best = mailboxes.is_role(name) or _is_head_office(occurrences)
    lines = () if first.line is None else range(first.line, max(first.line - 4, -1), -1)
    above = takewhile(lambda text: "@" not in text, map(page.text_of, lines[1:]))
    words = first.lead_in.rpartition("@")[2]
    beside = tidy(" ".join([*reversed([*above]), words])[-200:]) or ""
    return Mailbox(first.address, is_second_best, beside)


def _is_hidden(occurrences: list[_Occurrence]) -> bool:
    """Whether the e-mail address is only the target of a link that shows a different one.

    Owners often change the text of a template's link, and forget to change its target.
    """
    is_written = any(seen.is_written for seen in occurrences)
    return not is_written and any(seen.is_behind_another for seen in occurrences)


def _is_head_office(occurrences: list[_Occurrence]) -> bool:
    name = occurrences[0].address.partition("@")[0]
    return any(_HEAD_OFFICE.search(f"{name} {seen.lead_in[-40:]}") for seen in occurrences)


def _in_links(page: Document) -> Iterator[_Occurrence]:
    for link in page.links:
        for address in email_patterns.in_href(link.href):
            # A link that is only an icon stands for the text beside it.
            shown = email_patterns.in_value(link.text or page.text_of(link.line)[:300])
            differs = bool(shown) and address not in shown
            if not (differs and link.text) or _is_familiar(page, address):
                lead_in = surroundings.lead_in_of_link(page, link)
                yield _Occurrence(address, link.node, lead_in, link.line, is_behind_another=differs)


def _in_text(page: Document, linked: list[_Occurrence]) -> Iterator[_Occurrence]:
    for n, line in enumerate(page.lines):
        for address, words in email_patterns.in_text(line.seamed):
            # Where a word is glued to a link's text, the link says where the address begins.
            beside = [seen.address for seen in linked if seen.line == n]
            glued = (a for a in beside if address.endswith(a) and f"{SEAM}{a}" in line.seamed)
            lead_in = surroundings.lead_in_of(page, n, words)
            address = address if address in beside else next(glued, address)
            yield _Occurrence(address, line.node_with(address), lead_in, n, is_written=True)


def _in_markup(page: Document) -> Iterator[_Occurrence]:
    values = list(page.described.emails)
    for form in page.tree.css('form[action*="@"], form[action*="%40"]'):
        action = attribute(form, "action")
        values += email_patterns.in_href(action) or [action.partition("?")[0].rpartition("/")[2]]
    for field in page.tree.css('input[type="hidden" i][value*="@"]'):
        if _RECIPIENT.fullmatch(attribute(field, "name")):
            values.append(attribute(field, "value"))
    for value in values:
        yield from map(_Occurrence, email_patterns.in_value(value))
    for node in page.tree.css(_MARKED_UP):
        for address in email_patterns.in_value(attribute(node, "content", "href", "data-email")):
            yield _Occurrence(address, node)


def _credited_domains(page: Document) -> set[str | None]:
    """The domains of whoever made the site, whose e-mail address may stand near their credit."""
    outward = [link for link in page.links if link.href.startswith("http")][-15:]
    return {
        domain_of(link.href)
        for link in outward
        if surroundings.is_credit(f"{link.lead_in} {link.text}".strip())
        or surroundings.leads_to_the_maker(page, link)
    }


def _is_own(page: Document, occurrences: list[_Occurrence], credited: set[str | None]) -> bool:
    name, _, domain = occurrences[0].address.partition("@")
    if mailboxes.is_unread(name) or all(_FOR_EXAMPLE.search(seen.lead_in) for seen in occurrences):
        return False
    if _is_own_domain(page, domain):
        return True
    if mailboxes.is_a_strangers(name, domain) or domain in credited or name == "webmaster":
        return False
    if not _is_familiar(page, occurrences[0].address):
        if _LEGAL_PAGE.search(page.url.path.lower()):
            occurrences = [
                s
                for s in occurrences
                if s.node is None or surroundings.is_in_header_or_footer(s.node)
            ]
        occurrences = [seen for seen in occurrences if not _is_a_third_partys(page, seen)]
    elif len(person := _letters(name)) > 5 and person in _letters(page.domain):
        return True  # "Photos by Sue Hill", on Sue Hill's site
    return _is_outside_credits(page, occurrences)


def _is_a_third_partys(page: Document, seen: _Occurrence) -> bool:
    line = "" if seen.line is None else page.text_of(seen.line)[:400]
    return bool(_THIRD_PARTY.search(seen.lead_in) or _ABOUT_THE_SITE.search(line))


def _is_outside_credits(page: Document, occurrences: list[_Occurrence]) -> bool:
    """Whether the e-mail address appears outside credits, reviews and comments.

    A link is found twice, as a link and as text, and perhaps only one of the two looks like a
    credit. So the e-mail address is rejected if half of its occurrences do.
    """
    if 2 * sum(surroundings.is_credit(seen.lead_in) for seen in occurrences) >= len(occurrences):
        return False
    return any(
        seen.node is None or not surroundings.is_an_outsiders(page, seen.node, seen.lead_in)
        for seen in occurrences
    )


def _is_familiar(page: Document, address: str) -> bool:
    domain = address.partition("@")[2]
    return (
        _is_own_domain(page, domain)
        or mailboxes.is_webmail(domain)
        or _resembles_the_site(page, domain)
    )


def _is_own_domain(page: Document, domain: str) -> bool:
    return domain == page.domain or domain.endswith(f".{page.domain}")


def _resembles_the_site(page: Document, domain: str) -> bool:
    """Whether `domain` resembles the site's name.

    Businesses keep mail at an older or shorter one.
    """
    theirs, ours = (_letters(name.partition(".")[0]) for name in (domain, page.domain))
    if len(theirs) < 4:
        return False
    return theirs in ours or theirs in _letters(page.title) or (len(ours) > 3 and ours in theirs)


def _rank(page: Document, occurrences: list[_Occurrence]) -> tuple[int, ...]:
    """A sort key that puts the best e-mail address first. Ties keep the order of the page."""
    address, path = occurrences[0].address, page.url.path.lower()
    name = address.partition("@")[0]
    shown = [seen.node for seen in occurrences if seen.node]
    return (
        _is_hidden(occurrences),
        mailboxes.is_role(name),
        not _is_named_by(path, address.removesuffix(page.domain)),
        _is_head_office(occurrences),
        bool(_BRANCH_PAGE.search(path)) and any(map(surroundings.is_in_header_or_footer, shown)),
        not _is_familiar(page, address),
        not shown,
        name not in mailboxes.GENERAL,
        -len(occurrences),
    )


def _is_named_by(path: str, address: str) -> bool:
    """Whether the page's path names the mailbox, as /locations/austin-tx names austin@."""
    last = path.rstrip("/").rpartition("/")[2]
    return any(
        word in address and word not in mailboxes.GENERAL and not _PLAIN_PATH_WORDS.fullmatch(word)
        for word in re.findall(r"[a-z]{3,}|\d{2,}", last)
    )


def _letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())
