"""Finding each source's names for a trade."""

import difflib
import math
from collections.abc import Mapping

from scrape_yp.sources import yellowpages
from scrape_yp.sources.overture import trades
from scrape_yp.words import slug, stem

_SMALL_WORDS = frozenset({"and", "of", "the", "near", "me"})
_LEAST_LIKENESS = 0.8


def matching(words: str, seen: Mapping[str, int]) -> list[tuple[str, int]]:
    """The directory's names that match `words`, best first, each with its count in `seen`."""
    counts = dict.fromkeys(yellowpages.starter_categories(), 0) | dict(seen)
    synonyms = synonyms_in(words)
    wanted = _stems(" ".join(synonyms.get(word, word) for word in slug(words).split("-")))
    scores = {name: _score(wanted, _stems(name)) for name in counts}
    ranked = sorted(
        counts, key=lambda name: (-round(scores[name]), -counts[name], -scores[name], name)
    )
    return [(name, counts[name]) for name in ranked if scores[name] or not wanted]


def synonyms_in(words: str) -> dict[str, str]:
    """Maps each of the words that the directory does not use to the words that it uses instead."""
    known = trades.directory_synonyms()
    return {w: known[one] for w in slug(words).split("-") if (one := w.removesuffix("s")) in known}


def overture_matching(words: str) -> list[str]:
    """Names that Overture accepts, best first, with only one name for each trade."""
    wanted, meant = _stems(words), trades.names_for(words)
    if not wanted:
        return trades.own_names()
    shown: dict[frozenset[str], str] = {}
    scores: dict[str, float] = {}
    for name in trades.accepted_names():
        trade = trades.names_for(name)
        first = shown.setdefault(trade, name)  # Overture's own name, if the trade has one
        score = math.inf if trade == meant else _score(wanted, _stems(name))
        scores[first] = max(score, scores.get(first, 0))
    return sorted(filter(scores.get, scores), key=lambda name: (-scores[name], name))


def _stems(text: str) -> list[str]:
    words = (word for word in slug(text).split("-") if word and word not in _SMALL_WORDS)
    return [stem(word) for word in words]


def _score(wanted: list[str], stems: list[str]) -> float:
    """About one point for each wanted word that the name has. A shorter name wins a tie."""
    found = sum(max((_likeness(word, stem) for stem in stems), default=0) for word in wanted)
    return found and found - min(len(stems), 9) / 100


def _likeness(word: str, stem: str) -> float:
    if word == stem or (len(word) > 3 and word in stem):
        return 1 if word == stem else 0.9
    if word[0] != stem[0]:
        return 0
    likeness = difflib.SequenceMatcher(None, word, stem).ratio()
    return likeness * 0.9 if likeness >= _LEAST_LIKENESS else 0
