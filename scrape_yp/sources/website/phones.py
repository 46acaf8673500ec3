"""The business's own telephone numbers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from scrape_yp.leads.cleaning import e164
from scrape_yp.sources.website import surroundings
from scrape_yp.sources.website.document import Document, attribute
from scrape_yp.sources.website.email_patterns import SEAM

MAX_PHONES = 10

_MOST_OCCURRENCES = 300  # of each kind
_MOST_FOREIGN = 20  # foreign numbers, which need the slow `phonenumbers` library

_GAP = r"(?: ?[.\u2010-\u2015\u2022\u00b7-] ?| )"
_WRITTEN = re.compile(
    rf"(?=[\d(+])(?<![\d#$/=+])(?<!\d[.-])"
    rf"(?:(?:\+?1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}(?:{_GAP}|/))"
    rf"\d{{3}}{_GAP}\d{{4}}"
    rf"|\+[2-9]\d{{0,2}}(?:[ .()-]{{1,2}}\d{{1,8}}+){{1,6}}|\+1 ?\d{{10}})(?!-?\d)",
    re.ASCII,
)
_BARE_DIGITS = re.compile(r"\b1?\d{10}\b")
_DIGITS = re.compile(r"\d\d\d")
_NORTH_AMERICAN = re.compile(r"(?:\+?1)?([2-9]\d\d[2-9]\d{6})")
_EXTENSION = re.compile(r"[,;?#]|ext|x\s?\d", re.IGNORECASE)
_FAX_BEFORE = re.compile(
    r"(?:(?:\b|(?<=\d))(?:fax|facsimile|fx)"
    r"(?: (?:us|to|at|number|no|line|it|is)){0,3}|\bf)\W{0,5}$",
    re.IGNORECASE,
)
_FAX_AFTER = re.compile(
    r"[ -]{0,3}(?:\(f(?:ax)?\)|fax\b(?! ?[:#.]| ?[(+\d]| [a-z]))", re.IGNORECASE
)
_ALSO_A_PHONE = re.compile(r"(?:phone|tel|ph|voice)\.? ?(?:/|&|and|or) ?fax\W{0,5}$", re.IGNORECASE)
_NOT_ITS_NUMBER = re.compile(
    r"\b(?:licen[sc]e|lic|npi|sku|isbn|part|model|serial|tracking|permit)\b\W{0,3}(?:no|number)?"
    r"\W{0,4}$|poison control|suicide|crisis (?:line|hotline)|national \w+ (?:\w+ )?hotline",
    re.IGNORECASE,
)
_SAMPLE = re.compile(r"\+1(?:555\d{7}|\d{3}5{7}|(\d)\1{9}|2345678\d{3}|\d{3}4567890)")


class _Occurrence(NamedTuple):
    text: str
    is_fax: bool = False
    is_shown: bool = False


def own_phones(page: Document) -> tuple[str, ...]:
    """The phones in E.164 form.

    Visible ones come first, and among those the ones that are links.
    """
    occurrences = [
        *islice(_in_links(page), _MOST_OCCURRENCES),
        *[_Occurrence(text) for text in page.described.phones[:_MOST_OCCURRENCES]],
        *islice(_in_text(page), _MOST_OCCURRENCES),
    ]
    # Phones turn any number into a link, so one label "fax" outweighs a bare link.
    texts = dict.fromkeys([seen.text for seen in occurrences] + page.described.faxes[:MAX_PHONES])
    numbers = _in_e164(list(texts))
    faxes = {numbers.get(seen.text) for seen in occurrences if seen.is_fax}
    faxes |= {numbers.get(text) for text in page.described.faxes}
    faxes -= {numbers.get(text) for text in page.described.phones}
    shown = {numbers.get(seen.text) for seen in occurrences if seen.is_shown}
    in_order = dict.fromkeys(numbers[seen.text] for seen in occurrences if seen.text in numbers)
    found = sorted(in_order, key=lambda number: number not in shown)
    return tuple([n for n in found if n not in faxes and not _SAMPLE.fullmatch(n)][:MAX_PHONES])


def _in_links(page: Document) -> Iterator[_Occurrence]:
    for link in page.links:
        scheme, _, number = link.href.partition(":")
        if scheme.lower() in ("tel", "callto"):
            lead_in = surroundings.lead_in_of_link(page, link)
            if not surroundings.is_an_outsiders(page, link.node, lead_in):
                label = surroundings.lead_in_of(page, link.line, link.lead_in)
                is_fax = link.text[:3].lower() == "fax" or _is_fax(label, "")
                # Owners often change the number that a template's link shows, and not its target.
                if shown := _WRITTEN.search(link.text) or _BARE_DIGITS.search(link.text):
                    yield _Occurrence(shown[0], is_fax, is_shown=True)
                yield _Occurrence(unquote(number), is_fax)
    for node in page.tree.css('[itemprop="telephone"][content]'):
        yield _Occurrence(attribute(node, "content"))


def _in_text(page: Document) -> Iterator[_Occurrence]:
    for n, line in enumerate(page.lines):
        if not _DIGITS.search(line.text):
            continue
        # A tag may divide a number, or be all that parts it from a ZIP code.
        for text in dict.fromkeys((line.text, line.seamed.replace(SEAM, " "))):
            for match in _WRITTEN.finditer(text):
                words = text[max(match.start() - 120, 0) : match.start()]
                lead_in = surroundings.lead_in_of(page, n, words)
                node = line.node_with(match[0][-8:])
                if _NOT_ITS_NUMBER.search(lead_in) or surroundings.is_an_outsiders(
                    page, node, lead_in
                ):
                    continue
                is_fax = _is_fax(lead_in, text[match.end() : match.end() + 15])
                yield _Occurrence(match[0], is_fax, is_shown=True)


def _is_fax(before: str, after: str) -> bool:
    before = before[-40:]
    is_labelled = _FAX_AFTER.match(after) or _FAX_BEFORE.search(before)
    return bool(is_labelled) and not _ALSO_A_PHONE.search(before)


def _in_e164(texts: list[str]) -> dict[str, str]:
    numbers: dict[str, str] = {}
    foreign: list[str] = []
    for text in texts:
        dialled = re.sub(r"[^0-9+]", "", _EXTENSION.split(text)[0])
        if home := _NORTH_AMERICAN.fullmatch(dialled):
            numbers[text] = f"+1{home[1]}"
        elif dialled.startswith("+") and not dialled.startswith("+1"):
            foreign.append(text)
    return numbers | {text: number for text in foreign[:_MOST_FOREIGN] if (number := e164(text))}
