"""A page as a visitor sees it: lines of text, and the links that stand in them."""

import re
from collections import Counter
from urllib.parse import SplitResult, urlsplit

from msgspec import Struct
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.urls import absolute
from scrape_yp.leads.websites import own_domain
from scrape_yp.sources.markup import text_at
from scrape_yp.sources.website import linked_data, obfuscation
from scrape_yp.sources.website.email_patterns import SEAM

_LONGEST_URL = 2000
_MANY_TAGS = 8000
_DEEPEST = 1000
_MOST_NODES = 50  # how many of a line's text nodes are searched

_UNSEEN = frozenset(
    {"-comment", "script", "style", "title", "template", "select", "textarea", "iframe", "path"}
)
_INLINE = frozenset(
    {
        "a", "abbr", "b", "bdi", "bdo", "big", "code", "em", "font", "i", "img", "ins", "mark",
        "nobr", "s", "small", "span", "strong", "sub", "sup", "svg", "tt", "u", "wbr",
    }
)  # fmt: skip
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|br|hr|img|input|link|meta|option|script|source|style|p|li|t[dhr]"
    rb"|path|circle|rect|line|polygon|polyline|ellipse|stop|use)[\s/>])"
    rb"([a-z][^\s/<>]*+)[^<>]*+>",
    re.IGNORECASE,
)


class Line(Struct, frozen=True):
    """The text between two line breaks or block boundaries."""

    text: str
    seamed: str  # the same, with a SEAM wherever an inline tag divided it
    nodes: tuple[LexborNode, ...]  # its text nodes

    def node_with(self, fragment: str) -> LexborNode:
        """The first text node that holds the lower-case `fragment`, or else the last one."""
        holding = (
            n for n in self.nodes[:_MOST_NODES] if fragment in (n.text_content or "").lower()
        )
        return next(holding, self.nodes[-1])


class Link(Struct, frozen=True):
    href: str
    text: str
    lead_in: str  # the words just before it in its line
    line: int  # the index of that line, or of the next if it has no text
    node: LexborNode


class Document(Struct, frozen=True):
    tree: LexborHTMLParser
    url: SplitResult
    base: str
    domain: str  # the registered domain, or the host if it has none of its own
    title: str
    lines: list[Line]
    links: list[Link]
    described: linked_data.Description

    def text_of(self, line: int) -> str:
        return self.lines[line].text if 0 <= line < len(self.lines) else ""


def parse(body: bytes, url: str, content_type: str | None) -> Document:
    _, markup = html_to_unicode(content_type, body)
    # With events, the parser is quadratic in the options of a <select>.
    tree = LexborHTMLParser(_shallow(markup.encode()), options=LexborDocumentOptions.WO_EVENTS)
    obfuscation.uncover(tree)
    reader = _Reader()
    reader.read(tree.root)
    parts, base = split(url), tree.css_first("base[href]")
    return Document(
        tree,
        parts,
        base=(base and resolve(url, attribute(base, "href"))) or url,
        domain=domain_of(url) or parts.hostname or "",
        title=text_at(tree, "title") or "",
        lines=reader.lines,
        links=reader.links,
        described=linked_data.describe(tree),
    )


def attribute(node: LexborNode, *names: str) -> str:
    """The values of those attributes, joined by spaces."""
    attributes = node.attributes
    return " ".join([value[:_LONGEST_URL] for name in names if (value := attributes.get(name))])


def split(url: str) -> SplitResult:
    """The parts of a URL, which are all empty if it is malformed."""
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def resolve(base: str, href: str) -> str:
    try:
        return absolute(base, href)
    except ValueError:
        return ""


def domain_of(url: str) -> str | None:
    try:
        return own_domain(canonical_url(url))
    except ValueError:
        return None


def _shallow(body: bytes) -> bytes:
    """Replace tags that are nested absurdly deep, since parsing time grows with depth squared."""
    if body.count(b"<") < _MANY_TAGS:
        return body
    unclosed: Counter[bytes] = Counter()
    depth = 0

    def kept(tag: re.Match[bytes]) -> bytes:
        nonlocal depth
        name, step = tag[2].lower(), -1 if tag[1] else 1
        if depth + step > _DEEPEST:
            return b"<br>"
        if unclosed[name] + step >= 0:
            unclosed[name] += step
            depth += step
        return tag[0]

    return _NESTING_TAG.sub(kept, body)


class _Reader:
    """Collects a page's lines and links in one pass over the tree, without recursion."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.links: list[Link] = []
        self._pieces: list[str] = []
        self._nodes: list[LexborNode] = []
        self._anchor: tuple[LexborNode, str, int] | None = None
        self._anchor_text: list[str] = []

    def read(self, node: LexborNode | None) -> None:
        entered: list[tuple[LexborNode, str | None]] = []
        while node is not None or entered:
            if node is None:
                node, tag = entered.pop()
                if tag == "a" or tag == "area":
                    self._end_link()
                elif self._pieces and tag not in _INLINE:
                    self._end_line()
            elif node.is_text_node:
                self._add_text(node)
            elif (tag := node.tag) not in _UNSEEN:
                if tag == "a" or tag == "area":
                    self._start_link(node)
                elif self._pieces and tag not in _INLINE:
                    self._end_line()
                elif self._pieces and _is_a_picture(node, tag):
                    self._pieces.append(" ")
                entered.append((node, tag))
                node = node.first_child
                continue
            node = node.next

    def _add_text(self, node: LexborNode) -> None:
        text = node.text_content
        if text and (self._pieces or not text.isspace()):
            self._pieces.append(text)
            self._nodes.append(node)
            if self._anchor:
                self._anchor_text.append(text)

    def _end_line(self) -> None:
        seamed = _plain(SEAM.join(self._pieces))
        text = " ".join(seamed.replace(SEAM, "").split()) if SEAM in seamed else seamed
        if text:
            self.lines.append(Line(text, seamed, tuple(self._nodes)))
        self._pieces.clear()
        self._nodes.clear()
        if self._anchor:
            self._anchor_text.append(" ")

    def _start_link(self, node: LexborNode) -> None:
        self._end_link()
        lead_in = "".join([piece[-300:] for piece in self._pieces[-8:]])
        self._anchor = node, _plain(lead_in), len(self.lines)

    def _end_link(self) -> None:
        if self._anchor:
            node, lead_in, line = self._anchor
            if href := attribute(node, "href").strip():
                text = _plain("".join(self._anchor_text))
                self.links.append(Link(href, text[:300], lead_in, line, node))
            self._anchor = None
            self._anchor_text.clear()


def _is_a_picture(node: LexborNode, tag: str | None) -> bool:
    """Whether the element is an image or an icon, which separates words as a space does."""
    is_an_icon = tag == "i" and node.first_child is None and "class" in node.attrs
    return is_an_icon or tag in ("img", "svg")


def _plain(text: str) -> str:
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())
