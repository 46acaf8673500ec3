"""The keys by which a contact that a user names is matched with a business's.

`key_of` gives all the spellings of one contact the same key. Both sides then add wider keys:

| Key | A file has it for | A business has it for |
|---|---|---|
| `joes.example` | any link to that site | its website, or an e-mail address there |
| `@joes.example` | an e-mail address there | its website, or its own mail domain |
| `host.example/joes` | a link to that page, or to one under it | that page, on a shared host |
| `host.example/joes/` | a link to that page | that page, or one under it |

A mail domain is a business's own only if it is named after the business. Otherwise two e-mail
addresses at one domain are no match, as the domain may be any provider's.
Keys are stored, so a change to them needs a migration.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from scrape_yp.leads.business_names import starts_the_domain
from scrape_yp.leads.cleaning import canonical_url, e164, real_website
from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.leads.websites import WebsiteKind, kind_of, own_domain, platform_of

_LONGEST = 500  # characters. PostgreSQL can index 2,700 bytes
_DEEPEST = 6  # folders

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")
_LINK_OR_HOST = re.compile(r"[^@/]*/|[^@]*\.[^\W\d_][^@]*$")
_HOST_AND_REST = re.compile(r"(?:https?://)?(?:(?:www|m)\.(?=[^/?#]*\.))?([^/?#:]*)(.*)", re.DOTALL)
# In a file these may end a cell, so a link counts only up to the first of them.
_END_OF_LINK = re.compile(r"[,;|\"<>\x00-\x1f]")
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$")
_SAME_PAGE = re.compile(
    r"(?:f?ref\w*|hl|lang|locale|igsh|si|sk|trk|osq|source|lid|_rd[cr]|amp)(?:=|$)"
)
# On a shared host, what is under one of these belongs to many businesses.
_FOLDER_OF_MANY = re.compile(
    r"[^?#]*/(?:biz|business(?:es)?|c|channel|company|directory|groups|in|listings?|maps|members?"
    r"|p|pages|people|pg|place|profile|restaurants?|search|shop|sites?|store|user|view|watch"
    r"|\w+\.(?:php|aspx?))"
)
_OTHER_NAMES = {
    "googlemail.com": "gmail.com", "me.com": "icloud.com", "mac.com": "icloud.com",
    "protonmail.com": "proton.me", "pm.me": "proton.me",
    "fb.com": "facebook.com", "twitter.com": "x.com",
}  # fmt: skip


def key_of(contact: str) -> str | None:
    """The key of a phone, an e-mail address, or a link with or without its scheme."""
    if _E164.fullmatch(contact):  # as most are
        return contact
    contact = as_seen(contact).strip().lower()
    if _LINK_OR_HOST.match(contact):
        return _page(contact)
    return _mailbox(contact) if "@" in contact else e164(contact)


def as_seen(text: str) -> str:
    """The text without invisible characters, and with plain characters for their look-alikes."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("\u2019", "'")


def named_by(key: str) -> Iterator[str]:
    """All the keys that a file excludes by listing the contact with this key."""
    yield key
    if not _LINK_OR_HOST.match(key):
        if site := _mail_site(key):
            yield f"@{site}"
        return
    host, *folders = _folders(key)
    # The folders are added too, since the stored data may show that many businesses share the site.
    site = site_of_key(key)
    yield from filter(None, [site, *folders])
    if host != platform_of(f"//{host}"):
        yield host
    if site if key == host else not _FOLDER_OF_MANY.fullmatch(key):
        yield f"{key}/"


def of_business(contacts: Iterable[str], website: str | None, domain: str | None) -> Iterator[str]:
    """All the keys by which a file can exclude a business. `domain` is None if others share it."""
    shared = None
    if domain and not is_webmail(domain):  # as most have, and this is far quicker than by its link
        yield from (site := plain_host(domain), f"@{site}")
    elif website:
        shared = own_domain(website)
        yield from _shown_by(website, shared)
    for contact in contacts:
        yield from _shown_by(contact, shared)


def of_own_mail_domain(name: str, email: str) -> Iterator[str]:
    """The key that any other e-mail address at the business's own mail domain has in a file."""
    domain = email.rpartition("@")[2]
    if starts_the_domain(name, domain) and (site := _site(domain)):
        yield f"@{site}"


def of_profile(link: str) -> Iterator[str]:
    """The keys of a business's page on somebody else's site. They never match that whole site."""
    key = key_of(link)
    if key and "/" in key and not _FOLDER_OF_MANY.fullmatch(key):
        yield from (key, *(f"{above}/" for above in _folders(key)[1:]))


def _shown_by(contact: str, shared_domain: str | None) -> Iterator[str]:
    if (key := key_of(contact)) is None:
        return
    yield key
    if "//" not in contact:
        if site := _mail_site(key):
            yield site
    elif (site := site_of_key(key)) and site != plain_host(shared_domain or ""):
        yield from (site, f"@{site}")
    else:
        yield from (f"{above}/" for above in (site, *_folders(key), key) if above)


def site_of_key(key: str) -> str | None:
    """A link's domain, or its host at a site builder. None on a host that many businesses share."""
    return _site(re.split("[/?#]", key, maxsplit=1)[0])


def plain_host(host: str) -> str:
    """The host in Unicode, case folded so that IDNA 2003 (ß becomes ss) and IDNA 2008 agree."""
    if host.isascii() and "xn--" not in host:
        return host
    return as_seen(".".join(map(_decoded, host.split(".")))).casefold()


def _decoded(label: str) -> str:
    with suppress(UnicodeError):
        if label.startswith("xn--"):
            return label[4:].encode().decode("punycode").encode().decode()
    return label


def _mailbox(email: str) -> str:
    name, _, host = email.removeprefix("mailto:").rpartition("@")
    name, host = name.strip(".'-"), plain_host(host)
    name, host = name.partition("+")[0] or name, _OTHER_NAMES.get(host, host)
    return f"{name.replace('.', '') if host == 'gmail.com' else name}@{host}"


def _page(link: str) -> str | None:
    if not (url := real_website(link) or canonical_url(link)):
        return None
    parts = _HOST_AND_REST.fullmatch(url.lower())
    assert parts is not None
    host, rest = plain_host(parts[1]), _END_OF_LINK.split(as_seen(unquote(parts[2])).lower())[0]
    if host not in _OTHER_NAMES and kind_of(f"//{host}") == WebsiteKind.SOCIAL:
        host = ".".join(host.split(".")[-2:])  # as from en-gb.facebook.com
    path, _, query = rest.rstrip("/.)'!: ").partition("?")
    query = "&".join(sorted(part for part in query.split("&") if not _SAME_PAGE.match(part)))
    page = _OTHER_NAMES.get(host, host) + _INDEX_PAGE.sub("", path).rstrip("/")
    return (f"{page}?{query}" if query else page)[:_LONGEST]


def _folders(key: str) -> list[str]:
    """The host, and each longer start of the path, up to the whole of it."""
    parts = key.partition("?")[0].split("/")[: _DEEPEST + 1]
    return ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _mail_site(key: str) -> str | None:
    return _site(key.rpartition("@")[2]) if "@" in key else None


@lru_cache(maxsize=1000)
def _site(host: str) -> str | None:
    if domain := own_domain(f"//{host}"):
        return None if is_webmail(domain) else domain
    builder = platform_of(f"//{host}")
    is_at_builder = builder not in (None, host) and kind_of(f"//{builder}") == WebsiteKind.OWN
    return host if is_at_builder else None
