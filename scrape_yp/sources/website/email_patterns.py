"""The ways in which an e-mail address is written. `emails.py` decides whose it is."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from scrape_yp.leads.mailboxes import GENERAL, is_webmail, with_plain_marks
from scrape_yp.leads.websites import RESERVED_ENDINGS, is_suffix
from scrape_yp.places.states import NAMES as STATE_NAMES

SEAM = "\x00"  # where a tag divided the text; the parser lets no NUL through

_CLASSIC = ("com", "net", "org", "edu", "gov")
_LONGEST_LEAD_IN = 160

_HINT = re.compile(r"@|\uff20|mail| dot |at[ \0]{0,3}[\])}>*_]|-at-")
_GAP = r"[ \0]{0,3}"
_BRACKETED = r"[\[({<]" + _GAP + "(?:%s)" + _GAP + r"[\])}>]"
_AT = re.compile(rf"{_GAP}(?:{_BRACKETED % 'at|@'}|-at- |\*at\*|_at_ |\uff20){_GAP}", re.I)
_DOT = re.compile(rf"{_GAP}(?:{_BRACKETED % 'dot|[.]'}|-dot- |\*dot\*|_dot_ ){_GAP}", re.I)
_LOOSE = re.compile(
    r"(?<![\w.+@-])(?<!\w')(?P<name>[\w.+-][\w.+'-]{0,63}+(?: dot [\w'-]{1,30}+){0,2})"
    r"(?P<at> at | @ |@ | @|@)"
    r"(?=(?P<domain>(?:[\w-]{1,63}+(?: dot | ?\. ?(?=(?:com|net|org)\b)|\.)){1,4}[a-z]{2,24}+)"
    r"(?![\w@/-]|\.\w| at \S{1,63}(?:\.\w| dot )))",
    re.IGNORECASE,
)
_LOOSE_DOT = re.compile(r" dot | ?\. ?", re.IGNORECASE)
_LABELLED = re.compile(r"mail(?:(?: us| me| address)? ?[:-]| (?:us|me) at) ?$", re.IGNORECASE)
_INVITED = re.compile(r"^$|mail|write|contact|reach|send|: ?$", re.IGNORECASE)
_PROSE = re.compile(
    r"us|me|him|her|them|it|you|is|are|in|on|up|out|more|now|today|here|online|available|located"
    r"|found|site|website|web|page|form|directly|anytime|e-?mail|visit|look|account|and|or"
    r"|instagram|insta|ig|facebook|twitter|tiktok|venmo|follow",
    re.IGNORECASE,
)
_AT_DOMAIN = re.compile(r"@([A-Za-z0-9.\0-]{4,120})")
_NAME_BACKWARDS = re.compile(r"[\w.+'\0-]*")
_NAME = re.compile(r"[a-z0-9_][a-z0-9_.+'-]{0,63}(?<!\.)")
_GLUED_BEFORE = re.compile(
    r".*\.\.|(?:\d{3}[.-])?\d{3}[.-]\d{4}[.-]?(?=[A-Za-z])|(?i:e-?mail-)(?=[a-z])|[.'+-]+"
)
_GLUED_AFTER = re.compile(r"(com|net|org)(?:[A-Z][a-z]|\d|-)")
_LABEL = re.compile(
    r"e?-?mail|contact|us|at|to|or|me|address|here|[\d.-]{4,}|[\d.apm-]*\d[ap]m", re.IGNORECASE
)
# A letter that was not decoded, an accent, or the & of r&d@: what follows is another mailbox.
_PART_OF_A_NAME = re.compile(r"(?:[\ufffd\u0300-\u036f]|\w&)$")
_ASKS_FOR_MAIL = re.compile(
    r"(?:(?:mail|write|contact|reach|send|questions).{0,30}(?:\bat|\bto|:)|mail|\be:|\bor) $", re.I
)
_UNIT = re.compile(r"(?:\b(?:suite|ste|unit|apt|bldg|building|room)\.? |#)$", re.IGNORECASE)
_ENDS_A_DOMAIN = re.compile(r"\.(?:com|net|org)$")
_HOST = re.compile(r"(?:[a-z0-9][a-z0-9-]{0,62}(?<!-)\.)+[a-z]{2,24}")
_IMAGE_SCALE = re.compile(r"\d(?:\.\d+)?x[.-]")
_MAILTO = re.compile(r"(?:^|/)\s?(?:mail ?to|email):/{0,2}", re.IGNORECASE)
_SPAM_GUARD = re.compile(r"^(no-?spam|remove_?this)[._-]?|[._-]?(no-?spam|remove_?this)", re.I)
_BARE_HREF = re.compile(r"(?:https?://)?([\w.+'\u2019-]+@[\w.-]+)/?")


def in_text(text: str) -> Iterator[tuple[str, str]]:
    """Each e-mail address in one line, with the words that come before it."""
    if not _HINT.search(text.lower()):
        return
    text = _DOT.sub(".", _AT.sub("@", with_plain_marks(text)))
    yield from _written(text)
    yield from _spelled(text.replace(SEAM, ""))


def in_value(value: str) -> list[str]:
    """The e-mail addresses in an attribute or a JSON string, even if it was encoded twice."""
    plain = " ".join(unquote(html.unescape(unquote(value))).replace(SEAM, "").split())
    return [address for address, _ in in_text(plain)]


def in_href(href: str) -> list[str]:
    """The recipients of a mailto link. Its subject, body, cc and bcc may name other people."""
    if "%" in href or "&" in href:
        href = html.unescape(href).replace("%3A", ":")
    target, _, query = href.partition("?")
    if mailto := _MAILTO.search(target):
        recipients = re.split(r"&(?:subject|body|b?cc)=", target[mailto.end() :], flags=re.I)[0]
        more = [part[3:] for part in query.split("&") if part.lower().startswith("to=")]
        return in_value(",".join([recipients, *more]))
    bare = _BARE_HREF.fullmatch(target)  # the author forgot "mailto:"
    return in_value(bare[1]) if bare else []


def _written(text: str) -> Iterator[tuple[str, str]]:
    for match in _AT_DOMAIN.finditer(text):
        lead_in = text[max(match.start() - _LONGEST_LEAD_IN, 0) : match.start()]
        backwards = _NAME_BACKWARDS.match(lead_in[::-1])
        start = len(lead_in) - (backwards.end() if backwards else 0)
        is_in_url = "://" in lead_in[:start].rpartition(" ")[2]
        is_broken = _PART_OF_A_NAME.search(lead_in[:start]) and not lead_in.startswith(SEAM, start)
        if not (is_in_url or is_broken) and (
            address := _address(_name(lead_in[:start], lead_in[start:]), _domain(match[1]))
        ):
            yield address, lead_in[:start].replace(SEAM, "")


def _spelled(text: str) -> Iterator[tuple[str, str]]:
    """E-mail addresses written as "joe at joes dot com", unless the words may be mere prose."""
    for match in _LOOSE.finditer(text):
        name, at, spelled = match.group("name", "at", "domain")
        if _PROSE.fullmatch(name) or (at == "@" and " " not in spelled):
            continue
        lead_in = text[max(match.start() - _LONGEST_LEAD_IN, 0) : match.start()]
        domain = _domain(_LOOSE_DOT.sub(".", spelled))
        address = _address(_LOOSE_DOT.sub(".", name), domain)
        if address and _is_meant(match, domain, lead_in):
            yield address, lead_in


def _is_meant(match: re.Match[str], domain: str, lead_in: str) -> bool:
    name, at, spelled = match.group("name", "at", "domain")
    webmail, general = is_webmail(domain), name.lower() in GENERAL
    if " dot " in spelled.lower():
        shouted = at == " AT " and not name.isupper()
        return "@" in at or shouted or webmail or general or bool(_INVITED.search(lead_in[-30:]))
    if _LABELLED.search(lead_in):
        return True
    if "@" in at:
        return at == "@" or webmail or general
    return webmail and not name.isalpha()


def _name(before: str, seamed: str) -> str:
    """The part of an e-mail address before the @, from text that tags may have divided.

    A tag may fall inside the name, or between the name and a label with no space after it.
    """
    *earlier, name = [piece for piece in seamed.split(SEAM) if piece] or [""]
    if earlier and _ends_other_text(before.replace(SEAM, ""), earlier[0], seamed):
        earlier.pop(0)
    for piece in reversed(earlier):
        is_word = len(piece) > 2 and not piece.islower() and not piece.endswith("_")
        stands_alone = len(name) > 2 and name[0].isalpha()
        if _ENDS_A_DOMAIN.search(piece) or (stands_alone and (is_word or _LABEL.fullmatch(piece))):
            break
        if stands_alone and piece in STATE_NAMES and not name.isupper():
            break
        name = piece + name
    glued = _GLUED_BEFORE.match(name)
    return name[glued.end() :] if glued else name


def _ends_other_text(before: str, piece: str, seamed: str) -> bool:
    """Whether the first `piece` of a name is really the end of a street address or a sentence."""
    rest = seamed.strip(SEAM).removeprefix(piece).replace(SEAM, "")
    if not rest[0].isalnum() or rest.isdigit() or _ASKS_FOR_MAIL.search(before):
        return False
    if piece.rstrip(".") in STATE_NAMES:
        return before.rstrip().endswith(",") or _ends_in_a_word(before)
    continues_a_phrase = _ends_in_a_word(before) or before[-2:-1].isdigit()  # as 7 does in 24/7
    if _UNIT.search(before) or (piece[0].isdigit() and continues_a_phrase):
        return True
    # If tags divide the name in several places, that was done on purpose to hide it from robots.
    is_whole_without_it = seamed.removeprefix(piece).lstrip(SEAM) == rest and len(rest) > 2
    is_a_word = len(piece) > 2 or piece in ("am", "pm", "in", "up")
    makes_a_usual_name = (piece + rest).lower() in GENERAL
    return is_whole_without_it and is_a_word and _ends_in_a_word(before) and not makes_a_usual_name


def _ends_in_a_word(text: str) -> bool:
    return text.endswith(" ") and text[-2:-1].isalnum()


def _domain(seamed: str) -> str:
    """The domain that `seamed` starts with, without the words that are glued to its end."""
    pieces = seamed.split(SEAM)
    domain = ""
    for count in range(1, min(len(pieces), 40) + 1):
        longer = _trimmed("".join(pieces[:count]))
        if longer and (not domain.endswith(_CLASSIC) or longer.startswith(f"{domain}.")):
            domain = longer
    return domain


def _trimmed(text: str) -> str:
    labels = text.partition("..")[0].strip(".-").split(".")
    for n, label in enumerate(labels[1:], 1):
        if n == len(labels) - 1 and (glued := _GLUED_AFTER.match(label)):
            labels[n] = glued[1]
        elif label.lower() in _CLASSIC:
            country = "".join(labels[n + 1 : n + 2])
            is_country = len(country) == 2 and not country.istitle()
            labels = labels[: n + 1 + (is_country and is_suffix(f"{label}.{country}".lower()))]
            break
    domain = ".".join(labels).lower()
    if not _HOST.fullmatch(domain) or _IMAGE_SCALE.match(domain):
        return ""
    ending = labels[-1].lower()
    return domain if ending in _CLASSIC or ending in RESERVED_ENDINGS or is_suffix(ending) else ""


def _address(name: str, domain: str) -> str | None:
    name, domain = (_SPAM_GUARD.sub("", part) for part in (name, domain))
    if not domain or domain.startswith("www.") or not _NAME.fullmatch(name.lower()):
        return None
    return f"{name.lower()}@{domain}"
