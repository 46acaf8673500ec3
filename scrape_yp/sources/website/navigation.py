"""The other pages of a site that are most likely to show an e-mail address or name its owner."""

import re
import string
from urllib.parse import SplitResult, quote, unquote

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document, Link, attribute, resolve, split
from scrape_yp.sources.website.forms import holds_a_form

MAX_PAGES = 6

_Topics = tuple[tuple[int, re.Pattern[str]], ...]

_MOST_LINKS = 200  # from each end of the page, of those with a promising word
_TOPICS = tuple(
    (weight, re.compile(words))
    for weight, words in (
        (100, r"contact(?! ?lens)|kontakt|get ?in ?touch|reach (?:us|out)|\be ?mail\b|write to us"),
        (60, r"\bconnect\b|(?:talk|speak) (?:to|with) us|let.?s (?:talk|chat)|say hello|[ie]nquir"),
        (50, r"\babout|who we are|our (?:story|company|firm|practice|office)|nosotros|impressum"),
        (45, r"locations?\b|(?:find|visit) us|directions|\bhours\b|^visit$|^offices?$"),
        (40, r"\bteam\b|\bstaff\b|\bmeet\b|our people|^(?:our )?(?:attorneys|doctors|agents)$"),
        (
            30,
            r"\bquote\b|estimate|appointment|\bsupport\b|customer (?:service|care)|^(?:info|help)$",
        ),
        (20, r"\bfaqs?\b|catering|private (?:events|dining|parties)|reservations?\b"),
        (15, r"^(?:enter\b.*|home|main)$"),
        (10, r"privacy|careers|employment|\bjobs\b|\bterms\b"),
    )
)
_ANY_TOPIC = re.compile(
    "contact|kontakt|touch|reach|mail|write|connect|talk|speak|chat|hello|nquir|about|who|our"
    "|nosotros|impressum|location|find|visit|directions|hours|office|team|staff|meet|attorneys"
    "|doctors|agents|quote|estimate|appointment|support|customer|info|help|faq|catering|priva"
    "|reservation|careers|employment|jobs|terms|enter|home|main"
)
_PEOPLE_TOPICS = tuple(
    (weight, re.compile(words))
    for weight, words in (
        (100, r"\b(?:owners?|founders?)$|\babout (?:me|dr)\b|\bmeet (?:the |our )?(?:dr|doctor)"),
        (90, r"^about(?: ?us)?(?: \d)?$|who we are|\b(?:our|my) ?story|^story$"),
        (70, r"\bmeet\b|leadership|\bbio(?:graphy)?\b|\bteam\b|our people"),
        (60, r"\babout|(?:our|the) (?:company|firm|practice|family|chef)|nosotros|^company$"),
        (
            50,
            r"\bstaff\b|history|^dr |^(?:our |the )?(?:attorney|doctor|dentist)s?(?: profiles?)?$",
        ),
    )
)
_ANY_PEOPLE_TOPIC = re.compile(
    r"owner|founder|about|meet|who|story|leadership|bio|team|our|company|firm|practice|family|chef"
    r"|nosotros|staff|\bdr\b|attorney|doctor|dentist"
)
# Pages end in anything, such as .iml or .php5, so it is the other files that are listed. The last
# three end a link to another site whose author forgot "https://".
_NOT_A_PAGE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|vcf|vcard|ics|xml|rss|json|css|js|kml|zip|exe"
    r"|jpe?g|png|gif|svg|webp|avif|heic|tiff?|bmp|eps|mp[34g]|m4[av]|mov|avi|wmv|wav|webm|swf|flv"
    r"|com|net|org)$",
    re.IGNORECASE,
)
_NO_ADDRESS = re.compile(
    r"/(?:cdn-cgi|wp-admin|wp-content|wp-json|cart|checkout|account|login|feed|tags?|category"
    r"|products?|collections|blogs?|news|post|20\d\d)/(?!contact).|wp-login|com_mailto|[?&](?:share|replytocom)="
)
_INDEX = re.compile(r"/(?:index|default)\.\w+$")
_REFRESH = re.compile(
    r"""\s*(?P<seconds>\d{0,9})[\d.]*+[\s;,]*+(?:url\s*=\s*)?+"""
    r"""(?:"(?P<double>[^"]*)|'(?P<single>[^']*)|(?P<bare>.*))""",
    re.IGNORECASE,
)
_SCRIPTED = re.compile(
    r"""[\s<!-]*(?:\w+\.)*location(?:\.href)? ?(?:= ?|\.replace\()["']([^"']+)["']\)?[;\s/>-]*$"""
)
_AT_ONCE = 1  # seconds
_LONGEST_NOTICE = 300  # characters
_LONGEST_LABEL = 40


def next_pages(page: Document) -> tuple[str, ...]:
    return _best_pages(page, _ANY_TOPIC, _TOPICS)


def people_pages(page: Document) -> tuple[str, ...]:
    return _best_pages(page, _ANY_PEOPLE_TOPIC, _PEOPLE_TOPICS)


def _best_pages(page: Document, hint: re.Pattern[str], topics: _Topics) -> tuple[str, ...]:
    here = _identity(page.url)
    best: dict[tuple[str, ...], tuple[int, str]] = {}
    promising = [
        (link, label) for link, label in _labelled(page) if _is_promising(link, label, hint)
    ]
    for link, label in promising[:_MOST_LINKS] + promising[_MOST_LINKS:][-_MOST_LINKS:]:
        url = split(resolve(page.base, link.href))
        identity = _identity(url)
        if identity == here or identity[0] != here[0] or not _is_a_page(url):
            continue
        score = _score(url, label, page.url.path, topics)
        if score > best.get(identity, (0, ""))[0]:
            best[identity] = score, _spelled(url)
    return tuple(url for _, url in sorted(best.values(), key=lambda pair: -pair[0]))[:MAX_PAGES]


def forward(page: Document, refresh_header: str) -> str | None:
    """The URL that a page redirects to, if it does so at once or has almost no other content."""
    is_bare = len(page.links) <= 2 and sum(len(line.text) for line in page.lines) <= _LONGEST_NOTICE
    # Browsers run scripts, so they ignore a refresh that is meant for those that do not.
    metas = page.tree.css(f"{'' if is_bare else ':not(noscript) > '}meta[http-equiv=refresh i]")
    header = quote(refresh_header, f"{string.punctuation} \t", "latin-1")  # byte for byte
    refreshes = map(_refresh, [header, *(attribute(meta, "content") for meta in metas)])
    onward = [link for seconds, link in refreshes if link and (is_bare or seconds <= _AT_ONCE)]
    if is_bare:
        scripts = (script.text()[:2000] for script in page.tree.css("script:not([src])")[:5])
        frames = page.tree.css("frame[src]") or ([] if page.lines else page.tree.css("iframe[src]"))
        onward += [match[1] for match in map(_SCRIPTED.match, scripts) if match]
        if len(frames) == 1 and not _is_a_vendors_form(page, frames[0]):
            onward.append(attribute(frames[0], "src"))
    url = split(resolve(page.base, onward[0])) if onward else page.url
    return _spelled(url) if url.scheme in ("http", "https") and url != page.url else None


def _is_a_vendors_form(page: Document, frame: LexborNode) -> bool:
    source = split(resolve(page.base, attribute(frame, "src")))
    return _identity(source)[0] != _identity(page.url)[0] and holds_a_form(frame)


def _refresh(value: str) -> tuple[int, str]:
    """The wait in seconds and the link, which is empty if the page only reloads itself."""
    match = _REFRESH.match(value)
    assert match  # every part of the pattern is optional
    return int(match["seconds"] or 0), match["double"] or match["single"] or match["bare"] or ""


def _labelled(page: Document) -> list[tuple[Link, str]]:
    labelled = [(link, link.text or _unseen_label(link)) for link in page.links]
    for frame in page.tree.css("frame[src]"):  # such a page has nothing else to show
        labelled.append((Link(attribute(frame, "src"), "", "", 0, frame), "about"))
    return labelled


def _unseen_label(link: Link) -> str:
    label = attribute(link.node, "aria-label", "title", "alt")
    image = link.node.first_child
    if image is not None and image.is_text_node:
        image = image.next
    return label or (attribute(image, "alt") if image is not None and image.tag == "img" else "")


def _is_promising(link: Link, label: str, hint: re.Pattern[str]) -> bool:
    """A quick first test, since resolving a URL is slow and most links are of no use."""
    return hint.search(f"{label[:_LONGEST_LABEL]} {link.href}".lower()) is not None


def _identity(url: SplitResult) -> tuple[str, ...]:
    """A key that is equal for all spellings of one page's URL. Its first item is the site."""
    site = re.sub(r"^www\.|:(?:80|443)$", "", url.netloc.lower())
    return site, _INDEX.sub("", unquote(url.path)).rstrip("/"), url.query


def _is_a_page(url: SplitResult) -> bool:
    if url.scheme not in ("http", "https") or _NOT_A_PAGE.search(url.path) or "@" in url.path:
        return False
    return not _NO_ADDRESS.search(f"{url.path}?{url.query}".lower().removesuffix("?"))


def _score(url: SplitResult, label: str, own_path: str, topics: _Topics) -> int:
    path = url.path.rstrip("/")
    by_label = _weight(label, topics) if len(label) <= _LONGEST_LABEL else 0
    slug = unquote(f"{path.rpartition('/')[2]} {url.query}")
    by_path = _weight(slug, topics) // (1 if len(slug) <= _LONGEST_LABEL else 3)
    if not (by_label or by_path):
        return 0
    # A branch's pages, or those of a site in a shared host's folder, lie below its own.
    folder = own_path.rstrip("/")
    is_below = bool(folder) and path.startswith(f"{folder}/")
    score = max(by_label, by_path) + min(by_label, by_path) // 10 + 25 * is_below
    return max(score - min(path.count("/"), 4) - 2 * bool(url.query), 1)


def _weight(text: str, topics: _Topics) -> int:
    words = re.sub(r"[\W_]+", " ", re.sub(r"\.\w{2,5} ", " ", text.lower())).strip()
    return next((weight for weight, topic in topics if topic.search(words)), 0)


def _spelled(url: SplitResult) -> str:
    return quote(url._replace(fragment="").geturl(), safe="%/:?=&#+,;@!$'()*[]~", errors="replace")
