"""The states and territories that the site covers."""

from scrape_yp.leads.state_names import NAMES as NAMES
from scrape_yp.words import slug

EVERY_STATE = tuple(code for code in NAMES if code not in ("PR", "GU", "VI"))  # with DC

_SHORT_FORMS = {
    "ala": "AL", "ariz": "AZ", "ark": "AR", "cal": "CA", "calif": "CA", "colo": "CO", "conn": "CT",
    "del": "DE", "fla": "FL", "ill": "IL", "ind": "IN", "kan": "KS", "kans": "KS", "mass": "MA",
    "mich": "MI", "minn": "MN", "miss": "MS", "mont": "MT", "neb": "NE", "nebr": "NE", "nev": "NV",
    "n-mex": "NM", "n-dak": "ND", "okla": "OK", "ore": "OR", "oreg": "OR", "penn": "PA",
    "penna": "PA", "s-dak": "SD", "tenn": "TN", "tex": "TX", "wash": "WA", "w-va": "WV",
    "wva": "WV", "wis": "WI", "wisc": "WI", "wyo": "WY",
}  # fmt: skip
_CODES = {slug(name): code for code, name in NAMES.items()} | {code.lower(): code for code in NAMES}
_CODES |= _SHORT_FORMS | {"us-virgin-islands": "VI", "united-states-virgin-islands": "VI"}
# The census's numbers for them, from 1. A dash is a number that is not in use.
_IN_CENSUS_ORDER = (
    "AL AK - AZ AR CA - CO CT DE DC FL GA - HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV "
    "NH NJ NM NY NC ND OH OK OR PA - RI SC SD TN TX UT VT VA - WA WV WI WY"
)
_NUMBERS = dict(enumerate(_IN_CENSUS_ORDER.split(), 1)) | {66: "GU", 72: "PR", 78: "VI"}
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
        return code if (code := _NUMBERS.get(int(text))) in NAMES else None
    return code_of(text)


def uncovered(text: str) -> str | None:
    """The code of a territory that the census's tables have, and the site has not."""
    key = slug(text.replace(".", ""))
    return next((code for code, names in _UNCOVERED.items() if key in (code.lower(), *names)), None)
