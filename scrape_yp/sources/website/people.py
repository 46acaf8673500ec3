"""What each page says about people, and choosing the business's leader from all of them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from scrape_yp.leads.company import Person
from scrape_yp.sources.website.claims import Claim, claims_of
from scrape_yp.sources.website.document import Document, Line, attribute
from scrape_yp.sources.website.email_patterns import SEAM
from scrape_yp.sources.website.name_words import GIVEN_NAMES
from scrape_yp.sources.website.names import Mention, Name, mentions_in, plain
from scrape_yp.sources.website.outsiders import is_in_a_review
from scrape_yp.sources.website.roles import Rank, Role

_MOST_LINES = 1500
_LONGEST_LINE = 1500
_MOST_MENTIONS = 1500
_MOST_PRACTITIONERS = 20
_MOST_LEADERS = 4  # a page with more is a list of members, customers or branches
_IN_TEMPLATES = {Name("John", "Doe"), Name("Jane", "Doe")}
_SITE_NAME = 'meta[property="og:site_name"], img[class*=logo i], img[src*=logo i]'
_SEAM_BETWEEN_WORDS = re.compile(rf"(?<=[a-z]){SEAM}+(?=[A-Z])")  # <b>Jane Roe</b><i>Owner</i>
_COPYRIGHT = re.compile(r"(?:\u00a9|copyright)[^|]{0,70}", re.IGNORECASE)
_PRACTICE = re.compile(
    r"dent(?:al|ist)|dontic|dontist|smile|chiro|optom|eye ?care|vision|veterinar|animal|podiatr"
    r"|\blaw\b|law\.|attorney|lawyer|cpa|accountant|accounting|\btax|dds|dmd|\bm\.?d\b|\bdr\b"
    r"|dermatol|pediatric|psych|acupunct|surge|family (?:medicine|practice)",
    re.IGNORECASE,
)
_COLLEAGUES = re.compile(
    r"\b(?:our|meet the|team of) (?:\w+ )?(?:doctors|dentists|physicians|veterinarians"
    r"|chiropractors|optometrists)\b(?!')"
    r"|\bour (?:\w+ )?(?:attorneys|lawyers|cpas|partners|providers)\b"
    r"|\bdrs\b|\bassociate (?:dentist|attorney|doctor|veterinarian)"
    r"|\bjoined (?:our|the) (?:practice|firm)",
    re.IGNORECASE,
)
_DRIVE = re.compile(r"(\b\d{1,5} (?:[A-Z][\w.]{0,20} ){1,3})D[Rr]\b")
_DOCTOR = re.compile(r"\b(?:Dr|DR)\.? ([A-Z][^\W\d_]+)")
_GONE = re.compile(
    r"(?:(?!\b(?:father|mother|wife|husband|after|when|a)\b)[^.]){0,60}?"
    r"(?:passed away|\bdied\b|(?:'s|his|her) (?:death|passing|retirement)"
    r"|\bretired(?: in|\.|,| and)"
    r"|sold the (?:business|company|practice|shop|firm)|\(\d{4} ?- ?\d{4}\))"
)
_NEW_HANDS = re.compile(
    r"(?:second|third|fourth|fifth|2nd|3rd|[45]th|next|three|four)[- ]generation|new owner"
    r"|\b(?:took|taken) over|now (?:owned|run|led)"
    r"|(?:sold|purchased|bought) the (?:business|company)|sold it to"
    r"|(?:handed|passed) (?:over|the (?:reins|torch|business|company)|it (?:on|over|to))"
    r"|(?:sons?|daughters?|children)\b[^.]{0,40}\b(?:runs?|owns?|carr(?:y|ies) on)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class People:
    """What one page says about people. `leader_of` chooses one person from all the pages."""

    claims: tuple[Claim, ...]
    practitioners: tuple[Claim, ...]
    names: frozenset[Name]  # of everybody on the page
    doctors: frozenset[str]  # the word after each "Dr.", in lower case
    gone: frozenset[Name]  # dead or retired
    has_colleagues: bool
    has_changed_hands: bool


def people_of(page: Document) -> People:
    lines = [_text_of(line) for line in page.lines[:_MOST_LINES]]
    found = ((n, mention) for n, text in enumerate(lines) for mention in mentions_in(text))
    mentions = list(islice(found, _MOST_MENTIONS))
    names = list(dict.fromkeys(each.name for _, each in mentions if each.is_surely_a_person))
    text = "\n".join(lines)
    own_names = _own_names(page, text)
    claims = claims_of(page, lines, names, own_names)
    # An unusual name whose word is also in the page's prose is a heading, such as Fresh Bread.
    prose = set(re.findall(r"(?<= )[a-z]+(?= |[,.](?!\w))", text))
    claims = [c for c in claims if c.name in names or not _words(c.name) & prose]
    if len({claim.name for claim in claims}) > _MOST_LEADERS:
        claims = []
    return People(
        tuple(claims),
        _practitioners(page, mentions) if _PRACTICE.search(own_names) else (),
        names=frozenset(names),
        doctors=frozenset(word.lower() for word in _DOCTOR.findall(text)),
        gone=frozenset(name for name in {claim.name for claim in claims} if _is_gone(name, text))
        | {each.name for n, each in mentions if _GONE.match(lines[n], each.end)},
        has_colleagues=bool(_COLLEAGUES.search(text)),
        has_changed_hands=bool(_NEW_HANDS.search(text)),
    )


def leader_of(pages: Sequence[People], emails: Sequence[str]) -> Person | None:
    """The person who leads the business, with any of the visit's `emails` that is their own."""
    if (best := _best_claim(pages)) is None:
        return None
    others = {name for page in pages for name in page.names} - {best.name}
    own = _mailboxes_of(best.name).difference(*map(_mailboxes_of, others))
    email = next((each for each in emails if _letters(each.partition("@")[0]) in own), None)
    return Person(best.name.first, best.name.last, best.role.title, email)


def is_settled(pages: Sequence[People]) -> bool:
    """Whether the pages so far name the leader so clearly that no more need be read.

    Having once founded or bought the business, or being its only doctor so far, is not enough: the
    About page may name a successor or a colleague.
    """
    best = _best_claim(pages)
    return best is not None and best.role.rank <= Rank.FOUNDER


def _best_claim(pages: Sequence[People]) -> Claim | None:
    gone = {name for page in pages for name in page.gone}
    claims = [claim for page in pages for claim in page.claims] + _sole_practitioner(pages)
    if any(page.has_changed_hands for page in pages):
        claims = [claim for claim in claims if claim.role.title not in ("Founder", "Co-Founder")]
    # If several people have bought the business, its history names the present owner last.
    buyers = [c for c in claims if c.role.rank is Rank.PAST_DEED and c.role.title == "Owner"]
    present = (claim for claim in buyers[-1:] + claims if claim.name not in gone | _IN_TEMPLATES)
    return min(present, key=lambda claim: claim.role.rank, default=None)


def _sole_practitioner(pages: Sequence[People]) -> list[Claim]:
    doctors = {word for page in pages for word in page.doctors}
    found = [
        claim
        for page in pages
        for claim in page.practitioners
        # In "Dr. Roe Explains", the second word is no surname.
        if claim.role.title != "Doctor"
        or claim.name.first.lower() in GIVEN_NAMES
        or claim.name.last.lower() in doctors
    ]
    if len({claim.name for claim in found}) != 1 or any(page.has_colleagues for page in pages):
        return []
    if not doctors <= _words(found[0].name):
        return []
    return [min(found, key=lambda claim: claim.role.title == "Doctor")]


def _practitioners(page: Document, mentions: list[tuple[int, Mention]]) -> tuple[Claim, ...]:
    titled = [(line, each) for line, each in mentions if each.profession][:_MOST_PRACTITIONERS]
    own = [*mentions_in(plain(page.title[:300]))]
    own += [each for line, each in titled if not is_in_a_review(page, line)]
    return tuple(
        Claim(each.name, Role(each.profession, Rank.PRACTITIONER))
        for each in own
        if each.profession
    )


def _text_of(line: Line) -> str:
    text = _SEAM_BETWEEN_WORDS.sub(" ", line.seamed[:_LONGEST_LINE]).replace(SEAM, "")
    return _DRIVE.sub(r"\1Drive", plain(text))


def _own_names(page: Document, text: str) -> str:
    labels = [attribute(node, "content", "alt") for node in page.tree.css(_SITE_NAME)[:2]]
    names = [page.title, page.domain, *labels, *_COPYRIGHT.findall(text)[-1:]]
    return plain(" ".join(name[:200] for name in names))


def _is_gone(name: Name, text: str) -> bool:
    """Whether the text says that the person has died or left, even as just "Jane" or "Mr. Roe"."""
    short = rf"\b(?:{re.escape(name.first)}|(?:Mr|Mrs|Dr)\. {re.escape(name.last)})\b"
    return any(_GONE.match(text, each.end()) for each in islice(re.finditer(short, text), 50))


def _words(name: Name) -> set[str]:
    return set(re.findall(r"\w+", f"{name.first} {name.last}".lower()))


def _mailboxes_of(name: Name) -> set[str]:
    first, last = _letters(name.first), _letters(name.last)
    forms = {
        first,
        first + last,
        first[:1] + last,
        first + last[:1],
        last + first[:1],
        last + first,
    }
    return forms | {f"dr{form}" for form in (*forms, last)}


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.lower())))
