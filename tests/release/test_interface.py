"""All that a script could use in a release is still there. Each test asks both programs."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys

import openpyxl
import pytest
import requests
from websockets.sync.client import connect

from tests.harness import ROOT, until
from tests.release.conftest import RELEASES, only

pytestmark = only(RELEASES[-1])  # which passed these tests against the release before it

CHANGED_ON_PURPOSE = [["--website-concurrency", "default: 32"]]  # CHANGELOG.md has the upgrade step
# For each command, its flags, hidden or not, with their choices and the defaults that they state.
COMMAND_LINE = """
import click, json, re
from scrape_yp.cli.program import program
context = click.Context(program)
commands = {name: program.get_command(context, name) for name in program.list_commands(context)}
def details(option):
    stated = re.findall(r"default: [^];]*", getattr(option, "help", None) or "")
    stated += [str(option.default)] if getattr(option, "show_default", None) else []
    return ["", *map(str, getattr(option.type, "choices", ())), *stated]
print(json.dumps({
    name: [(flag, detail) for p in command.params for flag in p.opts for detail in details(p)]
    for name, command in {"": program, **commands}.items()
}))
"""
PYTHON_FACE = """
import enum, inspect, scrape_yp.resilience as face
for name in face.__all__:
    thing = getattr(face, name)
    print(name)
    if not isinstance(thing, enum.EnumType):
        for position, parameter in enumerate(inspect.signature(thing).parameters.values()):
            by_position = parameter.kind is not parameter.KEYWORD_ONLY
            print(name, parameter.name, by_position and position, repr(parameter.default))
    if isinstance(thing, type):
        print(*(f"{name} is a {base.__name__}" for base in thing.__mro__), sep="\\n")
        for member in (member for member in dir(thing) if not member.startswith("_")):
            value = getattr(thing, member, None)
            print(name, member, value if isinstance(value, str | bool) else "")
"""
PROJECT = """
import inspect, scrape_yp
from scrape_yp.targets.filter_flags import FilterFlags
print(*scrape_yp.__all__, *getattr(FilterFlags, "__annotations__", FilterFlags), sep="\\n")
for name, method in inspect.getmembers(scrape_yp.Project, inspect.isfunction):
    if name == "__init__" or not name.startswith("_"):
        for position, parameter in enumerate(inspect.signature(method).parameters.values()):
            print(name, parameter.name, parameter.kind < parameter.VAR_POSITIONAL and position)
"""


def keys(value, path=""):
    """Every path through a JSON value, with the type at its end."""
    if isinstance(value, dict):
        return {path} | {key for name in value for key in keys(value[name], f"{path}.{name}")}
    if isinstance(value, list):
        return {path} | {key for item in value for key in keys(item, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None else {path, f"{path}: {kind}"}


def both(program, released, ask):
    """`ask(script)` of the release and of today's code, each on its own copy of the data."""
    shutil.copytree(program.data, program.folder / "copy")
    then = ask(released)
    program.settings["data_dir"] = "copy"
    return then, ask("run.py")


def test_every_command_flag_choice_and_default(released):
    then, now = (
        json.loads(subprocess.check_output([sys.executable, "-c", COMMAND_LINE], cwd=tree))
        for tree in (released.parent, ROOT)
    )
    assert len(then) >= 14
    assert len(then["check"]) > 60
    for command, offered in then.items():
        allowed = now[command] + CHANGED_ON_PURPOSE
        assert [each for each in offered if each not in allowed] == [], command


@pytest.mark.parametrize("names", [PYTHON_FACE, PROJECT], ids=["resilience", "Project"])
def test_every_public_name_argument_and_member(released, names):
    then, now = (
        set(subprocess.check_output([sys.executable, "-c", names], cwd=tree).splitlines())
        for tree in (released.parent, ROOT)
    )
    assert len(then) > 40
    assert then - now == set()


def test_every_key_of_json_and_every_query_in_the_manual(program, released, half_way):
    half_way()
    (program.folder / "a.html").write_bytes(
        requests.get(f"{program.site.url}/austin-tx/plumbers", proxies={"http": ""}).content
    )

    def ask(script):
        found = set()
        for command in (
            ["progress", "--json", "--all"],
            ["export", "-", "--format=jsonl"],
            ["journal", "--json"],
        ):
            lines = program.run(*command, script=script).out.splitlines()
            found |= keys(list(map(json.loads, lines)), command[0])
        return found | keys(json.loads(program.run("parse", "a.html", script=script).out), "parse")

    then, now = both(program, released, ask)
    assert len(then) > 200
    assert then - now == set()

    manual = (released.parent / "docs/architecture.md").read_text("utf-8")
    queries = re.findall(r"^SELECT [^;]+", manual, re.MULTILINE)
    assert [bool(program.sql(query)) for query in queries] == [True, True, False, True]


def test_every_column_of_an_export_keeps_its_name_and_its_values(program, released, half_way):
    half_way()

    def ask(script):
        program.run("export", "a.xlsx", script=script)
        book = openpyxl.load_workbook(program.folder / "a.xlsx")
        tables = [list(book[name].values) for name in ("Leads", "Searches")]
        for flags in ([], ["--plain"]):
            text = program.run("export", "-", *flags, script=script).out.removeprefix("\ufeff")
            tables.append(list(csv.reader(io.StringIO(text))))
        return [{name: values for name, *values in zip(*rows, strict=True)} for rows in tables]

    for then, now in zip(*both(program, released, ask), strict=True):
        assert len(then) > 5
        assert {name: now[name] for name in then} == then


def test_every_route_and_metric(program, released, half_way):
    half_way()
    ((failed,),) = program.sql("SELECT target_id FROM dead_letters")
    web = requests.Session()
    web.trust_env = False

    def ask(script):
        run = program.start("dashboard", "--port", 0, script=script)
        url = until(lambda: re.search(r"http://[\d.:]+", run.text))[0]
        key = {"Authorization": f"Bearer {run.text.partition('key=')[2][:48] or 'none'}"}
        web.headers.update(key)
        with connect(f"ws{url[4:]}/live", proxy=None, additional_headers=key) as socket:
            found = keys(json.loads(socket.recv(30)), "/live")
        for path in ("/", "/metrics", f"/api/kept-page?id={failed}"):
            assert web.get(url + path).ok
        metrics = web.get(f"{url}/metrics").text
        found |= set(re.findall(r"^(scrape_yp_\S+) ", metrics, re.MULTILINE))
        for path, body in [
            ("/api/status", None),
            ("/api/leads?q=plumbers&has_email=true&has_website=true&before=99", None),
            ("/api/searches?q=austin&status=DONE&after=0", None),
            ("/api/retry", {"id": failed}),
            ("/api/searches", {"categories": ["a"], "places": ["Waco, TX"], "max_pages": 1,
                               "details": True}),
            ("/api/export", {"format": "csv", "q": "a", "has_email": True, "has_website": True}),
        ]:  # fmt: skip
            reply = web.request("POST" if body else "GET", url + path, json=body)
            assert reply.ok, reply.text
            found |= keys(reply.json(), path)
        assert web.get(url + reply.json()["url"]).ok
        run.kill_all()
        return found

    then, now = both(program, released, ask)
    assert len(then) > 300
    assert then - now == set()


def test_the_scripts_are_where_they_were(program, released):
    for script in ("progress", "reset_failed", "drill"):
        assert (released.parent / f"scripts/{script}.py").exists()
        assert "Usage" in program.run("--help", script=f"scripts/{script}.py").out
