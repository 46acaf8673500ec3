"""What the words and elements around a contact say about whose it is."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document, Link, attribute, domain_of

_MADE = r"(?:design(?:ed)?|develop(?:ed|ment)|built|created|made|hosted|hosting|maintained|managed)"
_CREDIT = re.compile(
    rf"\b(?:(?:web ?)?site|web|theme|template|page)(?: is| was)?"
    rf"(?: proudly| provided| crafted| {_MADE},?| and| &){{0,4}} by\b"
    rf"|(?:^|[|.\u2022\u00b7(\u2013\u2014-] ?|\d{{4}} |reserved )(?!made by|managed by)"
    rf"(?:proudly )?(?:{_MADE},? |and |& ){{1,4}}by\b|\bwebsites [\w &]{{0,30}}\bby\b"
    r"|\b(?:powered|seo|marketing|photos?|photography) by\b|\bweb ?master\b|\bphoto credit"
    r"|\bweb(?: ?site)? ?(?:design|development|hosting) ?:|\bweb ?(?:designer|developer)\b"
    r"|\b(?:problems?|issues?|errors?) (?:with|on|regarding) (?:this|the|our) (?:web ?)?site\b",
    re.IGNORECASE,
)
_CREDIT_ENDS = re.compile(
    r"wordpress|wix|shopify|squarespace|weebly|godaddy|\u00a9|copyright"
    r"|(?:contact|call|e-?mail|reach|follow) us",
    re.IGNORECASE,
)
_CREDIT_HINT = re.compile(r"\bby\b|web|credit|site", re.IGNORECASE)
_CREDIT_BOX = re.compile(r"(?:site|design|designer|developer|agency)[-_]?credit|designed[-_]?by")
# Themes put the business's own copyright line in a box of this name too.
_SMALL_PRINT_BOX = re.compile(
    r" (?:(?:footer|site|theme|web|left|right)[-_]*)?(?:credits?|attribution|powered[-_]?by)"
    r"(?:[-_]+(?:wrap(?:per)?|text|line|links?))?(?: |$)"
)
_AGENCY = re.compile(
    r"\bweb ?(?:sites?|design|develop|solutions|services|hosting|studio|works)|\bseo\b"
    r"|\b(?:marketing|digital|interactive|creative|media|design studio)\b",
    re.IGNORECASE,
)
_GUEST_BOX = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?:reviews?|reviewer|testimonials?|comments?|guestbook)"
    r"(?![a-z])(?![-_]form)"
)
_SIGNED_QUOTE = re.compile(r"[\"\u201d] ?[-~\u2013\u2014] ?[A-Z][^:]{0,40}$")
_INVITATION = re.compile(r"\b(?:contact|e-?mail|write to|reach|call|tell) us\b|\bsend\b", re.I)
_HEADER_OR_FOOTER_BOX = re.compile(r"footer|site-header|masthead|top-?bar")
_OUTERMOST = ("body", "html", "main")
_LONGEST_CREDIT = 300  # characters
_LAST_LINKS = 40  # credits stand at the foot of a page


def lead_in_of(page: Document, line: int, words: str) -> str:
    """The `words` before a contact in its line or, if there are none, a short line above it."""
    above = page.text_of(line - 1)
    return above if not words.strip() and len(above) < 60 else words


def lead_in_of_link(page: Document, link: Link) -> str:
    return f"{lead_in_of(page, link.line, link.lead_in)} {link.text}".strip()


def is_credit(lead_in: str) -> bool:
    """Whether those words introduce whoever made or hosts the site."""
    lead_in = lead_in[-120:]
    credit = _CREDIT_HINT.search(lead_in) and _CREDIT.search(lead_in)
    return bool(credit and not _CREDIT_ENDS.search(lead_in, credit.end()))


def leads_to_the_maker(page: Document, link: Link) -> bool:
    """Whether the link goes to the site's web designer, even if it has no "designed by"."""
    if not link.href.startswith(("http", "//")) or _CREDIT_ENDS.search(link.text):
        return False
    in_small_print = any(_SMALL_PRINT_BOX.search(box) for _, box in _boxes(link.node, 4))
    is_a_credit = in_small_print or _AGENCY.search(link.text)
    return bool(is_a_credit) and domain_of(link.href.lstrip("/")) not in (None, page.domain)


def is_an_outsiders(page: Document, node: LexborNode, lead_in: str) -> bool:
    """Whether the node is inside a designer's credit, a review or a visitor's comment."""
    if is_credit(lead_in) or _SIGNED_QUOTE.search(lead_in) or _follows_the_maker(page, lead_in):
        return True
    for element, box in _boxes(node, 6):
        if _CREDIT_BOX.search(box):
            return True
        if _SMALL_PRINT_BOX.search(box):
            return _is_only_a_credit(page, element)
        if _HEADER_OR_FOOTER_BOX.search(box) and "comment" not in box:
            break
        if _GUEST_BOX.search(box):
            return not _INVITATION.search(lead_in)
    return False


def _follows_the_maker(page: Document, lead_in: str) -> bool:
    for link in page.links[-_LAST_LINKS:]:
        _, name, since = lead_in.rpartition(link.text) if link.text else ("", "", "")
        is_near = name and len(since) < 60 and not _CREDIT_ENDS.search(since)
        if is_near and leads_to_the_maker(page, link):
            return True
    return False


def _is_only_a_credit(page: Document, box: LexborNode) -> bool:
    """Whether the element is short, and has no sign of being the business's own small print."""
    nodes = islice(box.traverse(include_text=True), _LONGEST_CREDIT)
    text = " ".join(" ".join(node.text_content or "" for node in nodes).lower().split())
    name = " ".join(page.title.lower().split()[:2])
    is_named = bool(name) and name in text
    return len(text) <= _LONGEST_CREDIT and not (is_named or _CREDIT_ENDS.search(text))


def is_in_header_or_footer(node: LexborNode) -> bool:
    """Whether the node is in the header or footer that every page of the site shares."""
    return any(
        _HEADER_OR_FOOTER_BOX.search(box) or box.startswith("header ")
        for _, box in _boxes(node, 20)
    )


def _boxes(start: LexborNode, most: int) -> Iterator[tuple[LexborNode, str]]:
    """The elements around a node, innermost first, each with its tag, classes and id as text."""
    node = start if start.is_element_node else start.parent
    for _ in range(most):
        if node is None or node.tag in _OUTERMOST:
            return
        yield node, f"{node.tag} {attribute(node, 'class', 'id', 'itemprop', 'itemtype')}".lower()
        node = node.parent
