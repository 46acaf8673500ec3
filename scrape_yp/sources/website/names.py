"""People's names in a line of text, in the form that a greeting needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scrape_yp.sources.website.name_words import BUSINESS_WORDS, GIVEN_NAMES, JOB_WORDS, OTHER_WORDS

_PROFESSIONS = {
    "DDS": "Dentist", "DMD": "Dentist", "DC": "Chiropractor", "OD": "Optometrist",
    "DVM": "Veterinarian", "VMD": "Veterinarian", "MD": "Physician", "DO": "Physician",
    "DPM": "Podiatrist", "CPA": "CPA", "ESQ": "Attorney", "ESQUIRE": "Attorney",
}  # fmt: skip
_ALSO_PLACES = ("MD", "DC", "DO")  # degrees that are also places or ordinary words
_LETTERS = (*_PROFESSIONS, "JR", "SR", "II", "III", "IV", "PHD", "JD", "MBA", "PC", "PA", "PLLC")
CREDENTIALS = "MS|RN|PE|EA|PT|DPT|AIA|ASID|CFP|CIC|CLU|LMT|LPC|LCSW|LMFT|FAGD|MAGD|FACS|PsyD"
_HONORIFICS = ("dr", "drs", "mr", "mrs", "ms", "miss", "rev", "capt", "captain", "atty")
_PARTICLES = ("de", "del", "della", "di", "da", "du", "la", "le", "van", "von", "der", "den", "st")
_ORDINARY = BUSINESS_WORDS | JOB_WORDS | OTHER_WORDS | {*_HONORIFICS, "law", "i'm", "we're", "it's"}
_LEAD_INS = ("", "meet", "about", "chef", "meet chef", "i'm", "hi, i'm", "hello, i'm", "sincerely,")
_AFTER_MARY = ("ann", "anne", "jo", "beth", "lou", "sue", "ellen")  # Mary Ann is one name

_ANY_WORD = re.compile(r"[^\W\d_]+(?:'(?:m|re)\b)?", re.IGNORECASE)
_SUFFIX = "(?:(?i:{})|{})(?!\\w)".format(
    "|".join(r"\.?".join(letters) for letters in _LETTERS if letters not in ("DO", "PA")),
    rf"{CREDENTIALS}|D\.?O|P\.?A",
)
_WORD = (
    rf"(?!{_SUFFIX})[A-ZÀ-ÖØ-Þ](?:'[^\W\d_])?[^\W\d_]{{1,20}}+"
    r"(?:-[A-Z][^\W\d_]{1,20}+)?+(?![\w@])"
)
_INITIAL = r"[A-Za-z]\.|[A-Z](?= )"
_NAME = re.compile(
    rf"(?<![\w'@])(?P<honorific>(?i:{'|'.join(_HONORIFICS)}|attorney)(?:\. ?| ))?(?:[A-Z]\. )?"
    rf"(?P<first>{_WORD})(?: (?:and|&|\+) (?P<partner>{_WORD}))?(?: [\"(]\w{{2,12}}[\")])?"
    rf"(?P<middle>(?: (?:{_INITIAL}|(?!(?i:{'|'.join(_PARTICLES)})\b){_WORD})){{0,2}})"
    rf" (?P<last>(?:(?i:{'|'.join(_PARTICLES)}|st\.) ){{0,2}}{_WORD})"
    rf"(?P<letters>(?:(?:\.?,? {_SUFFIX}|, [A-Z]{{2,4}}\b(?! [A-Z]))®?(?:\.(?=,| [a-z]))?){{0,5}})"
)
_NEXT_WORD = re.compile(
    r"(?:,(?= (?i:inc|llc|ltd)\b)| &| and(?= Sons))? (?!(?i:co[- ](?:own|found)))([A-Z]\w+)"
)
_NOT_A_SURNAME = re.compile(r"(?:tion|ment|ness|ity|ship|ology|ists?|ized|ated)s?$")


@dataclass(frozen=True, slots=True)
class Name:
    first: str
    last: str


@dataclass(frozen=True, slots=True)
class Mention:
    name: Name
    start: int
    end: int  # after any degrees
    profession: str | None  # as shown by an honorific or a degree
    is_surely_a_person: bool  # and not, say, Golden Wok


def plain(text: str) -> str:
    """The text with one kind of apostrophe, quotation mark and dash, as our patterns expect."""
    text = re.sub("[\u2018\u2019]", "'", re.sub("[\u201c\u201d]", '"', text))
    return " ".join(re.sub("[\u2013\u2014~]|--", " - ", text).split())


def mentions_in(text: str) -> Iterator[Mention]:
    """Each full name in `text`, which has been through `plain`. "Tom and Ann Roe" gives Tom Roe."""
    for match in _NAME.finditer(_ANY_WORD.sub(_lowered_if_ordinary, text)):
        given, last = [match["first"], *re.findall(_WORD, match["middle"])], match["last"]
        following = _NEXT_WORD.match(text, match.end("last"))
        if following and following[1].lower() in BUSINESS_WORDS:
            continue
        letters = re.findall(r"\w+", match["letters"].replace(".", "").upper())
        degrees = [each for each in letters if each in _PROFESSIONS]
        is_sure = bool(
            {given[0].lower(), (match["partner"] or "").lower()} & GIVEN_NAMES
            or (match["honorific"] and not match["honorific"].lower().startswith("at"))
            or "." in match["middle"]
            or {*degrees} - {*_ALSO_PLACES}
        )
        if not is_sure and (match["partner"] or given[1:] or letters or _is_a_noun(given[0], last)):
            continue
        is_double = given[1:] and given[1].lower() in _AFTER_MARY and given[0].lower() == "mary"
        name = Name(_cased(" ".join(given[: 2 if is_double else 1])), _cased(last))
        profession = _profession(match["honorific"] or "", degrees) if is_sure else None
        yield Mention(name, match.start(), match.end(), profession, is_sure)


def whole_name(text: str) -> Mention | None:
    """The name, if `text` is nothing but one name. If it is two names, the first of them."""
    mentions = list(mentions_in(text)) if len(text) <= 80 else []
    if not mentions or text[: mentions[0].start].lower().strip("-. ") not in _LEAD_INS:
        return None
    between = text[mentions[0].end : mentions[-1].start].strip().lower()
    is_whole = between in ("", "and", "&") and not text[mentions[-1].end :].strip(" .,!:|-")
    return mentions[0] if is_whole else None


def _lowered_if_ordinary(word: re.Match[str]) -> str:
    lower = word[0].lower()
    return lower if len(lower) > 1 and lower in _ORDINARY else word[0]


def _is_a_noun(first: str, last: str) -> bool:
    return first.lower().endswith("ing") or any(
        _NOT_A_SURNAME.search(word.lower()) for word in (first, last)
    )


def _profession(honorific: str, degrees: list[str]) -> str | None:
    if degrees:
        return _PROFESSIONS[degrees[0]]
    return {"dr": "Doctor", "at": "Attorney"}.get(honorific[:2].lower())


def _cased(name: str) -> str:
    if not name.isupper() or (len(name) == 2 and not set(name) & set("AEIOUY")):  # as in TJ
        return name
    return re.sub(r"\bMc(\w)", lambda match: f"Mc{match[1].upper()}", name.title())
