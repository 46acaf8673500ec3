"""Which of Overture's category names a trade stands for.

trades.tsv maps the directory's names and everyday words. `scripts/build_overture_names.py`
makes the table of Overture's own names.
"""

import gzip
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from scrape_yp.words import plain_words

TAXONOMY = Path(__file__).with_name("taxonomy.tsv.gz")
_TRADES = Path(__file__).with_name("trades.tsv")
_PLURAL = re.compile(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<!s)s$")


def names_for(trade: str) -> frozenset[str]:
    """The names to look for in a place's `taxonomy.hierarchy`, in every known spelling.

    Letter case, punctuation and plurals do not matter. An unknown trade has no names.
    """
    return _index().get(_key(trade), frozenset())


def own_names() -> list[str]:
    """Overture's current names, sorted."""
    return sorted(_spellings())


def accepted_names() -> list[str]:
    """Every name that `names_for` knows: Overture's current ones, then ours, then older ones."""
    older = [name for names in _spellings().values() for name in names[1:]]
    return list(dict.fromkeys([*own_names(), *_mapping(), *older]))


def directory_synonyms() -> dict[str, str]:
    """Maps everyday words that the directory does not use to the words that it uses instead."""
    return {row[0]: row[2] for row in _rows(_TRADES.read_bytes()) if len(row) > 2}


def in_words(name: str) -> str:
    """A category for people to read: attorney_or_law_firm becomes "Attorney or Law Firm"."""
    return name.replace("_", " ").title().replace(" Or ", " or ").replace(" And ", " and ")


def _key(trade: str) -> str:
    words = (re.sub("ies$", "y", word) for word in plain_words(trade) if word != "and")
    return "".join(_PLURAL.sub("", word) for word in words)


@cache
def _index() -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = defaultdict(frozenset)
    for spellings in _spellings().values():
        for spelling in spellings:
            index[_key(spelling)] |= set(spellings)
    # A name in trades.tsv may have become an older spelling since it was written.
    known = {name: spellings for spellings in _spellings().values() for name in spellings}
    for trade, names in _mapping().items():
        index[_key(trade)] |= {spelling for name in names for spelling in known.get(name, [name])}
    return index


@cache
def _spellings() -> dict[str, list[str]]:
    """For each current name, that name and then its other spellings."""
    return {row[0]: row for row in _rows(gzip.decompress(TAXONOMY.read_bytes()))}


def _mapping() -> dict[str, list[str]]:
    rows = _rows(_TRADES.read_bytes())
    return {trade.strip(): row[1].split() for row in rows for trade in row[0].split(";")}


def _rows(table: bytes) -> list[list[str]]:
    lines = table.decode().splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
