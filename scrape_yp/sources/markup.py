"""Reading HTML: its encoding, and the text and attributes of its elements."""

import codecs

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scrape_yp.sources.values import distinct
from scrape_yp.words import tidy

Node = LexborNode | LexborHTMLParser


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("as_windows_1252", _as_windows_1252)


def as_utf8(body: bytes) -> bytes:
    """Valid UTF-8, with any stray bytes read as Windows-1252. Declared charsets are often wrong."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace").encode()
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        body.decode()
    except UnicodeDecodeError:
        return body.decode("utf-8", "as_windows_1252").encode()
    return body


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
