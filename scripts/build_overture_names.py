"""Make scrape_yp/sources/overture/taxonomy.tsv.gz:

    python -m scripts.build_overture_names TAXONOMY [PARQUET...]

TAXONOMY is a table of Overture's categories, separated by tabs, with the columns `hierarchy`
("a > b > c") and `older_name`. Each PARQUET is a file of places, and adds the names that real
rows use but the table lacks.
"""

import csv
import gzip
import sys
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq

from scrape_yp.sources.overture import trades

_CREDIT = (
    "# Category names and their other spellings, from Overture Maps Foundation: derived from"
    " github.com/OvertureMaps/docs (MIT) and from Overture Places (CDLA-Permissive-2.0)."
)
# Older names that suggest another kind of business: diagnostic_service is given for doctors_office,
# and pool_and_billiards for a shop, though it reads as pool_billiards, which is a place to play.
_NOT_RENAMES = {"diagnostic_service", "pool_and_billiards"}


def table(taxonomy: Path, samples: list[Path]) -> str:
    """A line for each current name: the name, and then any other spelling of it."""
    with taxonomy.open(encoding="utf-8", newline="") as file:
        older = {
            row["hierarchy"].split(" > ")[-1]: row["older_name"].replace(" ", "_")
            for row in csv.DictReader(file, delimiter="\t")
        }
    uses = Counter(older.values())
    # An older name that is shared, or that now names a category, would bring in other trades.
    renames = {
        name: old
        for name, old in older.items()
        if old and uses[old] == 1 and old not in older and old not in _NOT_RENAMES
    }
    other = renames | {old: name for name, old in renames.items()}
    names = sorted(set(older).union(*map(_names_in, samples)))
    lines = (f"{name}\t{other[name]}" if name in other else name for name in names)
    return "\n".join([_CREDIT, *lines])


def _names_in(sample: Path) -> set[str]:
    places = pq.read_table(sample, columns=["taxonomy"])["taxonomy"].to_pylist()
    return {name for place in places if place for name in place["hierarchy"] or [] if name}


if __name__ == "__main__":
    source, *extracts = map(Path, sys.argv[1:])
    trades.TAXONOMY.write_bytes(gzip.compress(table(source, extracts).encode(), mtime=0))
