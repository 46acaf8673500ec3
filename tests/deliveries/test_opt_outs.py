"""An opt-out is stored once, and then holds everywhere."""

import json
import random

import pytest

from scrape_yp import Project, ScrapeError
from scrape_yp.db.lists import opt_outs
from scrape_yp.leads.contact_lists import Contacts
from scrape_yp.leads.filters import Filter
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.websites import Websites
from tests.deliveries.conftest import ACME, with_street
from tests.harness import FIRST_PAGE, stored_leads, until
from tests.jobs.conftest import ids, jobs, rows_in
from tests.lists.conftest import edited
from tests.misbehaviours import Stall


def left(database, text, **filters):
    (contacts := Contacts()).read(text)
    opt_outs.add(database, "test", contacts)
    return [lead.company.name for lead in stored_leads(database, None, Filter(**filters))]


def test_it_says_what_it_recognised_and_holds_for_every_job(program, town, db):
    program.settings["db"] = db
    first, second, third = with_street(town)[:3]
    warned = program.run("opt-out", first.phone[2:]).err
    assert ("no database here" in warned) == db.endswith(".db")
    program.run(*ACME)
    (program.folder / "gone.csv").write_text(f"Phone\n{second.phone}\n555-0101\n")
    said = program.run("opt-out", "gone.csv", third.phone)
    assert "gone.csv has 1 phone" in said.out
    assert "2 stored businesses match" in said.out
    assert "1 number in gone.csv cannot be matched: no area code" in said.err
    (program.folder / "gone.csv").unlink()

    program.run("-c", "plumbers", "-l", "Waco, TX", "--job", "brio")
    out = {first.ypid, second.ypid, third.ypid}
    assert ids(program, "--job", "acme") == set(town.results(FIRST_PAGE)) - out
    assert out.isdisjoint(ids(program, "--include-gone"))
    assert (
        "42 of 45 businesses. Of the others, 3 have opted out."
        in program.run("export", "a.csv", "--job", "acme").out
    )
    assert jobs(program)["acme"]["leads"] == 42


def test_a_file_given_again_only_adds_and_remove_takes_back_a_list_or_a_contact(program, town):
    first, second, third = with_street(town)[:3]
    program.run(*ACME)
    (file := program.folder / "u.csv").write_text(first.phone)
    program.run("opt-out", file)
    file.write_text(second.phone)
    program.run("opt-out", "u.csv", third.phone)
    (program.folder / "other").mkdir()
    (program.folder / "other/u.csv").write_text(second.phone)
    program.run("opt-out", "other/u.csv")
    assert f"{file}: 2 contacts" in program.run("opt-out", "--list").out

    program.run("opt-out", "--remove", "typed", "--remove", "nothing", expect=2)
    program.run("opt-out", "--remove", "u.csv")
    assert set(town.results(FIRST_PAGE)) - ids(program) == {second.ypid, third.ypid}
    program.run("opt-out", "--remove", "u.csv", "--remove", f"1-{third.phone[2:]}")
    assert len(ids(program)) == 45
    assert "neither a list" in program.run("opt-out", "--remove", third.phone, expect=2).err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["missing.csv"], "missing.csv: No such file"),
        (["list.zip"], "list.zip: No such file"),  # which is also a domain
        (["names.txt"], "names.txt has no phone, e-mail address or website"),
        (["512", "555", "0142"], "in quotation marks"),
        (["555-0142"], "no area code"),
        (["--list"], "only one of those"),
    ],
)
def test_bad_input_stores_nothing(program, given, cause):
    (program.folder / "names.txt").write_text("Joe's Plumbing\n")
    assert cause in program.run("opt-out", "joe@joes.example", *given, expect=2).err
    assert program.run("opt-out", "--list").out == "No contact has opted out.\n"


def test_it_holds_through_a_new_phone_and_then_a_new_id(program, town):
    leaving, returning = with_street(town)[:2]
    town.edits[leaving.ypid] = {"website": None}
    town.closed = {returning.ypid}
    program.run(*ACME)
    program.run("opt-out", leaving.phone)
    town.edits[leaving.ypid] |= {"phone": "+15125550001"}
    program.run("rerun", "acme")
    assert leaving.ypid not in ids(program)

    same = {name: getattr(leaving, name) for name in ("name", "street", "city", "zip")}
    town.edits[returning.ypid] = same | {"phone": "+15125550002", "website": None}
    town.closed = {leaving.ypid}
    program.run("rerun", "acme")
    assert len(found := ids(program, "--include-gone")) == 43
    assert returning.ypid not in found


@pytest.mark.parametrize(
    ("contact", "out"),
    [
        ("ann@statefarm.com", {"Ann"}),
        ("https://www.statefarm.com/agent/bob/", {"Bob"}),
        ("statefarm.com/agent/bob/contact", {"Bob"}),
        ("statefarm.com", {"Ann", "Bob", "Cy"}),
        ("owner@mall.example", set()),
        ("mall.example/shops/dee", {"Dee Shoes"}),
        ("anyone@joes.example", {"Joe"}),
        ("joes.example/about", {"Joe"}),
    ],
)
def test_at_a_domain_of_many_a_contact_stands_only_for_itself(database, store, contact, out):
    businesses = [
        ("Ann", "https://www.statefarm.com/agent/ann", ("ann@statefarm.com",)),
        ("Bob", "https://www.statefarm.com/agent/bob", ()),
        ("Cy", "https://www.statefarm.com/", ("cy@statefarm.com",)),
        ("Dee Shoes", "https://mall.example/shops/dee", ()),
        ("Eve Books", "https://mall.example/shops/eve", ("eve@mall.example",)),
        ("The Mall", "https://mall.example/", ()),
        ("Joe", "https://joes.example/", ()),
    ]
    store(*(
        {"name": name, "website": site, "emails": emails, "phone": f"+1512555010{n}",
         "street": f"{n + 1} Oak St"}
        for n, (name, site, emails) in enumerate(businesses)
    ))  # fmt: skip
    assert {name for name, _, _ in businesses} - set(left(database, contact)) == out


def test_a_contact_that_removes_over_five_businesses_is_named(program, town):
    ypids = town.results(FIRST_PAGE)
    town.edits = {ypid: {"phone": "+18005550100"} for ypid in ypids[:6]}
    town.edits |= {ypid: {"phone": "+18005550111"} for ypid in ypids[6:11]}
    program.run(*ACME)
    warned = program.run("opt-out", "800-555-0100", "800-555-0111").err
    assert "(800) 555-0100 removes 6 businesses" in warned
    assert "0111" not in warned


def test_left_out_gives_every_reason_and_only_the_name_of_one_that_opted_out(program, town):
    business = next(each for each in with_street(town) if not each.website)
    program.run(*ACME)
    program.run("opt-out", business.phone)
    program.run("export", "a.csv", "--has-website", "--limit", 5, "--left-out", "b.csv")
    rows = rows_in(program.folder / "b.csv")
    assert len(rows) == 40
    assert [value for value in rows[0].values() if value] == [business.name, "has opted out"]
    assert {row["reason"] for row in rows[1:]} == {"has no website", "is beyond the limit"}
    assert all(row["phone"] for row in rows[1:])
    assert "own file" in program.run("export", "a.csv", "--left-out", "./a.csv", expect=2).err


def test_no_request_is_spent_on_them_even_by_a_running_crawl(web):
    program, websites = web.program, Websites(web.server, 45)
    town = program.site.directory = edited(Directory)(["plumbers"], ["Austin, TX"], 45, websites)
    listed = list(map(town.business, town.results(FIRST_PAGE)))
    before, during = [each for each in listed if each.has_own_website][-2:]
    program.run("opt-out", before.phone)
    program.site.break_(stall := Stall(), f"/mip/.*{listed[0].ypid}", times=1)
    run = program.start(*ACME, "--details")
    until(lambda: any(listed[0].ypid in path for path in program.asked()))
    program.run("opt-out", during.phone)
    stall.release()
    assert run.wait().code == 0
    pages = [path for path in program.asked() if "/mip/" in path]
    assert len(set(pages)) == 43
    assert not any(path.endswith((before.ypid, during.ypid)) for path in pages)

    program.run("opt-out", "--remove", during.phone)
    program.run("add", *ACME, "--details", "--websites")  # which queues its visit
    program.run("opt-out", during.phone)
    program.run("resume", "acme")
    visited = {url for (url,) in program.sql("SELECT url FROM websites")}
    assert visited == {each.website for each in listed if each.has_own_website} - {
        before.website, during.website,
    }  # fmt: skip

    program.run("opt-out", "--remove", "typed")
    program.run("resume", "acme")
    assert all(row["latitude"] for row in program.exported())
    assert len(program.sql("SELECT url FROM websites")) == len(visited) + 2


def test_they_reach_a_backup_and_postgresql(program, town, postgres_url):
    program.run(*ACME)
    program.run("opt-out", with_street(town)[0].phone)
    program.run("deliver", "acme", "a.csv", "--limit", 4)
    program.run("backup", "copy.db")
    program.run("copy", "copy.db", db=postgres_url)
    program.settings["db"] = postgres_url
    assert (jobs(program)["acme"]["leads"], jobs(program)["acme"]["undelivered"]) == (44, 40)
    assert "Delivery 2 of" in program.run("deliver", "acme", "b.csv").out


def test_restoring_an_older_backup_keeps_them_and_warns_of_deliveries(program, town):
    program.run(*ACME)
    program.run("backup", "old.db")
    program.run("opt-out", with_street(town)[0].phone)
    program.run("deliver", "acme", "a.csv")
    said = program.run("restore", "old.db").out
    assert "Kept 1 opt-out" in said
    assert "lacks 1 delivery" in said
    assert len(ids(program)) == 44


def test_project_does_the_same(program, town):
    first, second = with_street(town)[:2]
    program.run(*ACME)
    project = Project(program.data, base_url=program.site.url)
    stored = project.opt_out(first.phone, [int(second.phone[2:])])
    assert [(each["name"], each["contacts"]) for each in stored] == [("typed", 2)]
    assert len(list(project.leads())) == 43
    assert project.opt_out(remove="typed") == []
    with pytest.raises(ScrapeError, match="no file, phone"):
        project.opt_out("Joe")


FILTERS = [
    {"merge": True}, {"include_gone": True}, {"gone": True}, {"has_email": True},
    {"has_website": True}, {"has_street": True}, {"no_chains": True}, {"unique_by": "phone"},
    {"limit": 20}, {"sort": "name"}, {"search": "plumb"}, {"new_since": "1d"},
    {"changed_since": "1d"}, {"located_in": "Austin, TX"},
]  # fmt: skip
LAYOUTS = [{}, *({"for_crm": name} for name in ("client", "hubspot", "salesforce", "mail"))]


def test_no_filter_layout_merge_or_door_lets_an_opted_out_contact_out(
    program, town, dashboard, http
):
    """The contacts are spread at random over twins, old values and gone listings."""
    dice, listed = random.Random(26), with_street(town)
    phones = [f"+1512555{n:04}" for n in range(20)]
    emails = [f"box{n}@gmail.com" for n in range(20)]

    def shuffle():
        for each in dice.sample(listed, 25):
            twin = dice.choice(listed)
            town.edits[each.ypid] = {
                "phone": dice.choice(phones), "extra_phones": (dice.choice(phones),),
                "emails": tuple(dice.sample(emails, dice.randrange(3))),
                **({"name": twin.name, "street": twin.street, "zip": twin.zip}
                   if dice.random() < 0.5 else {}),
            }  # fmt: skip
        town.closed = {each.ypid for each in dice.sample(listed, 4)}

    shuffle()
    program.run(*ACME, "--details")
    shuffle()
    program.run("rerun", "acme", "--older-than", "0h")
    project, file = Project(program.data, base_url=program.site.url), program.folder / "out.csv"
    web, folder = http, program.folder
    counted = web.get(f"{dashboard}/api/list").json()["list"]  # before the opt-out
    assert project.deliver("acme", folder / "first.csv", limit=20) == 20

    def command(filters, layout):
        flags = [
            f"--{k.replace('_', '-')}{'' if v is True else f'={v}'}" for k, v in filters.items()
        ]
        flags += [f"--for={name}" for name in layout.values()]
        program.run("export", file, *flags, "--left-out", "why.csv")
        return file.read_text() + (folder / "why.csv").read_text()

    def export(filters, layout):
        project.export(file, job=dice.choice([None, "acme"]), **filters, **layout)
        return file.read_text()

    def leads(filters, layout):
        return json.dumps(list(project.leads(**filters)))

    def download(filters, layout):
        given = {"q" if name == "search" else name: value for name, value in filters.items()}
        asked = given | {"format": "csv", "crm": layout.get("for_crm")}
        return web.get(
            dashboard + web.post(f"{dashboard}/api/export", json=asked).json()["url"]
        ).text

    def the_rest():
        yield download({"list": counted}, {})
        yield web.get(f"{dashboard}/api/page", params={"list": counted}).text
        yield web.get(f"{dashboard}/api/leads").text
        fresh = web.get(f"{dashboard}/api/list").json()
        for each in (counted, fresh["list"]):
            for reason in range(3):
                yield web.get(f"{dashboard}/api/page?list={each}&left_out={reason}").text
        for each in listed:
            yield web.get(f"{dashboard}/api/business", params={"ypid": each.ypid}).text

    barred = [*phones[:2], *emails[:2]]
    spellings = [*barred, *(f"555-{phone[-4:]}" for phone in phones[:2])]
    assert all(any(each in text for each in spellings) for text in list(the_rest())[:3])
    project.opt_out(*barred)
    texts = list(the_rest())
    for door in [command] * 6 + [export, leads, download] * 25:
        filters = {
            k: v for each in dice.sample(FILTERS, dice.randrange(4)) for k, v in each.items()
        }
        texts.append(door(filters, dice.choice(LAYOUTS)))
    project.deliver("acme", folder / "again.csv", again=1)
    project.deliver("acme", folder / "next.csv")
    texts += [(folder / name).read_text() for name in ("again.csv", "next.csv")]
    assert [each for text in texts for each in spellings if each in text] == []
    assert sum("box" in text for text in texts) > 50


@pytest.mark.parametrize(
    ("name", "domain", "is_its_own"),
    [
        ("Joe's Plumbing, Inc.", "joes-plumbing-tx.example", True),
        ("The Smith & Sons Roofing Co", "smithandsons.example", True),
        ("Theo Brandt Law", "theobrandt.example", True),
        ("Acme", "acme.example", True),
        ("Valley Roofing", "valleytel.example", False),
        ("Ace", "acenet.example", False),
    ],
)
def test_a_colleagues_address_removes_a_business_that_has_its_own_mail_domain_and_no_website(
    database, store, name, domain, is_its_own
):
    store({"name": name, "emails": (f"hello@{domain}",)})
    assert left(database, f"lee@{domain}") == ([] if is_its_own else [name])
