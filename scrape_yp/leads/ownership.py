"""The two rules by which a visit to a website changes a business's contacts.

**Whose they are.** The first reading of the listed page is trusted, since the directory vouches for
it. After that, and wherever the link has led to another site, contacts are taken only if a page of
the visit shows the listing's name, phone or street.

**When they go.** Only a visit that agrees in that way removes a value, and only if it has read the
business's real page where the value used to be. A website's bad day removes nothing.
"""

from collections.abc import Sequence
from urllib.parse import urlsplit

from msgspec.structs import replace

from scrape_yp.leads.company import Finding, PageText, WebsiteStatus, unique
from scrape_yp.leads.page_agreement import Identity
from scrape_yp.leads.websites import link_key, own_domain, site_of

_LACKS = "does not show this business's name, phone or street address, so nothing was taken from it"
_FIRST_PAGES = ("/home/", "/home.html/", "/main/", "/welcome/")


def judged(listing: Identity, earlier: Finding | None, found: Finding) -> Finding:
    """What the business has from its website after a visit, given what it had before."""
    pages = [page for page in found.pages if page.url]
    if not pages:
        return _stored(_added(earlier, found), earlier)
    is_guest = listing.is_a_guest_at(found.link)
    has_left = _has_left(found, pages[0].url, is_guest=is_guest)
    agreeing = _agreeing(listing, found.link, pages, among_others=has_left and is_guest)
    if agreeing:
        if is_guest and not has_left:
            found = _without_the_hosts(found, agreeing)
        kept = earlier and _unread_part(earlier, found, agreeing)
        return replace(_stored(_added(kept, found), None), needs_agreement=True)

    if has_left and earlier and earlier.is_doubted and _has_read_again(earlier, found):
        earlier = None if listing.can_be_compared else earlier
    has_history = found.needs_agreement and listing.can_be_compared  # see `for_no_listing`
    is_first = not (has_history or (earlier and earlier.needs_agreement))
    if is_first and not (has_left and listing.can_be_compared):
        return _stored(found, None)
    return _stored(_added(earlier, _declined(earlier, found, has_left=has_left)), earlier)


def for_later_listings(found: Finding, taken: Finding) -> Finding:
    """What to keep for a business that is found later with the same link.

    If the link led to another page, the later business must be compared with that page too.
    Otherwise it gets what the first business has `taken`.
    """
    pages = [replace(page, text="") for page in found.pages if page.url]
    is_elsewhere = pages and link_key(pages[0].url) != link_key(found.link)
    return replace(found, pages=tuple(pages)) if is_elsewhere else replace(taken, pages=())


def for_no_listing(found: Finding, earlier: Finding | None) -> Finding:
    """What to keep of a visit made for a user's own list, whose rows are compared with it later.

    Once the link has shown other e-mail addresses, or was parked, it may have changed hands.
    """
    had_others = earlier and earlier.addresses and set(earlier.emails) != set(found.emails)
    is_doubted = earlier and (earlier.needs_agreement or earlier.status == WebsiteStatus.PARKED)
    if had_others or is_doubted:
        return replace(found, needs_agreement=True)
    return replace(found, pages=tuple(replace(page, text="") for page in found.pages if page.url))


def _has_left(found: Finding, landed: str, *, is_guest: bool) -> bool:
    """Whether the link led to another site or, on a site that others share, out of its own part."""
    link = found.link
    if site_of(landed) != site_of(link):
        return is_guest or not own_domain(link) or own_domain(landed) != own_domain(link)
    listed, now = (_folder(url) for url in (link, landed))
    went_up = link_key(landed) != link_key(link) and listed.startswith(now)
    return is_guest and (went_up or not now.startswith(_parent(listed)))


def _agreeing(
    listing: Identity, link: str, pages: Sequence[PageText], *, among_others: bool
) -> list[PageText]:
    first = pages[0]
    if own_domain(first.url) != own_domain(link) and listing.names_the_domain(first.url):
        return [first, *filter(listing.is_on, pages[1:])]
    return list(filter(listing.is_subject_of if among_others else listing.is_on, pages))


def _without_the_hosts(found: Finding, agreeing: Sequence[PageText]) -> Finding:
    """`found` without the contacts of the site that hosts the business's page.

    A member's page on an association's site, for example, links to the association's Contact page.
    """
    own_part, agreed = _folder(found.pages[0].url), {page.url for page in agreeing}
    if own_part.count("/") > 3 or own_part.endswith(_FIRST_PAGES):  # as in /view/alder/home
        own_part = _parent(own_part)
    theirs = [
        page
        for page in found.pages
        if page.title and page.url not in agreed and not _folder(page.url).startswith(own_part)
    ]
    urls, ours = {page.url for page in theirs}, [p for p in found.pages if p not in theirs]
    return replace(
        found,
        addresses=tuple(each for each in found.addresses if each.source not in urls),
        phones=tuple(p for p in found.phones if not theirs or any(p in o.phones for o in ours)),
        contact_form=None if found.contact_form in urls else found.contact_form,
        person=None if theirs else found.person,
    )


def _unread_part(earlier: Finding, found: Finding, agreeing: Sequence[PageText]) -> Finding | None:
    """The part of `earlier` that the visit has not shown to be gone."""
    if not found.is_whole:
        return earlier
    real = [p for p in found.pages if p.is_real and (p.has_contacts or p in agreeing)]
    if len(real) == len(found.pages):
        return None
    read = {link_key(page.url) for page in real}
    unread = (each for each in earlier.addresses if link_key(each.source) not in read)
    return replace(earlier, addresses=tuple(unread))


def _has_read_again(earlier: Finding, found: Finding) -> bool:
    """Whether the visit has read all that it wanted of the site that the contacts came from."""
    sites = {site_of(page.url) for page in found.pages}
    is_whole = found.is_whole and all(page.is_real for page in found.pages if page.url)
    return is_whole and all(site_of(each.source) in sites for each in earlier.addresses)


def _declined(earlier: Finding | None, found: Finding, *, has_left: bool) -> Finding:
    """The visit's finding without its contacts, and with a note on why they were not taken."""
    status, note = found.status, found.note
    if has_left and found.why_missing:
        status, note = WebsiteStatus.DEAD, found.why_missing
    elif has_left:
        note = f"it leads to {link_key(found.pages[0].url)}, which {_LACKS}"
    elif found.needs_agreement or (
        earlier and set(found.emails) != set(earlier.emails) and found.is_whole
    ):
        note = f"the site {_LACKS}"
    return Finding(status, note, link=found.link)


def _added(earlier: Finding | None, found: Finding) -> Finding:
    """`found` plus the `earlier` contacts.

    Known e-mail addresses keep their order, since a visit that missed a page cannot rank them.
    """
    if earlier is None:
        return found
    new = (each for each in found.addresses if each.email not in earlier.emails)
    return replace(
        found,
        addresses=(*new, *earlier.addresses),
        phones=unique((*found.phones, *earlier.phones)),
        social_links=unique((*found.social_links, *earlier.social_links)),
        contact_form=found.contact_form or earlier.contact_form,
        builder=found.builder or earlier.builder,
        person=found.person or earlier.person,
    )


def _stored(found: Finding, earlier: Finding | None) -> Finding:
    """`found` as it is stored, without its pages.

    Once a site has given contacts or been parked, it may change hands, so later visits must agree.
    """
    has_history = found.addresses or found.phones or found.status == WebsiteStatus.PARKED
    return replace(
        found,
        pages=(),
        needs_agreement=bool(has_history or (earlier and earlier.needs_agreement)),
        is_doubted=earlier.is_doubted if earlier else found.is_doubted,
    )


def _folder(url: str) -> str:
    return urlsplit(f"//{link_key(url)}").path + "/"


def _parent(folder: str) -> str:
    return folder[: folder.rstrip("/").rfind("/") + 1]
