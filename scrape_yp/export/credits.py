"""The credits and licences that must go with any of Overture's places that are passed on."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from scrape_yp.leads.company import OVERTURE
from scrape_yp.leads.lead import Lead

_USUAL = "CDLA-Permissive-2.0"
_TEXTS = {
    _USUAL: "https://cdla.dev/permissive-2-0/",
    "Apache-2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
}
_FOURSQUARE = (
    "Copyright Foursquare Labs, Inc. All rights reserved. Available under Apache-2.0. Its NOTICE "
    "is at https://opensource.foursquare.com/places-notice-txt/ and is part of these credits."
)


class Credits:
    """Collects the licences of the leads that pass through `noting`, and gives their credits."""

    def __init__(self) -> None:
        self._licences: set[str] = set()

    def noting(self, leads: Iterable[Lead]) -> Iterator[Lead]:
        for lead in leads:
            if OVERTURE in lead.sources:
                self._licences.update(lead.company.licences or [f"{_USUAL} (Overture)"])
            yield lead

    def facts(self) -> dict[str, str]:
        """The credits, by their labels. There are none unless some lead came from Overture."""
        if not self._licences:
            return {}
        datasets: dict[str, list[str]] = {}
        for licence, _, dataset in (each.partition(" (") for each in sorted(self._licences)):
            datasets.setdefault(licence, []).append(dataset.removesuffix(")"))
        facts = {
            "Overture": "This list has places from the Overture Maps Foundation, overturemaps.org. "
            "They have been selected, cleaned and merged. Whoever passes the list on must pass "
            "these credits on too. See https://docs.overturemaps.org/attribution/",
            **{licence: _terms(licence, names) for licence, names in datasets.items()},
        }
        has_foursquare = any("foursquare" in each.lower() for each in self._licences)
        return facts | ({"Foursquare": _FOURSQUARE} if has_foursquare else {})

    def text(self) -> str:
        return "\n".join(f"{label}: {fact}\n" for label, fact in self.facts().items())


def file_beside(path: Path) -> Path:
    return path.with_suffix(".credits.txt")


def _terms(licence: str, datasets: Collection[str]) -> str:
    text = _TEXTS.get(licence) or f"https://spdx.org/licenses/{licence}.html"
    return f"The licence of the data from {', '.join(datasets)}. Its text is at {text}"
