"""Storing the contacts that must never be approached, listing them, and taking them back."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scrape_yp.app.workspace import Workspace
from scrape_yp.db.lists import merges, opt_outs
from scrape_yp.errors import InputError
from scrape_yp.export.rows import dialled
from scrape_yp.leads.contact_lists import Contacts
from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.option_names import option, phrase
from scrape_yp.settings import user_path
from scrape_yp.sheets import exclusion_file
from scrape_yp.words import counted, listed, printable, tidy

TYPED = "typed"  # the name of the list of contacts that came from no file

_MANY = 5  # businesses. A contact that removes more is named, since it may be a mistake
_NAMED = 20  # contacts
_DIGITS = re.compile(r"[\d() .+-]+")
_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".json", ".jsonl", ".zip")


@dataclass(slots=True)
class OptedOut:
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class OptOutList:
    name: str
    contacts: int
    first: list[str]  # some of them


def add(workspace: Workspace, given: Sequence[str]) -> OptedOut:
    """Store opt-outs, each given as a file or a contact. If any is unreadable, none is stored."""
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
    if not workspace.exists():
        done.warnings.append(
            f"Warning: there was no database here, so {workspace.settings.database_name} was made. "
            "If your jobs are in another folder, give this command there too."
        )
    return _store(workspace, lists, done)


def add_upload(workspace: Workspace, path: Path) -> OptedOut:
    """Store an uploaded file's contacts under its bare name, since its folder is temporary."""
    found, (recognised, *faults) = exclusion_file.contacts_in(path.name, path)
    return _store(workspace, {path.name: found}, OptedOut(lines=[recognised], warnings=faults))


def add_pasted(workspace: Workspace, text: str) -> OptedOut:
    """Store the contacts in text pasted into the dashboard. It is never taken for a file name."""
    (found := Contacts()).read(text)
    faults = exclusion_file.faults_in("that text", found)
    if not found.keys:
        cure = faults or ["Names alone are not matched."]
        raise InputError(" ".join(["That has no phone, e-mail address or website.", *cure]))
    return _store(workspace, {TYPED: found}, OptedOut(warnings=[f"Warning: {f}" for f in faults]))


def _store(workspace: Workspace, lists: dict[str, Contacts], done: OptedOut) -> OptedOut:
    if TYPED in lists:
        done.lines.append(f"Recognised: {listed(list(map(_shown, lists[TYPED])), _NAMED)}.")
    with workspace.open(create=True) as database:
        for name, found in lists.items():
            opt_outs.add(database, name, found)
        reach = opt_outs.reach(database).items()
        ours = {c: ids for c, ids in reach if any(c in each.keys for each in lists.values())}
        businesses = merges.count_businesses(database, set().union(*ours.values()))
        many = (c for c, ids in ours.items() if len(ids) > _MANY)
        wide = Counter({c: merges.count_businesses(database, ours[c]) for c in many})
    so_far = counted(businesses, "stored business matches", "stored businesses match")
    done.lines.append(f"They are left out of every list from now on. So far, {so_far}.")
    done.warnings += (
        f"Warning: {_shown(contact)} removes {count:,} businesses. If that is a "
        f"mistake, {phrase('use ' + option('remove', contact), page='remove it below.')}"
        for contact, count in wide.most_common()
        if count > _MANY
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


def search(workspace: Workspace, words: str, most: int) -> list[tuple[str, str]]:
    """The contacts that hold this text, each with the name of its list."""
    if not workspace.exists():
        return []
    (whole := Contacts()).read(words)
    typed = (tidy(words) or "").lower()
    part = next(iter(whole), re.sub(r"\D", "", typed) if _DIGITS.fullmatch(typed) else typed)
    with workspace.open() as database:
        return [(_shown(contact), name) for contact, name in opt_outs.search(database, part, most)]


def remove(workspace: Workspace, given: Sequence[str]) -> list[str]:
    """Remove whole lists by file name, or single contacts from all lists. Returns what to say."""
    if not workspace.exists():
        raise _unknown(workspace, given[0])
    with workspace.open() as database:
        every, names, contacts = opt_outs.lists(database), list[str](), list[str]()
        for text in given:
            if name := _list_called(text, every):
                names.append(name)
                continue
            (found := Contacts()).read(text)
            if not (stored := opt_outs.stored_among(database, list(found))):
                raise _unknown(workspace, text)
            contacts += stored
        opt_outs.remove(database, names, contacts)
    removed = [f"the list {name} ({counted(every[name], 'contact')})" for name in names]
    return [
        f"Removed {listed([*removed, *map(_shown, contacts)], _NAMED)}. A business stays out if "
        "another of its contacts has opted out."
    ]


def _unknown(workspace: Workspace, text: str) -> InputError:
    return InputError(
        f'"{tidy(text)}" is neither a list of opt-outs nor a contact on one, so nothing was '
        "removed." + phrase(f" To see them, run: {workspace.spell('opt-out --list')}", page="")
    )


def _list_called(name: str, every: Collection[str]) -> str | None:
    """A file's name alone will do, unless several folders have had such a file."""
    for exact in (name, printable(os.path.normpath(user_path(name).absolute()))):
        if exact in every:
            return exact
    found = [each for each in every if Path(each).name == printable(name)]
    if len(found) > 1:
        raise InputError(f"Several lists have that name. Give one in full: {listed(found)}.")
    return next(iter(found), None)


def _is_a_file(text: str) -> bool:
    """A file's name with a typo must not pass for a domain, nor a folder's name hide one."""
    is_named_so = text.lower().endswith(_FILE_ENDINGS) and "://" not in text
    path = user_path(text)
    return is_named_so or (os.path.exists(path) and not os.path.isdir(path))  # noqa: PTH110, PTH112


def _typed(text: str) -> tuple[Contacts, list[str]]:
    found, shown = Contacts(), f'"{(tidy(text) or "")[:60]}"'
    found.read(text)
    faults = exclusion_file.faults_in(shown, found)
    if is_webmail(text.strip(" @").lower()):
        raise InputError(f"{shown} hosts many people's mail. Give the whole e-mail address.")
    if not found.keys:
        cure = faults or ["Put a phone that has spaces in quotation marks. Names are not matched."]
        raise InputError(
            " ".join([f"{shown} is no file, phone, e-mail address or website.", *cure])
            + " Nothing was stored."
        )
    return found, [f"Warning: {fault}" for fault in faults]


def _shown(contact: str) -> str:
    return str(dialled(contact))
