"""The contacts in any text, and those of a business, as keys that are equal where they match."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.leads.websites import has_known_suffix, own_domain

_GAP = r"[ \t./_\u00ad\u2010-\u2015\u2212-]{0,3}"
# A comma may follow the area code, as in the files of the national Do Not Call registry.
_PHONE = re.compile(
    rf"(?<!\d)(?<!\d\d\.)(?:(?:001|0111|1){_GAP}\(?)?"
    rf"([2-9]\d\d)(?:\"?[,;]\"?(?=\d{{3}}-?\d{{4}})| ?\)?{_GAP})"
    rf"(\d{{3}}){_GAP}(\d\d)[ .-]?(\d\d)(?!\d)",
    re.ASCII,
)
_SPELT = re.compile(r"(?<!\w)\(?(8(?:00|33|44|55|66|77|88))[) .-]{1,2}((?:[A-Z\d]-?){7})")
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999", "-")
_NO_AREA_CODE = re.compile(r"(?<![\w.-])[2-9]\d\d[.-]\d{4}(?![\w.-])")
_ROUNDED = re.compile(r"\b[1-9][.,]\d+E\+?(?:0?9|10)\b", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.%+'-])([\w.%+'-]{0,64})@((?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24})")
_WEB_ADDRESS = re.compile(
    r"(?<![\w.-])(https?://)?((?:[\w-]{1,63}\.){1,8}[\w-]{1,24})(:\d+)?(/[^\s\"',;|<>]{0,600})?"
)


@dataclass(frozen=True, slots=True)
class ContactList:
    """A file of contacts to leave out. Stored as JSON, without its keys."""

    name: str  # as the user gave it
    path: str
    digest: str  # of the keys
    account: tuple[str, ...] = field(default=(), compare=False)  # what was recognised in it
    keys: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


@dataclass(slots=True)
class Contacts:
    """Those found so far in some texts."""

    phones: set[str] = field(default_factory=set)
    emails: set[str] = field(default_factory=set)
    websites: set[str] = field(default_factory=set)
    without_area_code: int = 0
    rounded: int = 0  # by a spreadsheet, as in 5.12556E+09

    def read(self, text: str) -> None:
        text = unicodedata.normalize("NFKC", text)
        self.rounded += len(_ROUNDED.findall(text))
        text = _EMAIL.sub(self._take_email, text)
        text = _SPELT.sub(lambda spelt: f"{spelt[1]} {spelt[2].translate(_KEYPAD)}", text)
        text = _PHONE.sub(self._take_phone, text)
        self.without_area_code += len(_NO_AREA_CODE.findall(text))
        for scheme, host, port, path in _WEB_ADDRESS.findall(text.lower()):
            if scheme or host.startswith("www.") or has_known_suffix(host):
                self._take_website(host, port + path)

    def keys(self) -> frozenset[str]:
        at_domains = {f"@{domain}" for email in self.emails if (domain := _mail_domain(email))}
        return frozenset().union(self.phones, self.emails, self.websites, at_domains)

    def _take_email(self, found: re.Match[str]) -> str:
        if name := found[1].strip(".'"):
            self.emails.add(f"{name}@{found[2]}".lower())
        else:  # @joes.example
            self._take_website(found[2].lower(), "")
        return "\n"

    def _take_phone(self, found: re.Match[str]) -> str:
        self.phones.add("+1" + "".join(found.groups()))
        return "\n"

    def _take_website(self, host: str, rest: str) -> None:
        domain = own_domain(f"//{host}")
        if not (domain and is_webmail(domain)):
            self.websites.add(domain or _page(host + rest))
        if domain and rest.strip("/"):  # the stored data may show that the domain is shared
            self.websites.add(_page(host + rest))


def keys_of(
    phones: Iterable[str | None], emails: Sequence[str], domain: str | None, website: str | None
) -> Iterator[str]:
    """A business's. Two addresses at one domain are no match, as it may be any provider's."""
    yield from filter(None, phones)
    yield from emails
    yield from filter(None, map(_mail_domain, emails))
    if domain:
        yield from (domain, f"@{domain}")
    elif website:
        yield _page(website.partition("//")[2].lower())


def _page(address: str) -> str:
    return address.removeprefix("www.").removeprefix("m.").rstrip("/.)")


def _mail_domain(email: str) -> str | None:
    return _unless_webmail(email.partition("@")[2])


@lru_cache(maxsize=1000)
def _unless_webmail(host: str) -> str | None:
    return None if is_webmail(host) else own_domain(f"//{host}")
