"""Make scrape_yp/leads/brands.tsv.gz: python -m scripts.build_brands FOLDER

FOLDER is the npm package name-suggestion-index, unpacked. Its licence goes beside the table.
"""

import gzip
import json
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scrape_yp.leads import chains
from scrape_yp.leads.websites import own_domain

_EVERYWHERE = {"us", "conus", "001", "003", "019", "021"}  # or the world, or parts that hold the US
_NOT_BUSINESSES = re.compile(
    r"/(advertising|highway|landuse|man_made|club)/|/(atm|vending_machine|bicycle_rental|library"
    r"|charging_station|payment_terminal|parcel_locker|recycling|government|university|school)$"
)
_COMMON_NAMES = Path(__file__).with_name("common_names.txt")
_NAMES = ("name", "brand", "official_name", "short_name")
# The index is of places on a map, and so has few of the trades that come to the customer.
_TRADES = {
    "1-800-GOT-JUNK": "1800gotjunk.com", "Aire Serv": "aireserv.com",
    "ARS Rescue Rooter": "ars.com", "Benjamin Franklin Plumbing": "benjaminfranklinplumbing.com",
    "CertaPro Painters": "certapro.com", "Chem-Dry": "chemdry.com", "Culligan": "culligan.com",
    "Lowe's Home Improvement": "lowes.com",
    "Merry Maids": "merrymaids.com", "Mister Sparky": "mistersparky.com",
    "Molly Maid": "mollymaid.com", "Mr. Appliance": "mrappliance.com",
    "Mr. Electric": "mrelectric.com", "Mr. Handyman": "mrhandyman.com",
    "One Hour Heating & Air Conditioning": "onehourheatandair.com", "Orkin": "orkin.com",
    "Pop-A-Lock": "popalock.com", "PuroClean": "puroclean.com", "Roto-Rooter": "rotorooter.com",
    "Roto-Rooter Plumbing & Water Cleanup": "rotorooter.com", "Terminix": "terminix.com",
    "Roto-Rooter Plumbing & Drain Service": "rotorooter.com", "TruGreen": "trugreen.com",
    "ServiceMaster": "servicemaster.com", "Stanley Steemer": "stanleysteemer.com",
    "Two Men and a Truck": "twomenandatruck.com",
}  # fmt: skip


def table(package: Path) -> str:
    wikidata = json.loads((package / "dist/wikidata/wikidata.min.json").read_bytes())["wikidata"]
    states: dict[str, set[str]] = defaultdict(set, {chains.key_of(n): {""} for n in _TRADES})
    domains = set(_TRADES.values())
    for brand, where in _brands(package):
        tags = brand["tags"]
        keys = {chains.key_of(tags[tag]) for tag in _NAMES if tags.get(tag, "\xa0").isascii()}
        others = map(chains.key_of, brand.get("matchNames", []))  # some are generic words
        keys |= {other for other in others if other.startswith(tuple(keys - {""}))}
        for key in keys - {""}:
            states[key] |= where
        websites = wikidata.get(tags.get("brand:wikidata"), {}).get("officialWebsites", [])
        domains |= {
            domain
            for domain in map(own_domain, websites)
            if domain and domain.endswith((".com", ".net", ".org", ".us"))
        }
    common = set(_common_names())
    names = (
        f"name\t{key}\t{'' if '' in codes else ' '.join(sorted(codes))}"
        for key, codes in sorted(states.items())
        if key not in common
    )
    return "\n".join([*names, *(f"domain\t{domain}" for domain in sorted(domains))])


def _common_names() -> Iterator[str]:
    """Names so common that a business with one is a branch only if it has the brand's domain."""
    for line in _COMMON_NAMES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield from map(chains.key_of, line.split(","))


def _brands(package: Path) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """The brands in the US, each with its states. An empty string stands for all states."""
    for kind, group in json.loads((package / "dist/json/nsi.min.json").read_bytes())["nsi"].items():
        if kind.startswith("brands/") and not _NOT_BUSINESSES.search(kind):
            for brand in group["items"]:
                places = set(map(str, brand["locationSet"].get("include", [])))
                where = {place[3:5].upper() for place in places if re.match(r"us-\w\w\b", place)}
                if places & _EVERYWHERE and "us" not in brand["locationSet"].get("exclude", []):
                    where = {""}
                if where:
                    yield brand, where


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    chains.TABLE.write_bytes(gzip.compress(table(folder).encode(), mtime=0))
    shutil.copyfile(folder / "LICENSE.md", chains.TABLE.with_name("brands.LICENSE.md"))
