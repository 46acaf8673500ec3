"""The contacts in any text, and those of a business, as keys that are equal where they match."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.leads.websites import has_known_suffix, own_domain

_GAP = r"[ \t./_\u00ad\u2010-\u2015\u2212-]{0,3}"
# The parts may be in cells of their own, as in the files of the national Do Not Call registry.
_NEXT_CELL = r'"?[,;|] ?"?'
_PHONE = re.compile(
    rf"(?<!\d)(?<!\d\d\.)(?:(?:001|0111|1){_GAP}\(?)?"
    rf"([2-9]\d\d)(?:{_NEXT_CELL}| ?\)?{_GAP})"
    rf"(\d{{3}})(?:{_NEXT_CELL}(?=\d{{4}}(?!\.\d))|{_GAP})(\d\d)[ .-]?(\d\d)(?!\d)",
    re.ASCII,
)
_AS_A_NUMBER = re.compile(r"(?<![\d,])1?[2-9](?:,\d{3}){3}(?!\d)|\b[1-9]\.\d{9,10}E\+?(?:0?9|10)\b")
_SPELT = re.compile(r"(?<!\w)\(?(8(?:00|33|44|55|66|77|88))[) .-]{1,2}((?:[A-Z\d]-?){7})")
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999", "-")
_NO_AREA_CODE = re.compile(r"(?<![\w.-])[2-9]\d\d[ .-]\d{4}(?![\w.-])")
_SEVEN_DIGITS = re.compile(r"(?<![\w./-])[2-9]\d{6}(?![\w./-])")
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
    seven_digits: int = 0  # as may be an id
    rounded: int = 0  # by a spreadsheet, as in 5.12556E+09

    def read(self, text: str) -> None:
        text = unicodedata.normalize("NFKC", text)
        text = _AS_A_NUMBER.sub(lambda number: f"{float(number[0].replace(',', '')):.0f}", text)
        self.rounded += len(_ROUNDED.findall(text))
        text = _EMAIL.sub(self._take_email, text)
        text = _SPELT.sub(lambda spelt: f"{spelt[1]} {spelt[2].translate(_KEYPAD)}", text)
        text = _PHONE.sub(self._take_phone, text)
        self.without_area_code += len(_NO_AREA_CODE.findall(text))
        self.seven_digits += len(_SEVEN_DIGITS.findall(text))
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
        domain, folder = own_domain(f"//{host}"), re.match(r"(:\d+)?(/[\w-]+(?![\w.]))?", rest)
        if domain and is_webmail(domain):
            return
        assert folder is not None
        # Pages too, as the stored data may have shown that the domain is shared.
        self.websites |= {domain or _page(host + rest), _page(host + rest)}
        if folder[2]:
            self.websites.add(_page(host + folder[0]))
        elif domain and not rest.strip("/"):
            self.websites.add(f"{domain}/")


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
        yield from (_page(website.partition("//")[2].lower()), f"{own_domain(website)}/")


def former_keys(name: str, value: object) -> Iterator[str]:
    """Of a value that a field no longer has. Whoever asked not to be called still has."""
    texts = [
        each for each in (value if isinstance(value, tuple) else [value]) if isinstance(each, str)
    ]
    if name == "website" and texts:
        return keys_of((), (), own_domain(texts[0]), texts[0])
    phones = texts if name in ("phone", "fax", "extra_phones") else ()
    return keys_of(phones, texts if name == "emails" else (), None, None)


def _page(address: str) -> str:
    return address.removeprefix("www.").removeprefix("m.").rstrip("/.)")


def _mail_domain(email: str) -> str | None:
    return _unless_webmail(email.partition("@")[2])


@lru_cache(maxsize=1000)
def _unless_webmail(host: str) -> str | None:
    return None if is_webmail(host) else own_domain(f"//{host}")
