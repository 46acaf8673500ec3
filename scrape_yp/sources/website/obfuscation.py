"""Decoding e-mail addresses that are hidden from robots, and putting them back in the page."""

import base64
import codecs
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scrape_yp.sources.values import unmasked_email
from scrape_yp.sources.website import email_patterns, scripts

_MOST = 300  # of each kind: reading an element's text costs as much as the element holds
_LONGEST = 2000
_CLOUDFLARE_LINK = "/cdn-cgi/l/email-protection#"
_HIDDEN = re.compile(r"display: ?none")
_BACKWARDS = re.compile(r"direction: ?rtl")
_DATA_NAMES = ("data-user", "data-name", "data-local", "data-account")


def uncover(tree: LexborHTMLParser) -> None:
    """Rewrite `tree` so that each hidden e-mail address is plain text or a plain link."""
    for node in tree.css(f'a[href*="{_CLOUDFLARE_LINK}"]')[:_MOST]:
        node.attrs["href"] = "mailto:" + unmasked_email(_value(node, "href").partition("#")[2])
    for node in tree.css("[data-cfemail]")[:_MOST]:
        _show(node, unmasked_email(_value(node, "data-cfemail")))
    for node in tree.css("joomla-hidden-mail")[:_MOST]:
        _show(node, f"{_base64(_value(node, 'first'))}@{_base64(_value(node, 'last'))}")
    for node in tree.css("[data-enc-email]")[:_MOST]:
        _show(node, codecs.decode(_value(node, "data-enc-email").replace("[at]", "@"), "rot13"))
    for node in tree.css("a[data-domain], span[data-domain]")[:_MOST]:
        if name := next(filter(None, (_value(node, key) for key in _DATA_NAMES)), None):
            domain = ".".join(filter(None, (_value(node, "data-domain"), _value(node, "data-tld"))))
            _show(node, f"{name}@{domain}")
    for node in tree.css('[onclick*="mail" i], a[href^="javascript:" i][href*="mail" i]')[:_MOST]:
        _show_output(node, f"{_value(node, 'onclick')};{_value(node, 'href')}")
    for node in tree.css('script:not([src]):not([type*="json"]):not([type*="template"])'):
        _show_output(node, node.text())
    for node in tree.css('span[style*="none"], [style*="bidi-override"]')[:_MOST]:
        _restyle(node)


def _show(node: LexborNode, text: str) -> None:
    node.insert_before(f" {text} ")


def _show_output(node: LexborNode, source: str) -> None:
    if not (markup := scripts.output_of(source)):
        return
    written = LexborHTMLParser(markup.encode(errors="replace"))
    found = email_patterns.in_value(written.text(separator=" "))
    for target in (markup.strip(), *(_value(link, "href") for link in written.css("a"))):
        found += email_patterns.in_href(target)
    if found:
        _show(node, " ".join(dict.fromkeys(found)))


def _restyle(node: LexborNode) -> None:
    """Remove a hidden word from the middle of an e-mail address, or turn a reversed one round."""
    child, style = node.first_child, _value(node, "style")
    if child is None or child.next is not None or not (text := child.text_content):
        return
    if _HIDDEN.search(style) and "@" not in text:
        child.decompose()
    elif _BACKWARDS.search(style) and "@" in text:
        child.replace_with(text[::-1])


def _value(node: LexborNode, name: str) -> str:
    return (node.attributes.get(name) or "")[:_LONGEST]


def _base64(text: str) -> str:
    try:
        return base64.b64decode(text).decode()
    except ValueError:
        return ""
