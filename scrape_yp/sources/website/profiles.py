"""The business's own profiles on social networks."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.sources.website import surroundings
from scrape_yp.sources.website.document import Document, split

MAX_PROFILES = 10

_MOST_LINKS = 300
_FACEBOOK = (
    r"/(?:pages/(?:category/[^/]+/)?|people/|groups/|p/|pg/|profile\.php\?id=)?(?P<name>[^/?]+)"
    r"(?:/\d+)?(?:/(?:about|reviews|timeline|home|info|photos|posts|events|menu))?"
)
_PATHS = {
    network: re.compile(path, re.IGNORECASE)
    for network, path in {
        "facebook": _FACEBOOK,
        "instagram": r"/(?P<name>[\w.]+)",
        "twitter": r"/@?(?P<name>\w+)",
        "linkedin": r"/(?:company|in|school|showcase)/(?P<name>[^/]+)(?:/about|/posts)?",
        "youtube": r"/(?:channel/|user/|c/|@)?(?P<name>[\w.-]+)(?:/featured|/videos|/about)?",
        "tiktok": r"/@(?P<name>[\w.]+)",
        "pinterest": r"/(?P<name>\w+)(?:/_\w+)?",
        "yelp": r"/biz/(?P<name>[^/]+)",
        "threads": r"/@(?P<name>[\w.]+)",
        "nextdoor": r"/pages?/(?P<name>[^/]+)",
    }.items()
}
_ALIASES = {"x": "twitter", "fb": "facebook"}
_NETWORK = re.compile(
    rf"(?:https?:)?(?://)?(?:(?:www|m|web|mobile|business|[a-z]{{2}}(?:-[a-z]{{2}})?)\.)?"
    rf"({'|'.join([*_PATHS, *_ALIASES])})\.(?:com|net|ca|co\.uk|com\.au)/",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r".*\.php|share\w{0,7}|intent|dialog|plugins|login|signup|home|search|hashtag|explore|watch"
    r"|embed|playlist|results|feed|shorts|reels?|stories|events|pages|groups|people|pin|p|i|tr"
    r"|about|help|legal|privacy|policy|policies|terms|tos|settings|business|ads|accounts|channel"
    r"|user(name)?|profile|your[\w-]{0,2}(page|name|username|handle|profile|company|business)\w*"
    r"|facebook|instagram|twitter|youtube|linkedin|pinterest|tiktok|yelp|google|example"
    r"|wix(com|-com|studio|espanol)?|squarespace|shopify|godaddy|weebly|duda|webflow(app)?|square"
    r"|wordpress(dotcom|com)?|elementor|elemntor|envato|joomla|jimdo|[\w.-]*themes?|theme\w+",
    re.IGNORECASE,
)


def own_profiles(page: Document) -> tuple[str, ...]:
    """Each profile once, with the URL that the page first gives for it."""
    found: dict[tuple[str, str], str] = {}
    for href in islice(_candidates(page), _MOST_LINKS):
        url = canonical_url(f"https:{href}" if href.startswith("//") else href)
        if url and (profile := _profile(url)):
            key, plain = profile
            found.setdefault(key, plain)
    return tuple(found.values())[:MAX_PROFILES]


def _candidates(page: Document) -> Iterator[str]:
    for link in page.links:
        if _NETWORK.match(link.href):
            lead_in = f"{link.lead_in} {link.text}".strip()
            if "yelp." in link.href or not surroundings.is_an_outsiders(page, link.node, lead_in):
                yield link.href
    yield from (href.strip() for href in page.described.profiles)


def _profile(url: str) -> tuple[tuple[str, str], str] | None:
    """The profile's network and name as a key, and its URL without a needless query."""
    if not (host := _NETWORK.match(url)):
        return None
    network = _ALIASES.get(host[1].lower(), host[1].lower())
    parts = split(url)
    path = parts.path
    if parts.fragment.startswith("!/"):  # the old way to write a path
        path = parts.fragment[1:].partition("?")[0]
    else:
        if path == "/profile.php" and (number := re.search(r"\bid=\d+", parts.query)):
            path = f"{path}?{number[0]}"
        url = f"{parts.scheme}://{parts.netloc}{re.sub(r'_(shop|created|saved)/?$', '', path)}"
    match = _PATHS[network].fullmatch(path.rstrip("/"))
    if not match or _NOT_A_NAME.fullmatch(match["name"]):
        return None
    return (network, unquote(match["name"]).lower()), url
