"""What a user may give for a field of `Filter` or `Request`.

A `Flag` in a field's annotation is all that it takes. The command line's option, its help,
`Project`'s keyword and, for a filter, the dashboard's parameter are made from it.
"""

from dataclasses import KW_ONLY, dataclass, fields, replace

# The headings in the help.
PLACES, MORE, WHICH = "Other places", "More about each business", "Which businesses"


@dataclass(frozen=True, slots=True)
class Flag:
    """One option.

    `kind` is bool for a switch, list for repeatable text, or int, float, str or date.
    """

    help: str
    kind: type = bool
    metavar: str | None = None  # a PLACE may be a ZIP code, and on the page a FILE is an upload
    _: KW_ONLY
    name: str = ""  # of the keyword, if it is not the field's
    options: str = ""  # on the command line, if they do not follow from the name
    within: tuple[int, int] | None = None  # the least and the most that a filter's number may be
    choices: tuple[str, ...] = ()  # the words that a filter's text or list may hold
    heading: str = WHICH


Flags = dict[str, Flag]  # by name


def flags_of(declared: type) -> Flags:
    named = (
        replace(flag, name=flag.name or field.name)
        for field in fields(declared)
        for flag in getattr(field.type, "__metadata__", ())
    )
    return {flag.name: flag for flag in named}
