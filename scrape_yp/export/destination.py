"""Writing leads to the file that the user named."""

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, Self

from msgspec.structs import replace

from scrape_yp.db.reports.overview import TargetRecord
from scrape_yp.errors import InputError
from scrape_yp.export import rows, text_formats
from scrape_yp.export.cover import Cover
from scrape_yp.export.credits import Credits, file_beside
from scrape_yp.export.excel_limits import Written
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import file_name, option
from scrape_yp.settings import user_path
from scrape_yp.system.atomic_file import check_name, creating, replacing
from scrape_yp.system.storage_errors import explained
from scrape_yp.words import counted

FORMATS = ("xlsx", "csv", "jsonl")

# What a workbook's second sheet holds: a client's summary, or the searches behind the list.
About = Cover | Iterable[TargetRecord] | None

_SQLITE_MARK = b"SQLite format 3"
_STOPPED = "Stopped before the export was whole. No other file was changed."


@dataclass(frozen=True, slots=True)
class Exported:
    rows: int
    lines: list[str]  # what to tell the user
    is_elsewhere: bool = False  # under another name than was asked for


@dataclass(frozen=True, slots=True)
class Destination:
    path: Path | None  # None for stdout
    format: str
    plain: bool = False
    layout: Layout = field(default_factory=Layout)

    @classmethod
    def parse(
        cls,
        name: str,
        format_: str | None = None,
        *,
        plain: bool = False,
        layout: Layout | None = None,
    ) -> Self:
        """Check a destination now, so that a crawl of days does not end on a misspelt folder."""
        layout = layout or Layout()
        path = None if name == "-" else user_path(name.replace("{date}", str(date.today())))
        if format_ not in (None, *FORMATS):
            raise InputError(f"The format cannot be {format_!r}. Give {', '.join(FORMATS)}.")
        format_ = format_ or (path.suffix.lower().removeprefix(".") if path else "csv")
        if format_ not in FORMATS:
            endings = ", ".join(f".{ending}" for ending in FORMATS)
            raise InputError(
                f"Cannot tell the format of {name}. End the name with one of {endings}."
            )
        if format_ == "xlsx" and (plain or path is None):
            raise InputError(
                f"A workbook needs a file name, and has no {option('plain')} form. Use CSV."
            )
        if (audience := layout.audience) and format_ not in audience.formats:
            endings = " or ".join(f".{ending}" for ending in audience.formats)
            raise InputError(f"{audience.name} cannot be .{format_}. End the name with {endings}.")
        if path:
            check_writable(path)
        return cls(path, format_, plain, layout)

    def is_at(self, path: Path | None) -> bool:
        return bool(self.path and path and self.path.resolve() == path.resolve())

    def write(self, leads: Iterable[Lead], about: About = ()) -> Exported:
        """Write the leads. Any old file is replaced only once the new one is whole."""
        audience, notes, credits = self.layout.audience, list[str](), Credits()
        count, parts, lines, detours = 0, 0, list[str](), list[Path]()
        try:
            for path, part in self._parts(self._table(credits.noting(leads), notes)):
                had_rows, before = path is not None and path.exists(), len(detours)
                written = self._write_part(path, part, about, credits, detours.append)
                count, parts = count + written.rows, parts + 1
                lines += _told(path, written, had_rows, detours[before:])
                lines += self._size_notes([path, *detours[before:]][-1])
            lines += self._write_credits(credits)
        except BaseException as stop:
            for line in [*lines, _STOPPED] if self.path else ():  # the earlier parts are in place
                stop.add_note(line)
            raise
        if audience and count > audience.most_rows:
            lines += [f"{audience.name} can have at most {audience.most_rows:,} rows."]
        is_in_parts = audience and not self.layout.is_for_a_client
        for stale in _parts_after(self.path, parts) if is_in_parts and self.path else ():
            lines += [f"{stale} is no part of this export. It was left as it is."]
        return Exported(count, [*lines, *notes], bool(detours))

    def write_left_out(self, table: Iterable[tuple[str, Lead]]) -> Exported:
        """Write businesses that were left out, each with its reason.

        The layout must be `LEFT_OUT`.
        """
        leads = (replace(it, company=replace(it.company, description=why)) for why, it in table)
        done = self.write(leads, None)
        told = f"Wrote the {done.rows:,} that were left out to {file_name(self.path or 'stdout')}."
        return done if done.is_elsewhere else Exported(done.rows, [told, *done.lines[1:]])

    def create(
        self, leads: Iterable[Lead], about: About, when_whole: Callable[[Path], None]
    ) -> list[str]:
        """Write one new file through `atomic_file.creating`, and return any notes for the user."""
        assert self.path is not None
        notes, credits = list[str](), Credits()
        with creating(self.path, when_whole) as draft:
            table = self._table(credits.noting(leads), notes)
            written = self._write_file(draft, table, about, credits)
            notes += self._write_credits(credits)
            return [*written.notes, *self._size_notes(draft), *notes]

    def _table(self, leads: Iterable[Lead], notes: list[str]) -> Iterator[list[Any]]:
        is_json = self.plain or self.format == "jsonl"
        return self.layout.rows(leads, rows.json_values if is_json else rows.cells, notes.append)

    def _write_credits(self, credits: Credits) -> list[str]:
        """Write any credits beside the file, unless a sheet holds them.

        Returns lines for the user.
        """
        layout = self.layout
        has_room = self.format == "xlsx" and (layout.is_for_a_client or not layout.audience)
        if has_room or not (text := credits.text()):
            return []
        if self.path is None:
            return [line for line in text.splitlines() if line]
        with replacing(path := file_beside(self.path)) as draft:
            draft.write_text(text, "utf-8")
        return [f"Whoever gets it must also get Overture's credits, in {file_name(path)}."]

    def _size_notes(self, path: Path | None) -> list[str]:
        if not (path and self.layout.audience):
            return []
        with explained(path):
            return self.layout.audience.size_notes(path.stat().st_size)

    def _parts(self, table: Iterator[Any]) -> Iterator[tuple[Path | None, Iterable[Any]]]:
        """Split the rows among files: what a CRM cannot import at once goes on in leads-2.csv."""
        path = self.path
        most = self.layout.most_rows if path else None
        yield path, itertools.islice(table, most)
        for number, first in enumerate(table, 2):
            assert path is not None
            yield _part(path, number), itertools.islice(itertools.chain([first], table), most)

    def _write_part(
        self,
        path: Path | None,
        part: Iterable[Any],
        about: About,
        credits: Credits,
        on_detour: Callable[[Path], None],
    ) -> Written:
        if path is None:
            with explained(Path("stdout")):
                written = self._write_text(part, sys.stdout.buffer)
                sys.stdout.buffer.flush()
                return written
        with replacing(path, on_detour) as draft:
            return self._write_file(draft, part, about, credits)

    def _write_file(
        self, draft: Path, table: Iterable[Any], about: About, credits: Credits
    ) -> Written:
        if self.format == "xlsx":
            from scrape_yp.export.workbook import write_workbook  # slow to import

            return write_workbook(self.layout, table, about, credits, draft)
        with draft.open("wb") as file:
            return self._write_text(table, file)

    def _write_text(self, part: Iterable[Any], file: BinaryIO) -> Written:
        headings = self.layout.headings
        if self.format == "jsonl":
            return text_formats.write_jsonl(headings, part, file)
        if self.plain:
            return text_formats.write_plain_csv(headings, part, file)
        return text_formats.write_csv(headings, part, file, bom=self.path is not None)


def _told(path: Path | None, written: Written, had_rows: bool, detours: list[Path]) -> list[str]:
    name, lines = path or "stdout", list[str]()
    if path and detours:
        name, had_rows = path.with_name(detours[0].name), False
        lines += [f"{path} cannot be replaced, as when it is open in Excel, so it is unchanged."]
    lines += [
        f"Wrote {counted(written.rows, 'business', 'businesses')} to {file_name(name)}.",
        *written.notes,
    ]
    if had_rows and not written.rows:
        lines += ["Nothing matches, so the file was emptied of what it had."]
    return lines


def _parts_after(first: Path, last: int) -> list[Path]:
    """Existing files that are named like later parts.

    It stops at 999, as leads-2026 means a year.
    """
    later = (_part(first, number) for number in range(last + 1, 1000))
    return [path for path in later if os.path.lexists(path)]


def _part(first: Path, number: int) -> Path:
    return first.with_stem(f"{first.stem}-{number}")


def check_writable(path: Path) -> None:
    check_name(path)
    with explained(path):
        folder = path.resolve().parent
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file. Give the name of a file to write.")
        if path.exists():
            with suppress(PermissionError), path.open("rb") as file:  # Excel may keep us out
                if file.read(len(_SQLITE_MARK)) == _SQLITE_MARK:
                    raise InputError(f"{path} is a database. Give the export another name.")
        if not folder.is_dir():
            raise InputError(
                f"The folder {path.parent} does not exist. Make it, or choose another."
            )
    if not os.access(folder, os.W_OK):
        raise InputError(f"The folder {folder} is read-only. Choose another.")
