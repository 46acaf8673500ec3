"""Rectangles on the map, by which the files and row groups that hold a town are chosen."""

import math
from functools import cache
from typing import NamedTuple

from scrape_yp.places import zips

_MARGIN = 10 / 69  # degrees: ten miles around the middle of each of a town's ZIPs


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def meets(self, other: "Box") -> bool:
        return (
            self.west <= other.east
            and other.west <= self.east
            and self.south <= other.north
            and other.south <= self.north
        )

    def distance_from(self, other: "Box") -> float:
        """The distance between the centres of the two boxes, in degrees."""
        east = self.west + self.east - other.west - other.east
        return math.hypot(east, self.south + self.north - other.south - other.north) / 2


EVERYWHERE = Box(-180, -90, 180, 90)


@cache
def around(place: str) -> Box | None:
    """The box around a town such as "Waco, TX", or None if we do not know where the town is.

    The box only chooses row groups, and never rows. A ZIP that reaches past the margin is rural,
    and a rural row group covers so much ground that it still meets the box.
    """
    town, _, state = place.rpartition(", ")
    if not (entries := [each for each in zips.gazetteer(state).zips_of(town) if each.latitude]):
        return None
    norths, easts = [each.latitude for each in entries], [each.longitude for each in entries]
    across = _MARGIN / math.cos(math.radians(norths[0]))
    return Box(
        min(easts) - across, min(norths) - _MARGIN, max(easts) + across, max(norths) + _MARGIN
    )
