"""The benchmark's own parts work, at a size that says nothing about speed."""

from scripts.benchmark import crowd
from scripts.benchmark.contenders import contenders
from scripts.benchmark.corpus import served


def test_a_crawl_of_the_corpus_gives_the_rows_that_contenders_are_checked_against(tmp_path):
    with served(40) as (corpus, site):
        ours, *_ = contenders(site.url, corpus.first_pages)
        with ours.running(tmp_path) as process:
            assert process.wait(90) == 0
    assert sorted(ours.rows(tmp_path)) == sorted(corpus.truth().items())
    assert len(corpus.truth()) == 40 * 30


def test_a_crowd_of_workers_shares_one_file_with_no_lock_error(tmp_path, monkeypatch):
    monkeypatch.setattr(crowd, "WORKERS", 16)
    monkeypatch.setattr(crowd, "PAGES", 320)
    _, again, warnings, _ = crowd.measure(tmp_path)
    assert (again, warnings) == ("pages fetched again: 0", "warnings and errors in the logs: 0")
