"""Names, spelt so that they can be compared.

Names are compared by their words, and never by a score: ABC Plumbing is one letter from ABD
Plumbing, and Joe's Plumbing LLC is five from Joes Plumbing.
"""

from scrape_yp.leads import streets
from scrape_yp.words import plain_words

_FORMS_OF_BUSINESS = frozenset(
    {
        "the", "and", "inc", "incorporated", "llc", "llp", "lp", "ltd", "limited", "co", "company",
        "corp", "corporation", "pllc", "pc", "pa",
    }
)  # fmt: skip
_SHORT = streets.ABBREVIATIONS | {
    "brothers": "bros", "mister": "mr", "services": "svc", "service": "svc", "svcs": "svc",
    "associates": "assoc",
}  # fmt: skip


def words_of(name: str) -> list[str]:
    """The words of a name that all its spellings share: abbreviated, and without "Inc" or "the"."""
    words = plain_words(name.replace(".", ""))
    return [_SHORT.get(word, word) for word in words if word not in _FORMS_OF_BUSINESS]


def starts_the_domain(name: str, domain: str) -> bool:
    """Whether the domain is named after the business, as joes-plumbing-tx.com is."""
    words = [word for word in plain_words(name.replace(".", "")) if word not in _FORMS_OF_BUSINESS]
    label = domain.partition(".")[0].replace("-", "")
    if len(words) < 2:
        return [label] == words
    starts = "".join(words[:2]), "and".join(words[:2])
    return label.startswith(starts) or label.removeprefix("the").startswith(starts)
