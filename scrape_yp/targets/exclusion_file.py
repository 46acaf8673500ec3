"""A file of contacts to leave out. Its layout is of no account: every cell is searched."""

import hashlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.leads.contacts import ContactList, Contacts
from scrape_yp.leads.websites import own_domain
from scrape_yp.settings import user_path
from scrape_yp.targets import saved_files
from scrape_yp.words import counted

_LINES_AT_ONCE = 1000
_ROUNDED = (
    "rounded by a spreadsheet, as in 5.12556E+09, which loses the last digits. Save the list from "
    "its source again, as .xlsx"
)


def read(name: str, path: Path | None = None) -> ContactList:
    path, found = path or user_path(name).absolute(), Contacts()
    lines = _lines(path)
    while some := list(itertools.islice(lines, _LINES_AT_ONCE)):
        found.read("\n".join(some))
    bare = 0 if found.phones else found.seven_digits
    unusable = {_ROUNDED: found.rounded, "no area code. Add it": found.without_area_code + bare}
    faults = [
        f"{counted(count, 'number')} in {name} cannot be matched: {why}."
        for why, count in unusable.items()
        if count
    ]
    if not (keys := found.keys()):
        advice = faults or ["Give --exclude a file that has some: names alone are not matched."]
        raise InputError(" ".join([f"{name} has no phone, e-mail address or website.", *advice]))
    websites = {own_domain(f"//{key}") or key.partition("/")[0] for key in found.websites}
    account = (
        f"{name} has {counted(len(found.phones), 'phone')}, "
        f"{counted(len(found.emails), 'e-mail address', 'e-mail addresses')} and "
        f"{counted(len(websites), 'domain')} to leave out."
    )
    digest = hashlib.sha256("\n".join(sorted(keys)).encode()).hexdigest()[:16]
    return ContactList(name, str(path), digest, (account, *(f"Warning: {f}" for f in faults)), keys)


def _lines(path: Path) -> Iterator[str]:
    content = saved_files.content_of(path, "--exclude")
    if not saved_files.is_workbook(content):
        # Contacts are ASCII in every code page, so any that can decode the bytes will do.
        return iter(saved_files.text_of(path, content, ["utf_8", "latin_1"])[0].splitlines())
    book, _ = saved_files.open_workbook(path, content)
    return (",".join(row) for sheet in book.worksheets for row in saved_files.rows_of(path, sheet))
