"""The reader against real saved websites, which are not part of the project."""

import json
import os
from pathlib import Path
from urllib.parse import urljoin

import pytest

from scrape_yp.sources.website.page import read_page
from scrape_yp.sources.website.visit_steps import result_of

FOLDER = os.environ.get("SAVED_WEBSITES", "")


def without_origin(url):
    return url.split("/", 3)[3]


@pytest.mark.skipif(not FOLDER, reason="SAVED_WEBSITES names no folder")
def test_every_site_gives_its_expected_values():
    sites = json.loads(Path(FOLDER, "expected.json").read_text())
    assert sites
    for name, expected in sites.items():
        home, *others = pages = [
            read_page(Path(FOLDER, name, file).read_bytes(), urljoin(expected["url"], link))
            for file, link in expected["pages"].items()
        ]
        assert home.status == expected["status"], name
        assert (home.builder or "hand-written") == (expected["builder"] or "hand-written"), name
        assert {email for page in pages for email in page.emails} == set(expected["emails"]), name
        profiles = {link for page in pages for link in page.social_links}
        assert profiles == set(expected["social_links"]), name
        for page in others:
            assert without_origin(page.url) in map(without_origin, home.next_pages[:3]), name


@pytest.mark.skipif(not FOLDER, reason="SAVED_WEBSITES names no folder")
def test_no_site_gives_a_person_since_none_names_its_owner():
    for name, expected in json.loads(Path(FOLDER, "expected.json").read_text()).items():
        url = expected["url"]
        pages = [
            read_page(Path(FOLDER, name, file).read_bytes(), urljoin(url, link), with_people=True)
            for file, link in expected["pages"].items()
        ]
        assert result_of(url, pages, [], None).finding.person is None, name
