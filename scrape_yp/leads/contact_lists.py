"""Finding the phones, e-mail addresses and links in any text, and those that cannot be used."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from enum import IntEnum, auto
from urllib.parse import unquote

from scrape_yp.leads.contact_keys import as_seen, key_of, named_by, plain_host, site_of_key
from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.leads.packed_set import PackedSet
from scrape_yp.leads.websites import has_known_suffix

_ESCAPED = re.compile(r"(?:mailto|tel|sms|callto):[^\s,;]*%[^\s,;]*", re.IGNORECASE)
_AT_IN_WORDS = re.compile(r" ?[\[({]at[\])}] ?|%40", re.IGNORECASE)
_DOT_IN_WORDS = re.compile(r" ?[\[({]dot[\])}] ?| dot (?=(?:com|net|org)\b)", re.IGNORECASE)
_AT_A_HOST = re.compile(r" at (?=([\w.-]*\w))", re.IGNORECASE)
_PAUSE = re.compile(r"\.\.|--")
_WRAPPED_LINK = re.compile(
    r"(?<![\w.-])(?:https?://)?"
    r"(?:\w+\.safelinks\.protection\.outlook\.com/[\w/-]*|(?:www\.)?google\.com/url)\?"
    r"(?:[^\s&]*&){0,12}?(?:url|q)=((?:http|www\.)[^\s&\",;|<>]+)[^\s\",;|<>]*"
)
_LABELS = r"(?:[\w-]{1,63}\.){1,8}"
_MAILBOX = (
    rf"(?<![\w.%+'-])(?P<name>[\w.%+'-]{{0,64}})@"
    rf"(?P<domain>{_LABELS}(?:xn--[a-z\d-]+|[a-z]{{2,24}}|[^\W\d_]{{2,24}}))"
)
_EMAIL = re.compile(_MAILBOX, re.IGNORECASE)
_EMAIL_OR_LINK = re.compile(
    rf"{_MAILBOX}|(?<![\w.-])(?P<scheme>https?://)?"
    rf"(?P<host>{_LABELS}(?:xn--[a-z\d-]+|[a-z]{{2,24}}(?![a-z\d])|[\w-]{{1,24}}))"
    r"(?P<rest>(?::\d{1,5}(?![ .-]?\d))?(?:[/?#][^\s\",;|<>]*)?)",
    re.IGNORECASE,
)
_HAS_A_LINK = re.compile(r"\.[^\W\d]|//|dot|Dot|DOT")
_IMAGE_NAME = re.compile(r"(?<![\w./@-])[\w./@-]+\.(?:jpe?g|png|gif|webp|svg)\b", re.IGNORECASE)
# The links whose digits are a phone: WhatsApp's, and those that only seem to be one link, as in a
# note that says "joes.example/512-555-0142" or "512-555-0142.Call first".
_LINK_WITH_PHONE = re.compile(
    r"(?:https?://)?(?:wa\.me|\w+\.whatsapp\.com)/.*|[\w.-]+/\(?\d{3}(?:\)|[.-]\d{3}[.-]\d{4})?"
    r"|[\w.-]*\d{4}\.[A-Za-z]+"
)

# Any character beyond ASCII may be a dash or a space, in whichever code page the file has.
# One that the code page lacks is saved as a question mark.
_GAP = r"[ \t./?_\x80-\U0010ffff-]{0,4}"
# The parts may be in cells of their own, as in the files of the national Do Not Call registry.
_NEXT_CELL = r'(?:\.0+)?"?(?:[,;|] ?|\t)"?'
_PHONE = re.compile(
    rf"(?<![\d$])(?<!\d\d\.)(?:(?:001|0111|1){_GAP}\(?)?"
    rf"([2-9]\d\d)(?:\)?{_NEXT_CELL}| ?\)?{_GAP})"
    rf"(?!000)(\d{{3}})(?:{_NEXT_CELL}(?=\d{{4}}(?!\.0*[1-9]))|{_GAP})(\d\d)[ .-]?(\d\d)(?!\d)",
    re.ASCII,
)
_IN_THREE_CELLS = re.compile(
    rf"(?<![\d.])([2-9]\d\d){_NEXT_CELL}([2-9]\d\d){_NEXT_CELL}(\d{{1,4}})(?:\.0+)?(?![\w.])"
)
_FOREIGN = re.compile(
    r"(?<![\w.:-])(?:\+ ?|011[ .-]|00(?=[2-9]\d[ .-]))\(?([2-9](?:[ ().-]{0,3}\d){7,14})"
)
_AS_A_NUMBER = re.compile(
    r"(?<![\d,$])1?[2-9](?:,\d{3}){3}(?!\d|[ .-]\d{3})"
    r"|\b[1-9]\.(?:\d{9,10}[Ee]\+?|\d{7,8}E)(?:0?9|10)\b"
)
# Excel writes E+09 where it has rounded. Other programs write a round sum in full as 8.48E9.
_ROUNDED = re.compile(
    r"\b(?:[2-9][.,](?:\d+E\+|\d{5,}E)0?9|1[.,][2-9](?:\d*E\+|\d{4,}E)10)\b", re.IGNORECASE
)
_SPELT = re.compile(
    r"(?<![\w-])(?:1[ .-]?)?"
    r"(?:\((?=\d{3}\))|(?=\d{3}[.-]|8(?:00|33|44|55|66|77|88) (?-i:[A-Z]{2})))"
    r"([2-9]\d\d)[) .-]{1,2}([A-Z\d](?:[.-]?[A-Z\d]| [A-Z](?=[A-Z]{2})){6})[A-Z]{0,4}\b",
    re.IGNORECASE | re.ASCII,
)
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999", ". -")
_WRONG_LENGTH = re.compile(
    r"(?<![\w-])(?:1-)?(?:\([2-9]\d\d\) ?|[2-9]\d\d-)\d{3}-(?:\d{1,3}|\d{5,}|[Xx*]{4})(?![\w-])"
)
_NO_AREA_CODE = re.compile(r"(?<![\w.-])[2-9]\d\d[ .-]\d{4}(?![\w.-])")
_SEVEN_DIGITS = re.compile(r"(?<![\w./-])[2-9]\d{6}(?:\.0)?(?![\w./-])")
_SEVEN_DIGITS_ALONE = re.compile(r"(?m)^[^\d@\n]{0,12}(?<![\w./=-])[2-9]\d{6}(?:\.0)?[^\w\n]*$")
_HALF_AN_EMAIL = re.compile(r"[^\W_]@[ \w]")


@dataclass(frozen=True, slots=True)
class ContactList:
    """A file of contacts to leave out. Stored as JSON, without its keys."""

    name: str  # as the user gave it
    path: str
    digest: str  # of the keys
    account: tuple[str, ...] = field(default=(), compare=False)  # what was recognised in it
    keys: Set[str] = field(default=frozenset(), compare=False, repr=False)
    checksum: str = field(default="", compare=False)  # of the file


class Found(IntEnum):
    PHONE = auto()
    FOREIGN_PHONE = auto()
    EMAIL = auto()
    DOMAIN = auto()
    # These cannot be used.
    ROUNDED = auto()
    NO_AREA_CODE = auto()
    SEVEN_DIGITS = auto()  # which may be an id, and not a phone
    WRONG_LENGTH = auto()
    HALF_AN_EMAIL = auto()


class Contacts:
    """The keys of the contacts found so far in some texts, and how many there were of each kind."""

    def __init__(self) -> None:
        self.keys = PackedSet()
        self.counts = Counter[Found]()
        self.first_unusable: dict[Found, str] = {}
        self._domains = PackedSet()
        self._emails_and_links = PackedSet()

    def __iter__(self) -> Iterator[str]:
        """Each contact's own key, without the wider ones that follow from it."""
        yield from (key for key in self.keys if key[0] == "+" and key[1:].isdigit())
        yield from self._emails_and_links

    def read(self, text: str) -> None:
        """Add the contacts in `text`.

        Each step removes what it finds, so no later one misreads it.
        """
        text = _ESCAPED.sub(lambda link: unquote(link[0]), as_seen(text))
        text = self._count(Found.NO_AREA_CODE, _SEVEN_DIGITS_ALONE, text)
        if _HAS_A_LINK.search(text):
            text = _EMAIL_OR_LINK.sub(self._take_email_or_link, _undisguised(text))
            text = _IMAGE_NAME.sub("\n", text)
        text = _AS_A_NUMBER.sub(lambda number: f"{float(number[0].replace(',', '')):.0f}", text)
        text = self._count(Found.ROUNDED, _ROUNDED, text)
        text = _FOREIGN.sub(self._take_foreign_phone, text)
        in_three_cells = any(len(last) == 4 for *_, last in _IN_THREE_CELLS.findall(text))
        text = _PHONE.sub(lambda phone: self._take_phone("".join(phone.groups())), text)
        if in_three_cells:  # where a spreadsheet turns 0142 into 142
            text = _IN_THREE_CELLS.sub(lambda c: self._take_phone(f"{c[1]}{c[2]}{c[3]:0>4}"), text)
        text = self._count(Found.WRONG_LENGTH, _WRONG_LENGTH, text)
        text = _SPELT.sub(lambda s: self._take_phone(s[1] + s[2].upper().translate(_KEYPAD)), text)
        self._count(Found.NO_AREA_CODE, _NO_AREA_CODE, text)
        self._count(Found.SEVEN_DIGITS, _SEVEN_DIGITS, text)
        self._count(Found.HALF_AN_EMAIL, _HALF_AN_EMAIL, text)

    def _count(self, kind: Found, pattern: re.Pattern[str], text: str) -> str:
        rest, count = pattern.subn("\n", text)
        self.counts[kind] += count
        if count and (first := pattern.search(text)):
            self.first_unusable.setdefault(kind, first[0])
        return rest

    def _take_phone(self, digits: str) -> str:
        self.counts[Found.PHONE] += self.keys.add(f"+1{digits}")  # E.164 is its key
        return "\n"

    def _take(self, key: str) -> None:
        self._emails_and_links.add(key)
        for each in named_by(key):
            self.keys.add(each)

    def _take_link(self, link: str) -> None:
        if key := key_of(link):
            self.counts[Found.DOMAIN] += self._domains.add(site_of_key(key) or key.split("/")[0])
            self._take(key)

    def _take_foreign_phone(self, found: re.Match[str]) -> str:
        if _PHONE.match(found[1]):  # +512 555 0142 has only lost its 1
            return found[0]
        # Another number may follow it in the cell, so the shorter readings are tried too.
        for group in reversed(list(re.finditer(r"\d+", found[1]))):
            if key := key_of(f"+ {found[1][: group.end()]}"):
                self.counts[Found.FOREIGN_PHONE] += self.keys.add(key)
                return f"\n{found[1][group.end() :]}"
        return found[0]

    def _take_email_or_link(self, found: re.Match[str]) -> str:
        if found["domain"]:
            return self._take_email(found)
        host = plain_host(found["host"].lower())
        if not (found["scheme"] or host.startswith("www.") or has_known_suffix(host)):
            return found[0]
        if found[0] != found["host"] or not is_webmail(host):  # as in a column of mail domains
            self._take_link(f"{found['scheme'] or 'http://'}{host}{found['rest']}")
        for email in _EMAIL.finditer(unquote(found["rest"])):
            if email["name"]:  # and so is no page such as tiktok.com/@joes.plumbing
                self._take_email(email)
        return f"\n{found[0]}" if _LINK_WITH_PHONE.fullmatch(found[0]) else "\n"

    def _take_email(self, found: re.Match[str]) -> str:
        if _IMAGE_NAME.fullmatch(found[0]):  # logo@2x.png
            return found[0]
        if found["name"].strip(".'-") and (key := key_of(found[0])):
            self.counts[Found.EMAIL] += key not in self.keys
            self._take(key)
            # Words may run into it, as in "Please remove...joe@gmail.com".
            *words, name = _PAUSE.split(found["name"])
            if words and name and (shorter := key_of(f"{name}@{found['domain']}")):
                self._take(shorter)
        elif is_webmail(found["domain"].lower()):  # joe @gmail.com
            self.counts[Found.HALF_AN_EMAIL] += 1
        else:  # @joes.example
            self._take_link(found["domain"])
        return "\n"


def _undisguised(text: str) -> str:
    for _ in range(2):  # Outlook may wrap a link that Google has wrapped
        text = _WRAPPED_LINK.sub(lambda link: unquote(link[1]), text)
    text = _DOT_IN_WORDS.sub(".", _AT_IN_WORDS.sub("@", text))
    # "Joe at joes.example" is left as it is, since that names the whole domain.
    return _AT_A_HOST.sub(lambda at: "@" if is_webmail(at[1].lower()) else at[0], text)
