"""The program's messages name flags. On the page they name its fields."""

import re

_FIELDS = {
    "-c": "Kinds of business", "-l": "Towns", "--county": "Counties",
    "--state": "A state", "--all-towns": "Small towns too", "--targets": "A file",
    "--limit": "At most", "--min-years": "Years in business",
    "--min-rating": "Stars", "--min-reviews": "Reviews", "--exclude": "Leave out",
    "--unique-by": "One row for each", "--refresh": "Read again",
}  # fmt: skip
_PHRASES = {
    "--near and --miles go together": "Give both a town to be near and a number of miles",
    "or use --state": "or choose that under A state:",
    "so a category or a place alone has no use beside it. Drop it. To choose among the businesses, "
    "use export": "with a column for the kind of business. Rename that, or type no kind here",
    "In a file, give the columns headings": "Put each on a line of its own",
    "The ZIP table has no town": "We know no town",
    ", and use none of its budget": ", and do not slow it down",
    "No search in the database": "No search so far",
    "a category whose lists prove not to go town by town takes": "some kinds of business take",
    "--emails costs": "A thorough look for e-mail addresses costs",
    "--details costs": "Reading each business's own page costs",
    "; `add --dry-run` lists every search": "",
    "; `progress --all` lists them all": "; Searches has them all",
    "`progress` names the searches": "See Searches",
    " For a file that you will only import, export with --plain, which leaves it off.": "",
    " targets": " searches",
    " target": " search",
}
_EXAMPLE = re.compile(r", (as in|such as): -.*")
_FLAG = re.compile(r"(?<![\w-])(--[a-z][a-z-]*|-[cl]\b)")


def for_the_page(text: str) -> str:
    """What is in quotation marks is the user's own, and stays as it is."""
    parts = re.split(r'("[^"\n]*")', _EXAMPLE.sub(".", text))
    parts[::2] = map(_reworded, parts[::2])
    return "".join(parts)


def how_to_look(_: bool, flag: str) -> str:
    where = "Look thoroughly" if flag == "--emails" else "Look on businesses' own websites"
    return f"make the same job again, with \u201c{where}\u201d"


def _reworded(text: str) -> str:
    for phrase, plain in _PHRASES.items():
        text = re.sub(rf"{re.escape(phrase)}(?!\w)", plain, text)
    return _FLAG.sub(lambda flag: f"\u201c{_name(flag[0])}\u201d", text)


def _name(flag: str) -> str:
    return _FIELDS.get(flag) or flag.strip("-").replace("-", " ").capitalize()
