"""One spelling for each phone, website and e-mail address, so that equal ones compare equal."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from msgspec.structs import replace

from scrape_yp.leads.company import Listing, unique
from scrape_yp.leads.mailboxes import with_plain_marks
from scrape_yp.leads.urls import ascii_host, with_forward_slashes
from scrape_yp.leads.websites import kind_of, own_domain
from scrape_yp.words import tidy

# Links that count a click and pass it on, or that lead back to the directory.
_TRACKING_LINK = re.compile(
    r"https?://(?:(?:[^/?#]*\.)?(?:yellowpages|yp|ypcdn)|(?:api|clicks)\.superpages)\.com(?![\w.-])"
)
_WEB_ADDRESS = re.compile(r"https?://|www\.", re.IGNORECASE)
_TRACKING = re.compile(
    r"(utm_[^=]*|[gd]clid|gclsrc|[gw]braid|fbclid|msclkid|yclid|igshid|mibextid|mc_[ce]id|_ga|_gl"
    r"|srsltid|y_source)(=|$)|cid=aos-",
    re.IGNORECASE,
)
_USUAL_PHONE = re.compile(r"(?:\+?1|\()?([2-9]\d\d)(?:\) )?(\d{3})-?(\d{4})", re.ASCII)
_PLAIN_URL = re.compile(r"(https?://[a-z0-9-]+(?:\.[a-z0-9-]+)+)/?")
_HAS_SCHEME_OR_NO_HOST = re.compile(r"[a-z][a-z0-9+-]*:(?!\d)|/", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+")
_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]+(\.[\w-]+)+")
_LINE_BREAKS = re.compile(r"[\t\n\r]")  # browsers drop these, and tabs, from anywhere in a link
_DEFAULT_PORTS = {"http": 80, "https": 443}


def clean(listing: Listing) -> Listing:
    company = listing.company
    phone, extension = _phone(company.phone)
    website = real_website(company.website)
    emails = _each(str.lower, [email for entry in company.emails for email in _addresses(entry)])
    cleaned = replace(
        company,
        phone=phone,
        phone_extension=extension,
        website=website,
        domain=own_domain(website),
        website_kind=kind_of(website),
        emails=emails,
        email_source=company.listed_at if emails else None,
        extra_phones=tuple([p for p in _each(e164, company.extra_phones) if p != phone]),
        fax=e164(company.fax),
        social_links=_each(canonical_url, company.social_links),
    )
    return Listing(cleaned, listing.rank, listing.is_partial)


def e164(text: str | None) -> str | None:
    """+15125550142, or None if `text` cannot be a whole phone number."""
    return _phone(text)[0]


def _phone(text: str | None) -> tuple[str | None, str | None]:
    """The number and its extension."""
    if not text:
        return None, None
    if usual := _USUAL_PHONE.fullmatch(text):  # as the sources write nearly all
        return "+1" + "".join(usual.groups()), None
    import phonenumbers  # slow to import and to run, and seldom needed

    try:
        number = phonenumbers.parse(text, "US")
    except phonenumbers.NumberParseException:
        return None, None
    # Possible rather than valid: a new area code should not blank a phone.
    verdict = phonenumbers.is_possible_number_with_reason(number)
    if verdict != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None, None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164), number.extension


def canonical_url(text: str | None) -> str | None:
    """A link without tracking parameters or control characters, and with its host in ASCII.

    The rest of the query is left as written.
    """
    if not text:
        return None
    if plain := _PLAIN_URL.fullmatch(text):  # as most are
        return plain[1]
    text = with_forward_slashes(tidy(_LINE_BREAKS.sub("", text)) or "")
    if not _HAS_SCHEME_OR_NO_HOST.match(text):
        text = f"http://{text}"
    try:
        url = urlsplit(text)
        host, port = ascii_host(url.hostname or "").rstrip("."), url.port
    except ValueError:
        return None
    if url.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        return None
    if port not in (None, _DEFAULT_PORTS[url.scheme]):
        host = f"{host}:{port}"
    query = "&".join(part for part in url.query.split("&") if part and not _TRACKING.match(part))
    fragment = url.fragment if url.fragment.startswith(("/", "!")) else ""  # a route, not an anchor
    path = url.path if query or fragment or url.path != "/" else ""
    return urlunsplit((url.scheme, host, path, query, fragment)).replace(" ", "%20")


def real_website(link: str | None) -> str | None:
    """The canonical link. A directory's tracking link gives the URL inside it, or else None."""
    website = canonical_url(link)
    if not (website and _TRACKING_LINK.match(website)):
        return website
    values = (value for _, value in parse_qsl(urlsplit(website).query))
    held = filter(None, map(canonical_url, filter(_WEB_ADDRESS.match, values)))
    return next((url for url in held if not _TRACKING_LINK.match(url)), None)


def _addresses(entry: str) -> list[str]:
    plain = unquote(re.sub("(?i)mailto:", "", entry).partition("?")[0])
    words = re.split(r"[,;\s]+", with_plain_marks(tidy(plain) or ""))
    return list(filter(_EMAIL.fullmatch, words))


def _each(cleaner: Callable[[str], str | None], values: Sequence[str]) -> tuple[str, ...]:
    return unique(map(cleaner, values)) if values else ()
