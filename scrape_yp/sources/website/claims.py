"""Finding each statement on a page that somebody owns or leads the business."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document, attribute
from scrape_yp.sources.website.names import Mention, Name, mentions_in, plain, whole_name
from scrape_yp.sources.website.outsiders import is_in_a_review, names_this_site, signs_for_another
from scrape_yp.sources.website.roles import Rank, Role, is_a_job, role_beside, role_in
from scrape_yp.sources.website.surroundings import is_an_outsiders

_MOST_LINES = 150  # of those that match `_HINT`
_MOST_MENTIONS = 10  # in one line
_MOST_IMAGES = 200
_LONGEST_SIGNATURE = 100
_LONG_AGO = 1980  # whoever started a business before this year has probably handed it on
_HINT = re.compile(
    r"own|found|presiden|ceo|chief exec|propriet|principal|managing|establish|started|open"
    r"|launched|purchased|bought|took over|run by|law (?:off|firm|prac)",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"(?:meet|about|(?:a )?(?:message|word|note|letter) from) (?:the|our) (.{3,40}?)[.!:]?", re.I
)
_GREETING = re.compile(r"(?:^|\b(?:i'm|i am|my name is|meet|we are|we're) )$", re.IGNORECASE)
_SHORT_NAME = re.compile(
    r"(?:^|(?<=[.,] )|(?<=I'm )|(?<=I am )|(?<=name is ))(?:(?:Dr|Mr|Mrs|Ms)\. )?([A-Z]\w+)"
    r"(?=,? (?:is|and I|the|owner|founder|founded|started|opened|owns|purchased|bought"
    r"|has|brings|leads|oversees)\b)"
)
_PRONOUN = re.compile(r"^(?:He|She|I)(?= )")
_ANCESTOR = re.compile(
    r"\b(?:grand(?:father|mother|parents)|father|mother|parents|originally)\b", re.I
)


@dataclass(frozen=True, slots=True)
class Claim:
    name: Name
    role: Role


def claims_of(
    page: Document, lines: Sequence[str], names: Sequence[Name], own_names: str
) -> list[Claim]:
    """The page's claims about this business, without those of reviewers and other firms.

    `lines` are the page's first lines after `plain`, and `names` are all the full names in them.
    """
    claims = [*_in_structured_data(page), *_in_text(plain(page.title[:300]))]
    outsiders = set()
    promising = (n for n, text in enumerate(lines) if _HINT.search(text))
    for line in islice(promising, _MOST_LINES):
        is_signature = len(lines[line]) <= _LONGEST_SIGNATURE and not lines[line].endswith(".")
        for claim, first, last in _around(page, lines, line, names):
            if claim.role.firm:
                is_foreign = not names_this_site(claim.role.firm, own_names)
                is_foreign = is_foreign or (not is_signature and is_in_a_review(page, line))
            else:
                is_foreign = is_signature and signs_for_another(page, first, last, own_names)
                is_foreign = is_foreign or is_in_a_review(page, line)
            if is_foreign:
                outsiders.add(claim.name)
            else:
                claims.append(claim)
    # A picture's label often repeats a customer's name and title without the firm.
    claims += [claim for claim in _in_images(page) if claim.name not in outsiders]
    return [claim for claim in claims if names_this_site(claim.role.firm, own_names)]


def _around(
    page: Document, lines: Sequence[str], line: int, names: Sequence[Name]
) -> Iterator[tuple[Claim, int, int]]:
    """The claims that one line makes, each with the first and last line that it draws on."""
    text = lines[line]
    if line and (above := whole_name(lines[line - 1])) and above.is_surely_a_person:
        text = _PRONOUN.sub(f"{above.name.first} {above.name.last}", text)
    inline = list(_in_text(_with_full_names(text, names)))
    yield from ((claim, line, line) for claim in inline)
    if inline:
        return
    if role := role_in(text):
        if (other := _line_of_holder(page, lines, line)) is not None and (
            found := whole_name(lines[other])
        ):
            yield Claim(found.name, role), min(line, other), max(line, other)
        if not text.lower().startswith(("our ", "the ")):
            return
    heading = _INTRODUCTION.fullmatch(text)
    if role := role_in(heading[1]) if heading else role:
        for below in range(line + 1, min(line + 3, len(lines))):
            if found := _introduced(lines[below]):
                yield Claim(found.name, role), line, below
                return


def _in_text(text: str) -> Iterator[Claim]:
    taken_until = -1
    for mention in islice(mentions_in(text), _MOST_MENTIONS):
        role = role_beside(text, mention) if mention.start > taken_until else None
        if role and not _is_history(text, mention, role):
            yield Claim(mention.name, role)
            taken_until = mention.end + len(role.title) + 6  # a title is one person's only


def _is_history(text: str, mention: Mention, role: Role) -> bool:
    if role.rank < Rank.FOUNDER:
        return False
    before = text[max(mention.start - 100, 0) : mention.start].rpartition(". ")[2]
    after = text[mention.end : mention.end + 100].partition(". ")[0]
    years = re.findall(r"\b1[6-9]\d\d(?=s?\b)", f"{before} {after}")
    return any(int(year) < _LONG_AGO for year in years) or bool(_ANCESTOR.search(before))


def _with_full_names(text: str, names: Sequence[Name]) -> str:
    """Expand "Jane" or "Mrs. Roe" to the full name, if only one person on the page fits."""

    def in_full(short: re.Match[str]) -> str:
        has_honorific = short[0] != short[1]
        fitting = [n for n in names if short[1] == (n.last if has_honorific else n.first)]
        return f"{fitting[0].first} {fitting[0].last}" if len(fitting) == 1 else short[0]

    return _SHORT_NAME.sub(in_full, text)


def _introduced(text: str) -> Mention | None:
    mention = next(mentions_in(text[:200]), None)
    is_subject = mention and mention.is_surely_a_person and _GREETING.search(text[: mention.start])
    return mention if is_subject else whole_name(text)


def _line_of_holder(page: Document, lines: Sequence[str], title: int) -> int | None:
    """Which of the lines above and below a job title has the name of the person who holds it."""
    sides = [n for n in (title - 1, title + 1) if 0 <= n < len(lines)]
    named = [n for n in sides if whole_name(lines[n])]
    if not named:
        return None
    around = _ancestors(page.lines[title].nodes[0])
    shared = {n: len(around & _ancestors(page.lines[n].nodes[0])) for n in sides}
    if len({*shared.values()}) > 1:  # each person has a box of their own
        nearest = max(sides, key=shared.__getitem__)
        if nearest in named:
            return nearest
        return None if len(lines[nearest].split()) <= 2 else named[0]
    if len(named) == 1:  # under "Jane" and "Owner" comes the next person
        is_taken = named[0] > title and is_a_job(page.text_of(title + 2))
        return None if is_taken and len(page.text_of(title - 1).split()) == 1 else named[0]
    # In a plain list, whichever of a name and a title comes first does so throughout.
    start = title
    while start >= 2 and whole_name(lines[start - 1]) and is_a_job(lines[start - 2]):
        start -= 2
    return title - 1 if start and whole_name(lines[start - 1]) else title + 1


def _ancestors(start: LexborNode) -> set[int]:
    found: set[int] = set()
    node = start.parent
    while node is not None and len(found) < 100:
        found.add(node.mem_id)
        node = node.parent
    return found


def _in_images(page: Document) -> Iterator[Claim]:
    for image in page.tree.css("img[alt]")[:_MOST_IMAGES]:
        label = plain(attribute(image, "alt")[:200])
        if _HINT.search(label) and not is_an_outsiders(page, image, ""):
            yield from _in_text(label)


def _in_structured_data(page: Document) -> Iterator[Claim]:
    for entry in page.described.people[:_MOST_LINES]:
        mention, role = whole_name(plain(entry.name)), role_in(plain(entry.title))
        is_history = role and role.rank is Rank.FOUNDER and "1" < entry.since < str(_LONG_AGO)
        if mention and role and not is_history:
            yield Claim(mention.name, Role(role.title, role.rank, role.firm or entry.firm))
