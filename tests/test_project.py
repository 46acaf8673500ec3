"""The Python face, used as a notebook or a script would."""

import json
import logging
import re
import shutil
import signal
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pandas
import pytest
from loguru import logger

from scrape_yp import Project, ScrapeError
from scrape_yp.practice import faults
from tests.harness import FIRST_PAGE, ROOT, until
from tests.misbehaviours import rewrite

PLUMBERS = {"categories": ["plumbers"], "places": ["Austin, TX"]}


@pytest.fixture
def project(program, monkeypatch):
    monkeypatch.chdir(program.folder)
    with Project(program.data, **program.settings) as opened:
        yield opened


def python(program, source):
    (program.folder / "script.py").write_text(source)
    program.env["PYTHONPATH"] = str(ROOT)
    return program.start(script=program.folder / "script.py")


def test_it_gives_what_the_command_line_gives(project, program):
    assert project.add(**PLUMBERS) == 1
    result = project.crawl(workers=3, output="leads.jsonl")
    assert (result.exit_code, result.reason) == (0, None)
    assert "Wrote 140 businesses" in result.summary
    program.assert_has_truth(FIRST_PAGE)
    assert list(project.leads(no_website=True)) == program.exported("--no-website") != []
    assert list(project.leads(new_since=date(2999, 1, 1), location="austin tx")) == []
    assert project.export(program.folder / "leads.xlsx", category="plumbers") == 140
    assert project.progress() == program.progress()
    assert "phone  " in project.check().summary


def test_the_docs_example_keeps_the_zero_of_a_zip(program):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    del program.settings["rate"]
    program.site.break_(rewrite((b"TX 7", b"TX 0"), (b'Code": "7', b'Code": "0')))
    example = "\n".join(blocks[:2]).replace("rate=10", "rate=60_000")
    result = python(program, f"{example}\nprint(frame['zip'].dropna().iloc[0])").wait()
    assert result.code == 0, result.text
    assert re.fullmatch(r"0\d{4}", result.out.splitlines()[-1])


def test_a_crawl_leaves_the_callers_signals_and_logging_alone(project, page_three, capfd):
    def state():
        return [signal.getsignal(n) for n in signal.Signals], list(logging.getLogger().handlers)

    before, heard, results = state(), [], []
    sink = logger.add(heard.append)
    thread = threading.Thread(target=lambda: results.append(project.crawl(**PLUMBERS)))
    thread.start()
    page_three.wait()
    assert state() == before
    page_three.release()
    thread.join()
    logger.info("mine")
    logger.remove(sink)
    assert ([message.record["message"] for message in heard], results[0].exit_code) == (["mine"], 0)
    assert capfd.readouterr().out == ""


def test_an_interrupt_saves_the_work_and_the_file_and_is_then_raised(program):
    run = python(
        program,
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from scrape_yp import Project\n"
        f"try: Project(rate=60).crawl(**{PLUMBERS}, output='a.jsonl')\n"
        "except KeyboardInterrupt: print('interrupted')",
    )
    until(program.asked)
    workers = run.workers()
    run.process.send_signal(signal.SIGINT)  # as a notebook does: not to the workers
    assert run.wait().out == "interrupted\n"
    assert not any(worker.is_running() for worker in workers)
    rows = list(map(json.loads, (program.folder / "a.jsonl").read_text().splitlines()))
    assert rows == program.exported() != []


def test_failures_can_be_reset_resumed_removed_and_backed_up(project, program):
    program.site.break_(faults.status(404), "page=3", times=2)
    assert project.crawl(categories="plumbers", places=["Austin, TX", "Oz, TX"]).exit_code == 1
    project.backup("before.db")
    assert project.remove(outcomes="invalid_location") == project.reset_failed() == 1
    assert project.resume().exit_code == 0
    assert len(list(project.leads())) == 140
    project.restore("before.db")
    assert len(list(project.leads())) == 60


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda project: project.leads(has_emails=True), "Did you mean has_email"),
        (lambda project: project.leads(unique_by="fax"), "phone, domain, email"),
        (lambda project: project.add(category="a", places="Austin, TX"), "mean categories"),
        (lambda project: project.add(**PLUMBERS, max_pages=0), "1 or more"),
        (lambda project: project.add(categories="plumbers"), "both a category and a place"),
        (lambda project: project.crawl(worker=2), "Did you mean workers"),
        (lambda project: project.crawl(rate=0), "rate cannot be 0"),
        (lambda project: project.crawl(), "no searches"),
        (lambda project: project.export("a.pdf"), "format of a.pdf"),
        (lambda project: project.reset_failed(outcomes="short_"), "no way to fail"),
    ],
)
def test_bad_input_raises_with_its_cause_and_changes_nothing(project, program, call, says):
    with pytest.raises(ScrapeError, match=says):
        call(project)
    assert not program.data.exists()


def test_the_wheel_is_told_of_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {file.parent for top in ("scrape_yp", "db") for file in (ROOT / top).rglob("*.py")}
    names = {".".join(folder.relative_to(ROOT).parts) for folder in folders}
    assert set(listed) == {re.sub("^db", "scrape_yp.db", name) for name in names}


def test_a_checkout_without_symbolic_links_runs(program, tmp_path):
    copy = tmp_path / "checkout"
    shutil.copytree(ROOT / "scrape_yp", copy / "scrape_yp", symlinks=True)
    shutil.copytree(ROOT / "db", copy / "db")
    (copy / "scrape_yp/db").unlink()
    (copy / "scrape_yp/db").write_text("../db")
    program.run("-cplumbers", "-lAustin, TX", script=shutil.copy(ROOT / "run.py", copy))
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize(
    ("job", "says"),
    [
        ({"max_pages": 1.5}, "whole number"),
        ({"max_pages": "2"}, "whole number"),
        ({"categories": pandas.Series(["plumbers", None])}, "must be text"),
        ({"categories": pandas.DataFrame({"trade": ["plumbers"]})}, "must be text"),
        ({"categories": [], "places": [], "details": True}, "empty list"),
        ({"details": "no"}, "True or False"),
        ({"details": True, "has_website": False}, "no_website=True"),
        ({"rate": 5}, "Give it to Project"),
    ],
)
def test_a_value_that_could_be_misread_is_refused(project, job, says):
    with pytest.raises(ScrapeError, match=says):
        project.add(**PLUMBERS | job)


def test_numpys_numbers_are_numbers(project):
    one, two = pandas.Series([1, 2]).to_numpy()
    assert project.crawl(**PLUMBERS, max_pages=two, workers=one).exit_code == 0
    assert project.progress(all=True)["searches"][0]["page_target"] == 2
    with pytest.raises(ScrapeError, match="No search"):
        project.leads(category="plumber")


def test_a_relative_folder_stays_where_it_was(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project("mine", base_url="http://127.0.0.1")
    project.add(**PLUMBERS)
    monkeypatch.chdir(tmp_path / "mine")
    assert project.progress()["targets"]["PLANNED"] == 1


def test_another_thread_can_stop_a_crawl_and_two_can_export_to_one_file(project, program):
    with ThreadPoolExecutor(2) as threads:
        running = threads.submit(project.crawl, **PLUMBERS, rate=30)
        until(program.asked)
        project.stop()
        assert running.result(60).exit_code == 130
        assert len(set(threads.map(project.export, [program.folder / "a.xlsx"] * 8))) == 1


def test_a_hint_names_the_projects_settings_file(tmp_path):
    (config := tmp_path / "mine.toml").write_text('base_url = "http://127.0.0.1:9"')
    with pytest.raises(ScrapeError, match=r"--config \S*mine.toml\S* --data-dir"):
        Project(tmp_path / "new", config=config).crawl()
