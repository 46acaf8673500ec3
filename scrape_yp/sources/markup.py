"""Reading HTML: its encoding, and the text and attributes of its elements."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from scrape_yp.sources.values import distinct
from scrape_yp.words import tidy

Node = LexborNode | LexborHTMLParser


def parse(body: bytes) -> LexborHTMLParser:
    """The parser settles the encoding, as a browser's does. Without events it is twice as fast."""
    return LexborHTMLParser(body, encoding=True, options=LexborDocumentOptions.WO_EVENTS)


def text_at(node: Node, selector: str, separator: str = "") -> str | None:
    found = node.css_first(selector)
    return tidy(found.text(separator=separator)) if found else None


def texts_at(node: Node, selector: str) -> tuple[str, ...]:
    return distinct([found.text() for found in node.css(selector)])


def attribute_at(node: Node, selector: str, name: str) -> str | None:
    found = node.css_first(selector)
    return found.attrs.get(name) if found else None


class Parts:
    """The first element of each class under a node, found in one pass and not in one a field."""

    def __init__(self, root: LexborNode) -> None:
        self._first = {
            name: node
            for node in reversed(root.css("[class]"))
            for name in (node.attrs["class"] or "").split()
        }.get

    def attribute(self, class_: str, name: str) -> str | None:
        node = self._first(class_)
        return node.attrs.get(name) if node else None

    def text(self, class_: str, separator: str = "") -> str | None:
        node = self._first(class_)
        return tidy(node.text(separator=separator)) if node else None

    def text_in(self, class_: str, selector: str, separator: str = "") -> str | None:
        node = self._first(class_)
        return text_at(node, selector, separator) if node else None

    def texts_in(self, class_: str, selector: str) -> tuple[str, ...]:
        node = self._first(class_)
        return texts_at(node, selector) if node else ()
