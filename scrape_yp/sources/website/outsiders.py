"""Whether an owner on a page is some other business's, or is named only by a reviewer."""

import re

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document
from scrape_yp.sources.website.name_words import BUSINESS_WORDS, JOB_WORDS, OTHER_WORDS
from scrape_yp.sources.website.names import plain, whole_name
from scrape_yp.sources.website.surroundings import is_an_outsiders

_FILLERS = frozenset({"the", "and", "of", "inc", "llc", "co", "ltd", "pc", "s"})
_LONGEST_SECTION = 25  # lines
_LONGEST_LINE = 1500
_REVIEWS = re.compile(
    r"testimonial|\breviews\b|\b(?:clients?|customers?|patients|people|others|guests|they)"
    r"(?: are| have to|.re)? (?:say|said|think)|kind words|(?:success|client|customer) stories"
    r"|happy (?:clients|customers)|case stud|\bour (?:clients|partners|vendors|sponsors)$"
    r"|board of directors|advisory board",
    re.IGNORECASE,
)
_OWN_SECTION = re.compile(
    r"\babout\b|\bmeet\b|\bour (?:story|team|history|owner|founder)|who we are|from the|contact"
    r"|leadership|copyright|\u00a9",
    re.IGNORECASE,
)
_PRAISE = re.compile(
    r"(?:highly|would|definitely|\bi|can't) recommend|\b(?:i|we) (?:hired|called|have used|used)\b"
    r"|\bthey (?:were|did|came|helped|fixed|always|have been|made|took|saved)\b|these guys"
    r"|(?:his|her|their) (?:team|crew|staff) (?:were|was|did|came)\b|five stars|\u2605|\u2b50"
    r"|\b(?:was|were) (?:very |so |super )?(?:great|amazing|helpful|friendly|professional|rude)\b"
    r"|\b(?:helped|gave|treated|saved) (?:me|us)\b|\b(?:our|my) (?:go-to|sales|revenue|books)\b"
    r"|\b(?:been|did|does) an? (?:great|excellent|amazing|fantastic|outstanding) (?:partner|job)",
    re.IGNORECASE,
)
_OPENING_PRAISE = re.compile(r"(?:great|excellent|amazing|best|awesome|outstanding)\b.{40}", re.I)
# A template's sample text, or the years of a life.
_NOBODY_NOW = re.compile(
    r"lorem ipsum|click (?:here )?to (?:add|edit)|i'm a (?:paragraph|testimonial)"
    r"|^\d{4} ?- ?\d{4}$",
    re.IGNORECASE,
)
_OWN_VOICE = re.compile(
    r"\b(?:our|my) (?:goal|mission|promise|passion|customers?|clients?|patients?|guests?|team)\b"
    r"|\bwe (?:believe|treat|strive|take|pride|promise|stand|look forward)\b"
    r"|\bi (?:started|founded)",
    re.IGNORECASE,
)


def names_this_site(firm: str, own_names: str) -> bool:
    """Whether `firm` is this business.

    `own_names` holds the site's names for itself and its domain.
    """
    words = [word for word in _words(firm) if word not in _FILLERS]
    own = _words(own_names)
    initials = "".join(word[0] for word in own if word not in _FILLERS)
    if len(words) == 1 and firm.isupper() and words[0] in initials:
        return True
    telling = [word for word in words if word not in BUSINESS_WORDS][:2] or words
    run_together = "".join(own)
    return all(word in (run_together if len(word) > 3 else own) for word in telling) or (
        "".join(words[:2]) in run_together
    )


def is_in_a_review(page: Document, line: int) -> bool:
    text = _text(page, line)
    if _PRAISE.search(text) or is_an_outsiders(page, page.lines[line].nodes[0], text[:60]):
        return True
    for above in range(line - 1, max(line - _LONGEST_SECTION, -1), -1):
        heading = page.text_of(above)
        if len(heading) <= 60 and not _is_inside(page.lines[above].nodes[0], "a", "nav", "button"):
            if _REVIEWS.search(heading):
                return True
            if _OWN_SECTION.search(heading):
                break
    return bool(re.match(r'"[^"]{40}', text)) and not _OWN_VOICE.search(text)


def signs_for_another(page: Document, first: int, last: int, own_names: str) -> bool:
    """Whether the name and title on those lines sign a customer's praise, or are another firm's."""
    above, below = _text(page, first - 1), _text(page, last + 1)
    words = _words(below)
    is_a_label = 0 < len(words) <= 6 and all(
        word[0].isupper() for word in re.findall(r"\w{4,}", below)
    )
    if is_a_label and names_this_site(below, own_names):
        return False
    if _PRAISE.search(above) or _NOBODY_NOW.search(above) or _NOBODY_NOW.search(below):
        return True
    if (above.endswith('"') or _OPENING_PRAISE.match(above)) and not _OWN_VOICE.search(above):
        return True
    if len(below) > 60 and _PRAISE.search(below) and below.startswith('"'):
        return True
    if not is_a_label or not below[0].isalpha() or {*words} & (OTHER_WORDS - _FILLERS | JOB_WORDS):
        return False
    if _is_inside(page.lines[last + 1].nodes[0], "h1", "h2", "h3", "button") or re.search(
        r"[@\d]", below
    ):
        return False
    person = whole_name(below)
    follows_prose = len(above) > 60 and not _is_inside(page.lines[first].nodes[0], "h1", "h2", "h3")
    return bool({*words} & BUSINESS_WORDS) or (
        follows_prose and not (person and person.is_surely_a_person)
    )


def _text(page: Document, line: int) -> str:
    return plain(page.text_of(line)[:_LONGEST_LINE])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower().replace("'", ""))


def _is_inside(start: LexborNode, *tags: str) -> bool:
    node = start.parent
    for _ in range(5):
        if node is None or node.tag in tags:
            return node is not None
        node = node.parent
    return False
