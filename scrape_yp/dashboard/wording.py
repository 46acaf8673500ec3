"""The program's messages name flags. On the page they name its fields."""

import re

_FIELDS = {
    "-c": "What", "-l": "Towns", "--near": "Near", "--miles": "Miles", "--county": "Counties",
    "--state": "A state", "--all-towns": "Small towns too", "--targets": "A file",
    "--limit": "At most", "--not-gone": "Still listed", "--min-years": "Years in business",
    "--min-rating": "Stars", "--min-reviews": "Reviews", "--exclude": "Leave out",
    "--unique-by": "One row for each", "--refresh": "Read again",
}  # fmt: skip
_PHRASES = {
    "--emails costs": "A thorough look for e-mail addresses costs",
    "--details costs": "Reading each business's own page costs",
    "; `add --dry-run` lists every search": "",
    "; `progress --all` lists them all": "",
    "`progress` names the searches": "See Searches",
    " targets": " searches",
    " target": " search",
}
_EXAMPLE = re.compile(r", (as in|such as): -.*")
_FLAG = re.compile(r"(?<![\w-])(--[a-z][a-z-]*|-[cl]\b)")


def for_the_page(text: str) -> str:
    for phrase, plain in _PHRASES.items():
        text = re.sub(rf"{re.escape(phrase)}(?!\w)", plain, text)
    return _FLAG.sub(lambda flag: f"\u201c{_name(flag[0])}\u201d", _EXAMPLE.sub(".", text))


def how_to_look(flag: str) -> str:
    return "start the job again, and ask for e-mail addresses"


def _name(flag: str) -> str:
    return _FIELDS.get(flag) or flag.strip("-").replace("-", " ").capitalize()
