"""What a page's JSON-LD says of the business itself, and not of reviewers, authors or brands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from scrape_yp.sources.values import listed, loose_json, table

_LONGEST_VALUE = 500
_OTHER_PARTIES = frozenset(
    {
        "review", "reviews", "author", "creator", "comment", "contributor", "brand", "manufacturer",
        "performer", "organizer", "sponsor", "funder", "memberOf", "alumniOf", "areaServed",
        "mentions", "knowsAbout", "citation", "copyrightHolder", "recognizedBy", "video", "image",
    }
)  # fmt: skip
_OTHER_KINDS = re.compile(r"(Review|Comment|Event|Question|Application)\b")
_AUTHOR = re.compile(r"/schema/person/|/author/|#author")


@dataclass(frozen=True, slots=True)
class DescribedPerson:
    name: str
    title: str
    firm: str = ""
    since: str = ""  # the firm's founding date


@dataclass(frozen=True, slots=True)
class Description:
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    faxes: list[str] = field(default_factory=list)
    profiles: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    streets: list[str] = field(default_factory=list)
    people: list[DescribedPerson] = field(default_factory=list)


def describe(tree: LexborHTMLParser) -> Description:
    found = Description()
    scripts = tree.css('script[type*="ld+json" i]')
    pending = [loose_json(_unwrapped(script.text())) for script in reversed(scripts)]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict) and not _is_another_party(value):
            is_fax = "fax" in " ".join(_texts(value, "contactType")).lower()
            found.emails.extend(_texts(value, "email"))
            (found.faxes if is_fax else found.phones).extend(_texts(value, "telephone"))
            found.faxes.extend(_texts(value, "faxNumber"))
            found.profiles.extend(_texts(value, "sameAs"))
            found.names.extend(_texts(value, "name"))
            found.streets.extend(_texts(value, "streetAddress"))
            found.people.extend(_people(value))
            pending += [value[key] for key in reversed(value) if key not in _OTHER_PARTIES]
    return found


def _people(entry: dict[str, Any]) -> Iterator[DescribedPerson]:
    """The entry itself if it has a job title, and the people that it names as owner or founder."""
    for title in _texts(entry, "jobTitle"):
        yield DescribedPerson(_name(entry), title, _name(entry.get("worksFor")))
    for key in ("owner", "founder", "founders"):
        for person in listed(entry.get(key)):
            if not (
                table(person).get("deathDate") or "Organization" in _texts(table(person), "@type")
            ):
                since = "".join(_texts(entry, "foundingDate"))
                yield DescribedPerson(_name(person), key, _name(entry), since)


def _name(value: object) -> str:
    first = next(iter(listed(value)), None)
    entry = {"name": first} if isinstance(first, str) else table(first)
    parts = _texts(entry, "name")[:1] or _texts(entry, "givenName") + _texts(entry, "familyName")
    return " ".join(parts)


def _unwrapped(source: str) -> str:
    """The JSON without the CDATA markers and stray semicolons that templates put around it."""
    source = source.replace("<![CDATA[", "").replace("]]>", "")
    start, end = re.search(r"[{\[]", source), max(source.rfind("}"), source.rfind("]"))
    return source[start.start() : end + 1] if start else ""


def _is_another_party(entry: dict[str, Any]) -> bool:
    kinds = _texts(entry, "@type")
    if kinds == ["Person"]:  # SEO plug-ins describe whoever last edited the page
        return any(map(_AUTHOR.search, _texts(entry, "@id")))
    return any(map(_OTHER_KINDS.search, kinds))


def _texts(entry: dict[str, Any], key: str) -> list[str]:
    return [text[:_LONGEST_VALUE] for text in listed(entry.get(key)) if isinstance(text, str)]
