"""Which site builder made a page."""

import re
from collections import Counter

from scrape_yp.sources.website.document import Document, attribute

_MOST_ASSETS = 150
_ASSETS = {
    "wix": ("parastorage.com", "wixstatic.com"),
    "squarespace": ("squarespace.com", "squarespace-cdn.com", "sqspcdn.com"),
    # WordPress sites that GoDaddy hosts load its trackers from the same host.
    "godaddy": ("wsimg.com/isteam", "wsimg.com/blobby", "wsimg.com/ceph", "nebula.wsimg.com"),
    "shopify": ("cdn.shopify.com", "/cdn/shop/", "/cdn/shopifycloud/"),
    "weebly": ("editmysite.com", "weebly.com"),
    "duda": ("cdn-website.com", "multiscreensite.com", "dudamobile.com"),
    "webflow": ("website-files.com", "webflow.com"),
    "wordpress": ("/wp-content/", "/wp-includes/", "/wp-json/"),
    "joomla": ("/media/jui/", "/media/system/js/", "/components/com_", "/modules/mod_"),
    "drupal": ("/sites/default/files/", "/sites/all/", "/misc/drupal.js", "/core/misc/"),
    "jimdo": ("jimstatic.com", "jimcdn.com"),
    "hostinger": ("zyrosite.com",),
    "framer": ("framerusercontent.com",),
    "bigcommerce": ("bigcommerce.com",),
    "google-sites": ("gstatic.com/atari", "gstatic.com/_/atari"),
    "hubspot": ("/hs-fs/", "/hubfs/", "/hs/hsstatic/"),
}
_GENERATORS = {
    **{name: name for name in _ASSETS},
    "go daddy": "godaddy",
    "starfield": "godaddy",
    "square online": "weebly",
    "elementor": "wordpress",
    "blogger": "blogger",
    "homestead": "homestead",
}
_FRAMES = {"duda": "#dmRoot, .dmBody", "wix": "#SITE_CONTAINER", "webflow": "html[data-wf-site]"}
_GENERATOR = re.compile(rf"\b(?:{'|'.join(_GENERATORS)})\b")


def builder_of(page: Document) -> str | None:
    """The builder that serves most of the page's assets, or else the one that its markup names.

    One or two assets are weak evidence, since a page may borrow an image from another site.
    """
    nodes = page.tree.css("script[src], link[href], img[src]")[:_MOST_ASSETS]
    assets = " ".join([attribute(node, "src", "href")[:200] for node in nodes])
    votes = Counter({name: sum(map(assets.count, marks)) for name, marks in _ASSETS.items()})
    [(leader, count)] = votes.most_common(1)
    if count > 2:
        return leader
    for meta in page.tree.css('meta[name="generator" i]'):
        if named := _GENERATOR.search(attribute(meta, "content").lower()):
            return _GENERATORS[named[0]]
    if count:
        return leader
    return next((name for name, frame in _FRAMES.items() if page.tree.css_first(frame)), None)
