"""A file of contacts to leave out. Its layout does not matter, since every cell is searched."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Set
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.leads.contact_lists import ContactList, Contacts, Found
from scrape_yp.option_names import file_name
from scrape_yp.settings import user_path
from scrape_yp.sheets import saved_files
from scrape_yp.words import counted

_LINES_AT_ONCE = 1000
_SOME_LINES = re.compile(rf"(?:[^\r\n]+[\r\n]*){{1,{_LINES_AT_ONCE}}}")
_DIGITS = re.compile(r"[0-9][0-9 .,()E+-]{3,20}[0-9]")
_NUMBER, _EMAIL = ("number", "numbers"), ("e-mail address", "e-mail addresses")
_UNUSABLE = {
    Found.ROUNDED: (
        _NUMBER,
        "rounded by a spreadsheet, as in 5.12556E+09, which loses the last digits. Save the list "
        "from its source again, as .xlsx",
    ),
    Found.NO_AREA_CODE: (_NUMBER, "no area code. Add it"),
    Found.WRONG_LENGTH: (_NUMBER, "too few or too many digits, as in 512-555-014. Correct that"),
    Found.HALF_AN_EMAIL: (
        _EMAIL,
        'incomplete, as in "joe@gmail" or "joe @gmail.com". Correct that',
    ),
}

# The last few files are cached: the dashboard asks at every keystroke, and a large file takes many
# seconds to search.
_KEPT = 10
_read_before: dict[Path, ContactList] = {}


def read(name: str, path: Path | None = None, earlier: Set[str] = frozenset()) -> ContactList:
    """The file's contacts, along with any `earlier` keys."""
    path, name = path or user_path(name).absolute(), file_name(name)
    with saved_files.within_memory(path):
        content = saved_files.content_of(path, "exclude")
        known = _read_before.get(path)
        if known and not earlier and (known.name, known.checksum) == (name, _checksum(content)):
            return known
        found, account = _recognised(name, path, content)
        if sum(map(found.keys.add, earlier)):
            account.append(
                f"Warning: {name} has lost contacts since the crawl began. In case it was only "
                "half saved, they are still left out. `resume` goes by the file as it is."
            )
    digest = hashlib.sha256()
    for key in found.keys:
        digest.update(f"{key}\n".encode())
    listed = ContactList(
        name, str(path), digest.hexdigest()[:16], tuple(account), found.keys, _checksum(content)
    )
    if not earlier:
        _read_before[path] = listed
        for oldest in list(_read_before)[:-_KEPT]:
            _read_before.pop(oldest, None)
    return listed


def contacts_in(name: str, path: Path) -> tuple[Contacts, list[str]]:
    """The file's contacts, and lines for the user: what was recognised, and then any warnings."""
    with saved_files.within_memory(path):
        return _recognised(file_name(name), path, saved_files.content_of(path, None))


def faults_in(name: str, found: Contacts) -> list[str]:
    counts = found.counts.copy()
    counts[Found.NO_AREA_CODE] += 0 if counts[Found.PHONE] else counts[Found.SEVEN_DIGITS]
    return [
        f"{counted(counts[kind], *what)} in {name} cannot be matched: {why}."
        + _where_to_look(found.first_unusable.get(kind, ""))
        for kind, (what, why) in _UNUSABLE.items()
        if counts[kind]
    ]


def has_changed(listed: ContactList) -> bool:
    path = Path(listed.path)
    if path.exists() and not path.is_file():  # a pipe can be read only once
        return False
    with saved_files.within_memory(path):
        return _checksum(saved_files.content_of(path, "exclude")) != listed.checksum


def _where_to_look(unusable: str) -> str:
    number = _DIGITS.search(unusable)
    return f" Look for {number[0]}." if number else ""


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _recognised(name: str, path: Path, content: bytes) -> tuple[Contacts, list[str]]:
    found = Contacts()
    for text in _texts(path, content):
        found.read(text)
    counts, faults = found.counts, faults_in(name, found)
    if not found.keys:
        advice = faults or ["Give a file that has some: names alone are not matched."]
        raise InputError(" ".join([f"{name} has no phone, e-mail address or website.", *advice]))
    recognised = (
        f"{name} has {counted(counts[Found.PHONE], 'phone')}, "
        f"{counted(counts[Found.EMAIL], *_EMAIL)} and "
        f"{counted(counts[Found.DOMAIN], 'domain')} to leave out."
    )
    if foreign := counts[Found.FOREIGN_PHONE]:
        recognised += f" It also has {counted(foreign, 'foreign number')}."
    return found, [recognised, *(f"Warning: {fault}" for fault in faults)]


def _texts(path: Path, content: bytes) -> Iterator[str]:
    if not saved_files.is_workbook(content):
        # Contacts are ASCII in every code page, so any that can decode the bytes will do.
        text, _ = saved_files.text_of(path, content, ["utf_8", "latin_1"], json_too=True)
        yield from (some[0] for some in _SOME_LINES.finditer(text))
        return
    book, _ = saved_files.open_workbook(path, content)
    rows = (",".join(row) for sheet in book.worksheets for row in saved_files.rows_of(path, sheet))
    lines = itertools.chain(rows, saved_files.behind_cells(path, content))
    while some := list(itertools.islice(lines, _LINES_AT_ONCE)):
        yield "\n".join(some)
