"""What a page says of whose it is, for holding it against a listing."""

from scrape_yp.sources.website.document import Document, attribute

_MOST_LINES = 300  # from each end of the page, which is where a site names itself
_LONGEST_LINE = 300
_MOST_NAMES = 3
_SITE_NAME = 'meta[property="og:site_name"], meta[name="application-name"]'
_LOGO = "img[class*=logo i], img[src*=logo i], img[alt*=logo i]"


def title_of(page: Document) -> str:
    """Each name that it gives itself, on a line of its own."""

    names = [
        page.title,
        attribute(node, "content") if (node := page.tree.css_first(_SITE_NAME)) else "",
        node.text(separator=" ") if (node := page.tree.css_first("h1")) else "",
        attribute(node, "alt") if (node := page.tree.css_first(_LOGO)) else "",
        *page.described.names[:_MOST_NAMES],
    ]
    return _joined([" ".join(name.split()) for name in names])


def text_of(page: Document) -> str:
    lines = page.lines[:_MOST_LINES] + page.lines[_MOST_LINES:][-_MOST_LINES:]
    return _joined([*(line.text for line in lines), *page.described.streets[:_MOST_LINES]])


def _joined(lines: list[str]) -> str:
    return "\n".join([line[:_LONGEST_LINE] for line in lines if line])
