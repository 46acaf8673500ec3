"""The files of contacts to leave out: a script's uploads, and a job's own."""

from scrape_yp.leads.contact_lists import Contacts
from scrape_yp.sheets import exclusion_file
from tests.harness import PLUMBERS


def test_each_file_adds_to_the_others_and_none_is_out_of_date(program, start_dashboard, http):
    site = program.site.directory
    phones = [site.listed(ypid).phone for ypid in site.results("/austin-tx/plumbers")]
    (crm := program.folder / "crm.csv").write_text(phones[0])
    program.run(*PLUMBERS, "--exclude", "crm.csv", "-o", "out.csv")
    api = f"{start_dashboard()[1]}/api"
    uploads = [http.post(f"{api}/upload?name=dnc.csv", data=p).json()["id"] for p in phones[1:3]]
    wanted = {"job": 1, "exclude": uploads}
    counted = http.get(f"{api}/list", params=wanted).json()
    assert counted["count"] == len(phones) - 3

    crm.write_text(f"{phones[0]}\n{phones[3]}")
    refused = http.post(f"{api}/export", json={"list": counted["list"]})
    assert "crm.csv has changed" in refused.json()["error"]
    counted = http.get(f"{api}/list", params=wanted).json()
    assert counted["count"] == len(phones) - 4
    narrowed = http.post(f"{api}/export", json={"list": counted["list"], "has_email": True})
    assert "no further filters" in narrowed.json()["error"]
    made = http.post(f"{api}/export", json={"list": counted["list"]}).json()
    assert made["rows"] == made["of"] == counted["count"]
    assert http.get(f"{api}/export").json()["urls"] == [made["url"]]


def test_a_file_is_searched_once_until_it_changes(tmp_path, monkeypatch):
    searched, real = [], Contacts.read
    monkeypatch.setattr(
        Contacts, "read", lambda self, text: (searched.append(text), real(self, text))
    )
    for phone in ("512-555-0101", "512-555-0101", "512-555-0102"):
        (path := tmp_path / "crm.csv").write_text(phone)
        assert list(exclusion_file.read(str(path)).keys) == [f"+1{phone.replace('-', '')}"]
    assert searched == ["512-555-0101", "512-555-0102"]
