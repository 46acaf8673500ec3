"""Storing the contacts that must never be approached, listing them, and taking them back."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.lists import opt_outs
from scrape_yp.errors import InputError
from scrape_yp.export.rows import dialled
from scrape_yp.leads.contact_lists import Contacts
from scrape_yp.option_names import option
from scrape_yp.settings import user_path
from scrape_yp.sheets import exclusion_file
from scrape_yp.words import counted, listed, printable, tidy

TYPED = "typed"  # the name of the list of contacts that came from no file

_MANY = 5  # businesses. A contact that removes more is named, since it may be a mistake
_NAMED = 20  # contacts
_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".json", ".jsonl", ".zip")


@dataclass(slots=True)
class OptedOut:
    contacts: int = 0
    businesses: int = 0  # of those that are stored so far
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class OptOutList:
    name: str
    contacts: int
    first: list[str]  # some of them


def add(workspace: Workspace, given: Sequence[str]) -> OptedOut:
    """Each is a file or a contact. If any cannot be read, none is stored."""
    if not given:
        raise InputError("Give a file of contacts, or a phone, an e-mail address or a website.")
    done, lists = OptedOut(), dict[str, Contacts]()
    for text in dict.fromkeys(given):
        if _is_a_file(text):
            path = user_path(text).absolute()
            found, (recognised, *faults) = exclusion_file.contacts_in(text, path)
            lists[printable(os.path.normpath(path))] = found
            done.lines.append(recognised)
            done.warnings += faults
        else:
            done.warnings += _typed(text)[1]
            lists.setdefault(TYPED, Contacts()).read(text)
    if TYPED in lists:
        done.lines.append(f"Recognised: {listed(list(map(_shown, lists[TYPED])), _NAMED)}.")
    with workspace.open(create=True) as database:
        for name, found in lists.items():
            opt_outs.add(database, name, found)
            done.contacts += sum(1 for _ in found)
        reach = opt_outs.reach(database)
    ours = {c: ids for c, ids in reach.items() if any(c in each.keys for each in lists.values())}
    done.businesses = len(set().union(*ours.values()))
    so_far = counted(done.businesses, "stored business matches", "stored businesses match")
    done.lines.append(f"They are left out of every list from now on. So far, {so_far}.")
    wide = sorted((c for c in ours if len(ours[c]) > _MANY), key=lambda c: -len(ours[c]))
    done.warnings += (
        f"Warning: {_shown(contact)} removes {len(ours[contact]):,} businesses. If that is a "
        f"mistake, use {option('remove', contact)}"
        for contact in wide
    )
    return done


def lists(workspace: Workspace) -> list[OptOutList]:
    if not workspace.exists():
        return []
    with workspace.open() as database:
        return [
            OptOutList(name, count, list(map(_shown, opt_outs.contacts_in(database, name, _NAMED))))
            for name, count in opt_outs.lists(database).items()
        ]


def remove(workspace: Workspace, name_or_contact: str) -> list[str]:
    """A whole list, by its file's name; or a contact, from every list. Returns what to say."""
    unknown = InputError(
        f'"{tidy(name_or_contact)}" is neither a list of opt-outs nor a contact on one. To see '
        f"them, run: {workspace.spell('opt-out --list')}"
    )
    if not workspace.exists():
        raise unknown
    with workspace.open() as database:
        if found := _list_called(database, name_or_contact):
            opt_outs.remove_list(database, found[0])
            removed = f"the list {found[0]}, with its {counted(found[1], 'contact')}"
        else:
            (contacts := Contacts()).read(name_or_contact)
            if not (gone := [c for c in contacts if opt_outs.remove_contact(database, c)]):
                raise unknown
            removed = listed(list(map(_shown, gone)))
    return [f"Removed {removed}. A business stays out if another of its contacts has opted out."]


def _list_called(database: Database, name: str) -> tuple[str, int] | None:
    """With its size. A file's name alone will do, unless two folders have had such a file."""
    every, whole = opt_outs.lists(database), printable(os.path.normpath(user_path(name).absolute()))
    found = [each for each in every if each in (name, whole)]
    found = found or [each for each in every if Path(each).name == printable(name)]
    if len(found) > 1:
        raise InputError(f"Several lists have that name. Give one in full: {listed(found)}.")
    return (found[0], every[found[0]]) if found else None


def _is_a_file(text: str) -> bool:
    """A file's name with a typo must not pass for a domain, nor a folder's name hide one."""
    is_named_so = text.lower().endswith(_FILE_ENDINGS) and "://" not in text
    path = user_path(text)
    return is_named_so or (os.path.exists(path) and not os.path.isdir(path))  # noqa: PTH110, PTH112


def _typed(text: str) -> tuple[Contacts, list[str]]:
    found, shown = Contacts(), f'"{(tidy(text) or "")[:60]}"'
    found.read(text)
    faults = exclusion_file.faults_in(shown, found)
    if not found.keys:
        cure = faults or ["Put a phone that has spaces in quotation marks. Names are not matched."]
        raise InputError(
            " ".join([f"{shown} is no file, phone, e-mail address or website.", *cure])
            + " Nothing was stored."
        )
    return found, [f"Warning: {fault}" for fault in faults]


def _shown(contact: str) -> str:
    return str(dialled(contact))
