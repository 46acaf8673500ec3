"""The measurements of docs/measurements.md. `make bench` runs all; PARTS="peers budget" runs some.

SAVED_PAGES may name a folder of real pages to serve in place of the practice directory's.
The part `saved-websites` needs SAVED_WEBSITES to name a folder of real websites.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from scripts.benchmark import (
    areas,
    beside_peers,
    budget,
    checkpoints,
    commands,
    crowd,
    dashboard,
    deliveries,
    first_list,
    leads,
    overture,
    soak,
    waiting,
    websites,
)

# Each takes a scratch folder, which they share, and yields its results a line at a time.
PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    "first-list": first_list.measure,
    "leads": leads.measure,
    "peers": beside_peers.speed,
    "faults": beside_peers.under_faults,
    "budget": budget.measure,
    "areas": areas.measure,
    "overture": overture.measure,
    "websites": websites.measure,
    "saved-websites": websites.measure_saved,
    "checkpoints": checkpoints.measure,
    "commands": commands.measure,
    "lists": commands.measure_lists,
    "deliveries": deliveries.measure,
    "dashboard": dashboard.measure,
    "waiting": waiting.measure,
    "crowd": crowd.measure,
    "soak": soak.measure,
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"There is no part called {unknown[0]}. Choose among: {' '.join(PARTS)}")
    with tempfile.TemporaryDirectory(prefix="scrape-yp-bench-") as scratch:
        for name in names or PARTS:
            print(name, flush=True)
            for line in PARTS[name](Path(scratch)):
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
