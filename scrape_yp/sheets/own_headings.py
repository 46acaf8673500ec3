"""The headings that people give the columns of a list of businesses."""

import re
from enum import Enum, auto

from scrape_yp.words import plain_words


class Role(Enum):
    WEBSITE = auto()
    LINK = auto()  # such as "URL": the website, if no column is called that
    NOT_THE_WEBSITE = auto()  # though it may hold web addresses
    COMPANY = auto()
    NAME = auto()  # the company's, if no column is called that
    PHONE = auto()
    STREET = auto()
    PLACE = auto()


# Each is matched against the heading's words, with spaces between them. The first match counts.
_PATTERNS = {
    Role.NOT_THE_WEBSITE: r".*\b(e ?mails?|mail|face ?book|fb|linked ?in|instagram|twitter|tik ?tok"
    r"|you ?tube|social|maps?|google|gmb|yelp|yp|yellow ?pages|bbb|sources?|forms?|logo|images?"
    r"|photos?|status|kind|builder|notes?)\b.*",
    Role.WEBSITE: r"(?!no ).*\b(web ?sites?|home ?pages?|web ?pages?|webseite|web|www)\b.*",
    Role.LINK: r".*\b(urls?|domains?|links?)\b.*|((company|business) )?sites?|internet",
    Role.COMPANY: r"(company|business|organi[sz]ation|account|firma?|practice|store)( ?name)?",
    Role.NAME: r"name|title",
    Role.PHONE: r"((business|company|main|office|work|primary) )?(tel|(tele)?phone|telefon)"
    r"( ?(number|no|1))?",
    Role.STREET: r"((business|company|billing|mailing|full) )?(street( ?address)?|address)"
    r"( ?(line )?1)?",
    Role.PLACE: r"city|town|state|county|country|(zip|postal|post)( ?code)?",
}
_ROLES = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
_LONGEST = 60  # characters
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CONTACT = re.compile(r"@|\w\.[a-z]{2}|//", re.IGNORECASE)


def role_of(heading: str) -> Role | None:
    """What a heading stands for. Anything in brackets is a remark, and is ignored."""
    bare = re.split(r"[(\uff08]", heading.strip())[0]
    if len(bare) > _LONGEST or _CONTACT.search(bare):
        return None
    words = " ".join(plain_words(_CAMEL_HUMP.sub(" ", bare)))
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(words)), None)


def count_known(cells: list[str]) -> int:
    """How many different roles a row names."""
    return len(set(map(role_of, cells)) - {None})


def spelling(heading: str) -> str:
    """The heading with letter case and spacing evened out, for comparing it with another."""
    return " ".join(heading.casefold().split())
