"""What the words and elements around a contact say about whose it is."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document, Link, attribute

_MADE = r"(?:design(?:ed)?|develop(?:ed|ment)|built|created|made|hosted|hosting|maintained|managed)"
_CREDIT = re.compile(
    rf"\b(?:(?:web ?)?site|web|theme|template|page)(?: is| was)?(?: {_MADE},?| and| &){{0,4}} by\b"
    rf"|(?:^|[|.\u2022\u00b7(\u2013\u2014-] ?|\d{{4}} |reserved )(?!made by|managed by)"
    rf"(?:{_MADE},? |and |& ){{1,4}}by\b"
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
_GUEST_BOX = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?:reviews?|reviewer|testimonials?|comments?|guestbook)"
    r"(?![a-z])(?![-_]form)"
)
_SIGNED_QUOTE = re.compile(r"[\"\u201d] ?[-~\u2013\u2014] ?[A-Z][^:]{0,40}$")
_INVITATION = re.compile(r"\b(?:contact|e-?mail|write to|reach|call|tell) us\b|\bsend\b", re.I)
_FRAME_BOX = re.compile(r"footer|site-header|masthead|top-?bar")
_OUTERMOST = ("body", "html", "main")


def lead_of(page: Document, line: int, words: str) -> str:
    """`words`, which stand before a contact in its line, or else the label on the line above."""
    above = page.text_of(line - 1)
    return above if not words.strip() and len(above) < 60 else words


def link_lead(page: Document, link: Link) -> str:
    return f"{lead_of(page, link.line, link.lead)} {link.text}".strip()


def is_credit(lead: str) -> bool:
    """Whether those words introduce whoever made or hosts the site."""
    lead = lead[-120:]
    credit = _CREDIT_HINT.search(lead) and _CREDIT.search(lead)
    return bool(credit and not _CREDIT_ENDS.search(lead, credit.end()))


def is_an_outsiders(node: LexborNode, lead: str) -> bool:
    """Whether it stands in a credit, a review or a visitor's comment."""
    if is_credit(lead) or _SIGNED_QUOTE.search(lead):
        return True
    for box in _boxes(node, 6):
        if _CREDIT_BOX.search(box):
            return True
        if _FRAME_BOX.search(box) and "comment" not in box:
            break
        if _GUEST_BOX.search(box):
            return not _INVITATION.search(lead)
    return False


def is_in_frame(node: LexborNode) -> bool:
    """Whether it is in the header or footer that every page of the site shares."""
    return any(_FRAME_BOX.search(box) or box.startswith("header ") for box in _boxes(node, 20))


def _boxes(start: LexborNode, most: int) -> Iterator[str]:
    """The tag and the names of each element around it, from the inside out."""
    node = start if start.is_element_node else start.parent
    for _ in range(most):
        if node is None or node.tag in _OUTERMOST:
            return
        yield f"{node.tag} {attribute(node, 'class', 'id', 'itemprop', 'itemtype')}".lower()
        node = node.parent
