"""The states and territories that the site covers, as people and the census write them."""

from scrape_yp.words import slug

# For each two-letter code: its number in the census, its name, and slugs of other spellings.
STATES: dict[str, tuple[int, str, *tuple[str, ...]]] = {
    "AL": (1, "Alabama", "ala"), "AK": (2, "Alaska"), "AZ": (4, "Arizona", "ariz"),
    "AR": (5, "Arkansas", "ark"), "CA": (6, "California", "cal", "calif"),
    "CO": (8, "Colorado", "colo"), "CT": (9, "Connecticut", "conn"), "DE": (10, "Delaware", "del"),
    "DC": (11, "District of Columbia"), "FL": (12, "Florida", "fla"), "GA": (13, "Georgia"),
    "HI": (15, "Hawaii"), "ID": (16, "Idaho"), "IL": (17, "Illinois", "ill"),
    "IN": (18, "Indiana", "ind"), "IA": (19, "Iowa"), "KS": (20, "Kansas", "kan", "kans"),
    "KY": (21, "Kentucky"), "LA": (22, "Louisiana"), "ME": (23, "Maine"), "MD": (24, "Maryland"),
    "MA": (25, "Massachusetts", "mass"), "MI": (26, "Michigan", "mich"),
    "MN": (27, "Minnesota", "minn"), "MS": (28, "Mississippi", "miss"), "MO": (29, "Missouri"),
    "MT": (30, "Montana", "mont"), "NE": (31, "Nebraska", "neb", "nebr"),
    "NV": (32, "Nevada", "nev"), "NH": (33, "New Hampshire"), "NJ": (34, "New Jersey"),
    "NM": (35, "New Mexico", "n-mex"), "NY": (36, "New York"), "NC": (37, "North Carolina"),
    "ND": (38, "North Dakota", "n-dak"), "OH": (39, "Ohio"), "OK": (40, "Oklahoma", "okla"),
    "OR": (41, "Oregon", "ore", "oreg"), "PA": (42, "Pennsylvania", "penn", "penna"),
    "RI": (44, "Rhode Island"), "SC": (45, "South Carolina"), "SD": (46, "South Dakota", "s-dak"),
    "TN": (47, "Tennessee", "tenn"), "TX": (48, "Texas", "tex"), "UT": (49, "Utah"),
    "VT": (50, "Vermont"), "VA": (51, "Virginia"), "WA": (53, "Washington", "wash"),
    "WV": (54, "West Virginia", "w-va", "wva"), "WI": (55, "Wisconsin", "wis", "wisc"),
    "WY": (56, "Wyoming", "wyo"), "PR": (72, "Puerto Rico"), "GU": (66, "Guam"),
    "VI": (78, "Virgin Islands", "us-virgin-islands", "united-states-virgin-islands"),
}  # fmt: skip
NAMES = {code: name for code, (_, name, *_) in STATES.items()}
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
    """Like `code_of`, but it also accepts the census's number for a state: 48 for Texas."""
    if len(text) <= 2 and text.isdecimal():
        return _BY_NUMBER.get(int(text))
    return code_of(text)


def uncovered(text: str) -> str | None:
    """The code of a territory that is in the census's tables, but that the site does not cover."""
    key = slug(text.replace(".", ""))
    return next((code for code, names in _UNCOVERED.items() if key in (code.lower(), *names)), None)
