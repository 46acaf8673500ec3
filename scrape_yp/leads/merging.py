"""What a stored business becomes when it is seen again."""

from msgspec.structs import astuple, replace

from scrape_yp.leads.company import Company

_ADDRESS = ("street", "city", "state", "zip", "latitude", "longitude")


def merge(stored: Company, seen: Company, *, card_after_details: bool) -> Company:
    """A new value replaces the old, and a blank does not.

    But values that belong together change together, or a row would mix the old with the new.
    """
    if seen == stored:
        return stored
    pairs = zip(astuple(stored), astuple(seen), strict=True)
    merged = Company(*[old if new is None or new == () else new for old, new in pairs])
    if _has_moved(stored, seen):
        merged = replace(merged, **{name: getattr(seen, name) for name in _ADDRESS})
    if seen.website:
        merged = replace(merged, domain=seen.domain)  # a website on a shared host has none
    if seen.phone and seen.phone != stored.phone:
        merged = replace(merged, phone_extension=seen.phone_extension)
    if card_after_details:  # a card shows only some of what the business's own page does
        merged = replace(
            merged,
            categories=stored.categories or seen.categories,
            description=stored.description or seen.description,
        )
    return merged


def _has_moved(old: Company, new: Company) -> bool:
    """Some part that both addresses have differs. A suite or a ZIP+4 at the end is no move."""

    def differ(one: str | None, other: str | None, *, may_run_on: bool = False) -> bool:
        if not (one and other):
            return False
        length = min(len(one), len(other)) if may_run_on else None
        return one[:length].lower() != other[:length].lower()

    return (
        differ(old.city, new.city)
        or differ(old.state, new.state)
        or differ(old.zip, new.zip, may_run_on=True)
        or differ(old.street, new.street, may_run_on=True)
    )
