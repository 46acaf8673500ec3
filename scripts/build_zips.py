"""Make scrape_yp/places/zips.tsv.gz from the zipcodes package: python -m scripts.build_zips"""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import zipcodes

from scrape_yp.places import states, zips

_CREDIT = (
    "US ZIP codes, from the zipcodes package by Sean Pianka (MIT), which draws on the USPS and on "
    "GeoNames (https://www.geonames.org, CC BY 4.0). Changes: some columns kept, one spelling for "
    "each town and county, and missing counties and positions taken from the town's other ZIPs."
)
_USES = {"STANDARD": "streets", "PO BOX": "boxes"}
_COUNTIES = {  # that the package has under two names
    "Municipality of Anchorage": "Anchorage Municipality",
    "City and Borough of Juneau": "Juneau City and Borough",
    "James City": "James City County",
    "Prince of Wales-Outer Ketchikan Borough": "Prince of Wales-Hyder Census Area",
    **{n: f"{n} Municipio" for n in ("Bayamon", "Carolina", "Catano", "San Juan", "Toa Alta")},
}
_ISLANDS = {  # which the census counts as counties, by the first four digits of their ZIPs
    "0080": "St. Thomas Island",
    "0083": "St. John Island",
    **dict.fromkeys(("0082", "0084", "0085"), "St. Croix Island"),
    **dict.fromkeys(("9691", "9692", "9693"), "Guam"),
}


def table() -> str:
    by_state = defaultdict(list)
    for entry in sorted(zipcodes.list_all(), key=lambda entry: entry["zip_code"]):
        county = _COUNTIES.get(entry["county"], entry["county"])
        county = _ISLANDS.get(entry["zip_code"][:4], county)
        by_state[entry["state"]].append(entry | {"county": county})
    parts = (f"@{state}\n" + "\n".join(_lines(by_state[state])) for state in sorted(states.NAMES))
    return "\n".join([_CREDIT, *parts])


def _lines(entries: list[dict[str, Any]]) -> Iterable[str]:
    towns, counties = (_commonest(entry[key] for entry in entries) for key in ("city", "county"))
    placed = {e["city"]: e for e in reversed(entries) if e["county"] and float(e["lat"] or 0)}
    for entry in entries:
        stand_in = placed.get(entry["city"], entry)
        at = entry if float(entry["lat"] or 0) else stand_in
        county = entry["county"] or stand_in["county"]
        others = dict.fromkeys(entry["acceptable_cities"] + entry["unacceptable_cities"])
        yield "\t".join(
            [
                entry["zip_code"],
                _USES.get(entry["zip_code_type"], "other") if entry["active"] else "other",
                towns[zips.letters(entry["city"])],
                entry["state"],
                counties[zips.letters(county)],
                *(f"{float(at[key] or 0):.4f}" for key in ("lat", "long")),
                *others,
            ]
        )


def _commonest(names: Iterable[str]) -> dict[str, str]:
    return {zips.letters(name): name for name, _ in reversed(Counter(names).most_common())}


if __name__ == "__main__":
    zips.TABLE.write_bytes(gzip.compress(table().encode(), mtime=0))
