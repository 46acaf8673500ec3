"""States as people and the census's tables write them."""

from scrape_yp.leads.states import NAMES as NAMES
from scrape_yp.leads.states import STATES
from scrape_yp.words import slug

EVERY_STATE = tuple(code for code in NAMES if code not in ("PR", "GU", "VI"))  # with DC

_CODES = {slug(name): code for code, (_, *names) in STATES.items() for name in (code, *names)}
_BY_NUMBER = {number: code for code, (number, *_) in STATES.items()}
_UNCOVERED = {
    "AS": ("american-samoa", "60"),
    "MP": ("northern-mariana-islands", "69"),
    "UM": ("us-minor-outlying-islands", "74"),
}


def code_of(text: str) -> str | None:
    """TX, from `tx`, `Texas`, `Tex.` or `T.X.`."""
    return _CODES.get(slug(text.replace(".", "")))


def code_in_table(text: str) -> str | None:
    """As `code_of`, and from 48 too, which is how the census's tables number Texas."""
    if len(text) <= 2 and text.isdecimal():
        return _BY_NUMBER.get(int(text))
    return code_of(text)


def uncovered(text: str) -> str | None:
    """The code of a territory that the census's tables have, and the site has not."""
    key = slug(text.replace(".", ""))
    return next((code for code, names in _UNCOVERED.items() if key in (code.lower(), *names)), None)
