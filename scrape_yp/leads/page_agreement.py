"""Whether a web page is about a listed business: whether it shows its name, phone or street."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import dropwhile, takewhile
from urllib.parse import urlsplit

from scrape_yp.leads import streets
from scrape_yp.leads.business_names import words_of
from scrape_yp.leads.company import Company, PageText
from scrape_yp.leads.websites import own_domain

# Any business may have these words in its name, so they are ignored when names are compared.
_FILLERS = """
    of for at by in on to your our my all best top quality pro professional expert master local
    affordable reliable emergency premier advanced american usa national general complete total
    hour services solutions systems group associates partners enterprises center shop store studio
    office firm agency home house family sons brothers mr dr md dds dmd cpa esq welcome official
    website site logo copyright contact about us
"""
# These words alone do not identify a business, but they can tell two apart: Smith Plumbing is
# not Smith Bakery. The words of the listing's own categories count too.
_TRADES = """
    plumbing drain sewer rooter septic heating cooling air conditioning hvac electric roofing gutter
    siding window door garage glass flooring carpet painting construction contractor builder
    remodeling restoration repair installation maintenance cleaning landscaping lawn tree pest
    control pool fence concrete paving moving storage locksmith towing auto automotive tire body
    motor dental dentist dentistry medical health care clinic chiropractic therapy pharmacy vision
    animal veterinary pet law legal attorney lawyer insurance realty real estate tax accounting
    financial restaurant cafe coffee bar grill kitchen pizza pizzeria bakery catering salon hair
    nail spa barber beauty fitness florist flower photography printing design supply market water
"""
_USUAL_PAGE = re.compile(
    r"(?i)/(?:(?:index|default|home|main|old|welcome|contact|about|en)\b[^/]*)?/?"
)
_LINK_OR_MAILBOX = re.compile(
    r"(?i)(?<!\S)(?=\S*(?:@|\w\.(?:com|net|org|biz|info|us|co|example)\b))\S+"
)
_PARTS_OF_A_TITLE = re.compile(r"[|:,\n\u2013\u2014\u2022\u00b7]| - ")
_BETWEEN_INITIALS = re.compile(r"(?<=\b\w) (?=\w\b)")
_SUITE = re.compile(r"(?i)(?:#|\b(?:ste|suite|unit)\b)[ .#]*([a-z]?\d+|[a-z]\b)")
_STATE = re.compile(r", ?(?!NE|NW|SE|SW|ST)([A-Z]{2})\b")
_ZIP = re.compile(r"[a-zA-Z],? (\d{5})(?:-\d{4})?\b(?! [A-Z])")
_MOST_STREETS = 20  # on one page, with the same house number
_LONG_SURNAME = 7  # letters. Shorter ones, such as Smith, are also the commonest
_STEM = 5  # letters that two forms of a trade's word share: plumbers and plumbing


class Identity:
    """The name, phones and street by which a page is recognised as a listing's.

    `phones` are all the numbers that the directory gives for the listing.
    """

    def __init__(self, company: Company, phones: Iterable[str | None]) -> None:
        self._company = company
        self._phones = set(filter(None, phones))

    @property
    def can_be_compared(self) -> bool:
        return bool(self._phones or self._street or self._proper_name)

    def is_on(self, page: PageText) -> bool:
        return (
            not self._phones.isdisjoint(page.phones)
            or self._is_in_title(page)
            or self._has_street(page)
            or any(self._is_named_in(line) for line in _lines(page.text))
        )

    def is_subject_of(self, page: PageText) -> bool:
        """Whether the page is about this business, and does not merely list it among others."""
        return (
            not self._phones.isdisjoint(page.phones[:1])
            or self._is_in_title(page)
            or (not page.phones and self._has_street(page))
        )

    def names_the_domain(self, url: str) -> bool:
        label = (own_domain(url) or "").partition(".")[0].replace("-", "")
        if not (name := self._proper_name):
            return len(self._words) > 1 and bool(re.search("s?".join(self._words), label))
        follows = "|".join(["$", *(word[:3] for word in self._other_words)])
        starts = "" if len(name) > 4 else "^(?:the)?"
        return bool(re.search(f"{starts}{name}s?(?:and)?(?:{follows})", label))

    def is_a_guest_at(self, link: str) -> bool:
        """Whether the link is to one part of a site that may well be somebody else's."""
        url, domain = urlsplit(link), own_domain(link)
        is_subdomain = domain is not None and (url.hostname or "").removeprefix("www.") != domain
        is_a_part = is_subdomain or url.query or not _USUAL_PAGE.fullmatch(url.path or "/")
        return bool(is_a_part) and not self.names_the_domain(link)

    def _is_in_title(self, page: PageText) -> bool:
        """Whether the title names the business. Only there is "Smith" enough for Smith Plumbing."""
        parts = (self._without_town(_words(part)) for part in _PARTS_OF_A_TITLE.split(page.title))
        return any("".join(w) in self._proper_names[:2] or self._is_named_in(w) for w in parts)

    def _is_named_in(self, words: Sequence[str]) -> bool:
        """Whether the words name the business.

        That takes the whole name, or the proper name next to another word of the name or its trade.
        """
        whole = "".join(self._words) if len(self._words) > 1 else ""
        names = (*self._proper_names, whole) if self._proper_names else ()
        for start, word in enumerate(words):
            if not any(name.startswith(word) for name in names):
                continue
            for end in range(start + 1, start + 4):
                run = "".join(words[start:end])
                beside = [*words[max(start - 1, 0) : start], *words[end : end + 1]]
                has_trade = any(each[:_STEM] in self._other_words for each in beside)
                is_enough = has_trade or len(run) == len(whole)
                if run == whole or (run in self._proper_names and is_enough):
                    return True
        return False

    def _has_street(self, page: PageText) -> bool:
        if not (street := self._street):
            return False
        number = re.escape(street.number)
        from_the_number = rf"(?<![\w-])(?=({number}\D[^\n]{{1,80}})(\n.{{0,60}})?)"
        for line, next_line in re.findall(from_the_number, page.text)[:_MOST_STREETS]:
            shown = streets.parse(line)
            if shown and street.is_same(shown) and not self._is_elsewhere(line + next_line):
                return True
        return False

    def _is_elsewhere(self, address: str) -> bool:
        """Whether the suite, state or ZIP differs from the listing's.

        Every town has a 100 Main St.
        """
        company = self._company
        pairs = [
            (_SUITE.search(address), _SUITE.findall(company.street or "")),
            (_STATE.search(address), [company.state]),
            (_ZIP.search(address), [(company.zip or "")[:5]]),
        ]
        return any(
            shown and listed and listed[0] and shown[1].upper() != listed[0].upper()
            for shown, listed in pairs
        )

    @cached_property
    def _street(self) -> streets.Street | None:
        return streets.parse(self._company.street)

    @cached_property
    def _words(self) -> list[str]:
        return _words(self._company.name)

    @cached_property
    def _proper_names(self) -> list[str]:
        """The name's first one or two words that are not a trade, town or number, run together.

        They may be a person's names, so they count in either order, and so does a long surname
        alone.
        """
        trades = _TRADE_STEMS | self._categories

        def is_common(word: str) -> bool:
            return word[:_STEM] in trades or word.isdigit()

        words = dropwhile(is_common, self._without_town(self._words))
        name = list(takewhile(lambda word: not is_common(word), words))[:2]
        surname = [last for last in name[1:] if len(last) >= _LONG_SURNAME]
        return ["".join(name), "".join(name[::-1]), *surname] if name else []

    @property
    def _proper_name(self) -> str:
        return next(iter(self._proper_names), "")

    @cached_property
    def _other_words(self) -> set[str]:
        """The stems of the rest of its name, and of its categories."""
        rest = (word for word in self._words if word not in self._proper_name)
        return {word[:_STEM] for word in self._without_town(rest)} | self._categories

    @cached_property
    def _categories(self) -> set[str]:
        return {word[:_STEM] for each in self._company.categories for word in _words(each)}

    def _without_town(self, words: Iterable[str]) -> list[str]:
        company = self._company
        place = _words(f"{company.city or company.service_area or ''} {company.state or ''}")
        return [word for word in words if word not in place]


def _words(text: str) -> list[str]:
    """The words without fillers or plurals.

    Initials are run together, and a lone one is dropped.
    """
    words = _BETWEEN_INITIALS.sub("", " ".join(words_of(_LINK_OR_MAILBOX.sub(" ", text)))).split()
    kept = (word for word in words if len(word) > 1 and word not in _IS_FILLER)
    return [word.removesuffix("s") if len(word) > 3 else word for word in kept]


@lru_cache(maxsize=8)  # a chain's page is compared with each of its branches
def _lines(text: str) -> list[list[str]]:
    return [_words(line) for line in text.splitlines()]


_IS_FILLER = frozenset(word + ending for word in words_of(_FILLERS) for ending in ("", "s"))
_TRADE_STEMS = frozenset(word[:_STEM] for word in _words(_TRADES))
