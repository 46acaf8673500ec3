"""Reading HTML: its encoding, and the text and attributes of its elements."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from scrape_yp.sources.values import distinct
from scrape_yp.words import tidy

Node = LexborNode | LexborHTMLParser


def parse(body: bytes) -> LexborHTMLParser:
    """Parse HTML, detecting its encoding as a browser does. WO_EVENTS halves the time taken."""
    return LexborHTMLParser(body, encoding=True, options=LexborDocumentOptions.WO_EVENTS)


def text_of(node: LexborNode | None, separator: str = "") -> str | None:
    return tidy(node.text(separator=separator)) if node else None


def text_at(node: Node | None, selector: str, separator: str = "") -> str | None:
    return text_of(node.css_first(selector), separator) if node else None


def texts_at(node: Node | None, selector: str) -> tuple[str, ...]:
    return distinct([found.text() for found in node.css(selector)]) if node else ()


def value_of(node: LexborNode | None, name: str) -> str | None:
    return node.attrs.get(name) if node else None


def first_of_each_class(root: LexborNode) -> dict[str, LexborNode]:
    """The first element with each CSS class. One pass is quicker than a selector for each field."""
    return {
        name: node
        for node in reversed(root.css("[class]"))
        for name in (node.attrs["class"] or "").split()
    }
