"""Reading a person's role in a business from the words before and after their name."""

import re
from dataclasses import dataclass
from enum import IntEnum

from scrape_yp.sources.website.name_words import JOB_WORDS
from scrape_yp.sources.website.names import CREDENTIALS, Mention, mentions_in


class Rank(IntEnum):
    """Where a site names several people, the one with the lowest rank is chosen."""

    OWNER = 1
    HEAD = 2
    FOUNDER = 3
    PAST_DEED = 4  # founded or bought it, and may have left since
    PRACTITIONER = 5


@dataclass(frozen=True, slots=True)
class Role:
    title: str
    rank: Rank
    firm: str = ""  # the business, if the words name it; it may be some other one


_NEAR = 160  # characters
_ROLE = (
    r"(?:co[- ]?)?(?:owner|founder)s?|proprietors?|president|ceo|chief executive officer"
    r"|(?:managing|founding) (?:partner|member|attorney|principal|director)"
    r"|principal(?: attorney| architect| broker| designer| agent)?(?! (?:engineer|consultant))"
)
_JOB = rf"(?:{'|'.join(sorted(JOB_WORDS))})s?\b"
_AND = r"(?: ?[/&|,+•·-] ?|,? and )"
_ANY_JOB = r"(?-i:[A-Z][\w-]++(?: (?!(?i:of|at)\b)[A-Z]\w++){0,2})"
_QUALIFIER = (
    r"(?:(?:proud|sole|current|new|company|firm|agency|salon|shop|studio|practice"
    r"|\w{3,6}[- ]generation) )"
)
_TITLE = (
    rf"{_QUALIFIER}{{0,2}}(?P<title>(?:(?:{_JOB} ){{0,2}}(?:{_JOB}{_AND}|\w++ ?[&/+] ?)){{0,2}}"
    rf"(?:chef |broker )?(?:{_ROLE})\b(?!'|[ /-]operators)"
    rf"(?:(?: ?[&/+] ?| and ){_ANY_JOB}|(?:{_AND}| )(?:{_ROLE}|{_JOB}(?: \w++ {_JOB})?)){{0,6}})"
)
_ROLES = re.compile(rf"\b(?:{_ROLE})\b", re.I)
_JUNIOR = re.compile(r"\b(?:vice|vp|assistant|associate|former|late|past|retired)\b", re.I)
_ONLY_A_TITLE = re.compile(rf"[(-]? ?(?:(?:our|the) )?{_TITLE}(?P<rest>.*)", re.I)
_NOTHING_MORE = re.compile(r"(?:,? since \d{4})?[ .:)]*", re.I)
_TITLE_AFTER = re.compile(
    r"\.?(?: ?[,|:/(•·-] ?| )"
    r"(?:(?:who |and )?(?:is|am|are|has been|serves as|became|i(?: am|'m)) (?:now |also )?"
    r"(?:an? [^.,]{1,40}? and )?)?"
    rf"(?:(?:the(?: company's| firm's)?|our|your|a(?= co| \w+[- ]generation)) )?"
    rf"{_TITLE}(?P<rest>.*)",
    re.I,
)
_TITLE_BEFORE = re.compile(
    rf"(?<![\w-]){_TITLE}(?P<rest> (?:of|at) [^,:]{{1,60}}?)?"
    r"(?: is|,? i'm|, i am)?(?: ?[,:|-] ?| )$",
    re.I,
)
# Any other word before a title may change its meaning, as "pet", "former" and "vice" do.
_OPENING = re.compile(
    r"(?:^|[.!?,:;|(•·-]|\b(?:our|the|its|your|by|with|meet|from|and|as|says|about|when|to|contact"
    r"|call|(?:photo|picture|portrait|headshot|leadership|direction|creation|vision|dream) of"
    r"|\d{4})|'s) ?$",
    re.I,
)
_NOT_THE_HOLDER = re.compile(
    r"\b(?:former(?:ly)?|late|previous|past|retired|original|then|vice|assistant to|reports to"
    r"|(?:wife|husband|son|daughter|widow) of|in memory of|named (?:for|after))"
    r"(?:[ -](?:the|our|its|owner|founder|president|ceo|and|&)){0,4}[ ,-]*$",
    re.I,
)
_NO_LONGER = re.compile(r" ?[,(-]? ?(?:emerit|retired|former|elect\b|\d{4} ?- ?\d{4})", re.I)
_FIRM = re.compile(
    r"(?:(?:,? and(?: [a-z]+){1,3}?)? (?i:of|at|for|behind)| ?[,|@/:•·-])? (?i:the )?"
    r"(?P<firm>[A-Z0-9][\w'&-]*+(?: (?:[A-Z&][\w'&-]*+)){0,5}|\w+(?=\.com))"
)
_SOMETHING_ELSE = re.compile(
    r" (?:of|at) (?:an? |two |several |\w+ other )"
    r"| (?:of|at) the (?!company|firm|business|practice|agency|shop|studio|salon)(?-i:[a-z])"
    r"|(?: \w+){0,4} (?:association|society|chamber|club|board|council|chapter|dogs?|cats?)\b",
    re.I,
)
_WHEN_AND_WHERE = r"(?:,? (?:back )?(?:in|on|since|over|nearly|more) [\w ,]{1,45}?)?"
_PEOPLE = r"(?:(?:[a-z&-]{1,15},? ){1,5}?|(?:[A-Z][a-z]+ ){1,2}(?:native|resident)s? )?(?:Chef )?"
_DONE_BY = re.compile(
    r"\b(?i:(?P<deed>owned|founded|established|started|opened|purchased|(?<=business )run)"
    r"(?:(?:,| and| &|/) ?(?:is )?(?:operated|run|managed|led|owned))?"
    rf"{_WHEN_AND_WHERE} by) {_PEOPLE}$"
)
_SUBJECT = re.compile(
    r"(?P<firm>[A-Z][\w'&-]*+(?: [A-Z&][\w'&.-]*+){0,5}),?(?: (?:Inc|LLC)\.?,?)?"
    r"(?:,? which)? (?:was|is)(?: \w+)? (?:co-)?$"
)
_PRONOUN = re.compile(r"(?:It|This|Our|The (?:Company|Firm|Business|Practice))\b")
_DEED = re.compile(
    r"(?:, an? [^,.]{1,50})?,? (?:who |first |originally |and [iI] )?(?:co-)?"
    r"(?P<deed>owns(?: and (?:operates|runs))?|own and (?:operate|run)"
    r"|ha(?:s|ve) owned(?: and operated)?"
    r"|founded|established|started|opened|launched|purchased|bought|took over"
    r"|decided to (?:open|start))"
    r"(?: (?:the|this|our|his|her|their)(?: own| family)?(?: [a-z]+)? (?:business|company|firm"
    r"|practice|shop|store|studio|salon|restaurant|bakery|agency|clinic|cafe|doors)\b"
    r"(?! each| every)"
    r"|(?P<rest> (?:the )?[A-Z].*))"
)
_SPOUSE = re.compile(
    r",? (?:and|&|(?:along )?with) (?:his|her) (?:wife|husband),? [A-Z]\w+(?: [A-Z]\w+)?"
)
_THIRD_PARTY = re.compile(
    r"\b(?:we (?:\w+ )?(?:buy|carry|source|stock|sell|use|support)|(?:partner(?:ed|s)?|work) with"
    r"|our (?:friends|partners?|suppliers?|neighbou?rs?|clients?)(?: at|,)"
    r"|(?:building|town|city|land|method|technique) (?:is|was))\b[^.!?]*$",
    re.I,
)
_NO_FIRM = re.compile(rf"(?i:\d{{3}}|e-?mail|phone|cell|since)\b|(?:{CREDENTIALS}|CPA|DDS|DMD)$")
_OFFICE_OF = re.compile(r"\blaw (?:offices?|firm|practice) of $", re.I)


def role_in(text: str) -> Role | None:
    """The role that a line gives, if the line is only a job title and perhaps a firm's name."""
    match = _ONLY_A_TITLE.match(text) if len(text) <= _NEAR else None
    if not match or not (_NOTHING_MORE.fullmatch(match["rest"]) or _FIRM.match(match["rest"])):
        return None
    return _titled(match["title"], match["rest"])


def role_beside(text: str, mention: Mention) -> Role | None:
    """The role that the words of the same line give to that person."""
    before = text[max(mention.start - _NEAR, 0) : mention.start]
    after = _after_any_partner(text[mention.end : mention.end + _NEAR])
    if _NOT_THE_HOLDER.search(before) or _NO_LONGER.match(after) or _THIRD_PARTY.search(before):
        return None
    if match := _TITLE_AFTER.match(after):
        return _titled(match["title"], match["rest"])
    if (
        not mention.is_surely_a_person
        and before.endswith((", ", "- ", "| "))
        and not after.strip(".")
    ):
        return None  # as in "Owner, Golden Wok"
    if not mention.is_surely_a_person and mention.name.first.endswith(("ed", "ing")):
        return None  # as in "Owner Supervised Jobs"
    if (match := _TITLE_BEFORE.search(before)) and _OPENING.search(
        lead_in := before[: match.start()]
    ):
        if _NOT_THE_HOLDER.search(lead_in):
            return None
        is_a_statesman = match["title"].lower() == "president" and before[-2].isalpha()
        if is_a_statesman and not re.search(
            r"(?i)\b(?:our|company|firm|meet|leadership) ", before[-30:]
        ):
            return None
        owning = re.search(r"((?:[A-Z]\w+ ){0,3}[A-Z]\w+)'s $", lead_in)
        return _titled(match["title"], f" of {owning[1]}" if owning else match["rest"] or after)
    if not mention.is_surely_a_person or after[:2].lower() == "'s":
        return None
    return _role_by_deed(before, after, mention)


def _role_by_deed(before: str, after: str, mention: Mention) -> Role | None:
    if _OFFICE_OF.search(before):
        return Role("Attorney", Rank.PAST_DEED, mention.name.last)
    if match := _DONE_BY.search(before):
        lead_in = before[: match.start()]
        if (
            re.search(r"(?i)\b(?:was|were|previously|formerly|once) $", lead_in)
            and "wned" in match[0]
        ):
            return None
        subject = _SUBJECT.search(lead_in)
        is_named = subject and not _PRONOUN.match(subject["firm"])
        return _role_of_deed(match["deed"], subject["firm"] if subject and is_named else "")
    if match := _DEED.match(after):
        return _role_of_deed(match["deed"], _firm(match["rest"] or ""))
    return None


def is_a_job(text: str) -> bool:
    return len(text) <= 60 and bool(set(re.findall(r"\w+", text.lower())) & JOB_WORDS)


def _after_any_partner(after: str) -> str:
    if spouse := _SPOUSE.match(after):
        return after[spouse.end() :]
    if joined := re.match(r"(?i) (?:and|&) ", after):
        partner = next(mentions_in(after), None)
        # In "Tom Roe and Ann Poe, owner", only she is one.
        if partner and partner.start == joined.end():
            title = _TITLE_AFTER.match(after[partner.end :])
            if not title or re.search(r"(?i)(?:owner|founder|proprietor)s", title["title"]):
                return after[partner.end :]
    return after


def _titled(title: str, rest: str) -> Role | None:
    if _JUNIOR.search(title) or _NO_LONGER.match(rest) or _SOMETHING_ELSE.match(rest):
        return None
    roles = [re.sub(r"^co[- ]?", "co-", each.lower()) for each in _ROLES.findall(title)]
    words = " & ".join(dict.fromkeys(role.removesuffix("s").title() for role in roles))
    if re.search("Owner|Proprietor", words):
        rank = Rank.OWNER
    else:
        rank = Rank.FOUNDER if words in ("Founder", "Co-Founder") else Rank.HEAD
    return Role(words.replace("Ceo", "CEO"), rank, _firm(rest))


def _role_of_deed(deed: str, firm: str) -> Role:
    deed = deed.lower()
    if "own" in deed or deed == "run":
        return Role("Owner", Rank.OWNER, firm)
    is_a_buyer = deed in ("purchased", "bought", "took over")
    return Role("Owner" if is_a_buyer else "Founder", Rank.PAST_DEED, firm)


def _firm(rest: str) -> str:
    match = _FIRM.match(rest)
    return match["firm"] if match and not _NO_FIRM.match(match["firm"]) else ""
