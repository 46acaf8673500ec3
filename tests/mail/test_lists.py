"""What a list says of an e-mail address, and the layouts that pair one with a name."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp import Project
from scrape_yp.db.businesses import mail_domains
from scrape_yp.leads import mailing
from scrape_yp.leads.company import Company
from scrape_yp.leads.filters import Filter
from tests.deliveries.conftest import sheet
from tests.harness import stored_leads
from tests.jobs.conftest import rows_in

SMITH = Company(
    "1", "Smith Brothers Plumbing", city="Round Rock", domain="smithbros.example",
    categories=("Plumbers",),
)  # fmt: skip
JANE = {"contact_first_name": "Jane", "contact_last_name": "Roe", "contact_title": "Owner"}


@pytest.mark.parametrize(
    "email",
    [
        "info@smithbros.example", "office2@smithbros.example", "billing@smithbros.example",
        "smithbros@gmail.com", "smithbrothersplumbing@yahoo.com", "sbplumbing99@gmail.com",
        "roundrock@smithbros.example", "service.north@smithbros.example",
    ],
)  # fmt: skip
def test_generic_addresses(email):
    assert mailing.type_of(email, SMITH) == "generic"


@pytest.mark.parametrize(
    "email", ["jane@smithbros.example", "jsmith@smithbros.example", "jane.roe@gmail.com"]
)
def test_personal_addresses(email):
    assert mailing.type_of(email, SMITH) == "personal"


@pytest.mark.parametrize(
    ("domain", "meant"),
    [
        ("gmial.com", "gmail.com"), ("gmail.con", "gmail.com"), ("gmail.co", "gmail.com"),
        ("yahooo.com", "yahoo.com"), ("hotmal.com", "hotmail.com"), ("gmail.com", None),
        ("ymail.com", None), ("mail.com", None), ("email.com", None), ("smithbros.example", None),
    ],
)  # fmt: skip
def test_a_typo_of_a_big_host_is_noted(domain, meant):
    assert mailing.typo_note(f"a@{domain}", SMITH) == (
        meant and f"{domain} may be a typo of {meant}"
    )


def test_a_typo_is_never_corrected(database, store):
    store({"emails": ("joe@gmial.com",)})
    (lead,) = stored_leads(database)
    assert (lead.email, lead.email_note) == (
        "joe@gmial.com",
        "gmial.com may be a typo of gmail.com",
    )


@given(st.lists(st.sampled_from(["a@ok", "b@ok", "a@dead", "b@dead", "a@new"]), unique=True))
def test_a_dead_address_is_first_only_if_all_are(emails):
    ordered = mailing.living_first(tuple(emails), {"ok": "domain_ok", "dead": "domain_dead"})
    living = [email for email in emails if "dead" not in email]
    assert list(ordered) == living + [email for email in emails if email not in living]


def test_a_merged_row_takes_its_other_listings_living_address(database, store):
    same = {"phone": "512-555-0101", "street": "1 Main St"}
    store(
        same | {"emails": ("a@dead.example",), "yp_url": "http://127.0.0.1/1"},
        same | {"emails": ("b@good.example",), "yp_url": "http://127.0.0.1/2"},
    )
    mail_domains.save(database, {"dead.example": "domain_dead"})
    (lead,) = stored_leads(database, filters=Filter(merge=True, mailable=True))
    assert (lead.email, lead.company.email_source) == ("b@good.example", "http://127.0.0.1/2")


@pytest.fixture
def exported(database, db, store, tmp_path):
    store(
        {"name": "Own", "emails": ("info@a.example", "jane@a.example"), **JANE,
         "contact_email": "jane@a.example"},
        {"name": "Desk", "emails": ("info@b.example",), **JANE},
        {"name": "Colleague", "emails": ("bob@c.example",), **JANE},
        {"name": "Lapsed", "emails": ("info@dead.example",)},
        {"name": "None"},
        {"name": "Repeat", "emails": ("info@b.example",)},
        {"name": "Hidden repeat", "emails": ("x@dead.example", "bob@c.example")},
        {"name": "Own is dead", "emails": ("jane@dead.example", "info@d.example"), **JANE,
         "contact_email": "jane@dead.example"},
    )  # fmt: skip
    mail_domains.save(database, {"dead.example": "domain_dead"})

    def export(**options):
        Project(tmp_path, db=db).export(tmp_path / "out.csv", **options)
        return rows_in(tmp_path / "out.csv")

    return export


def test_a_file_for_mail_has_each_usable_address_once_with_the_name_that_goes_with_it(exported):
    rows = exported(for_crm="mail")
    assert list(rows[0]) == ["Email", "First name", "Last name", "Company", "Website", "Town"]
    assert [(row["Company"], row["Email"], row["First name"]) for row in rows] == [
        ("Own", "jane@a.example", "Jane"),
        ("Desk", "info@b.example", "Jane"),
        ("Colleague", "bob@c.example", ""),
        ("Own is dead", "info@d.example", "Jane"),
    ]
    assert len(exported(for_crm="mail", limit=4)) == 4


def test_the_crms_get_the_name(exported):
    own, _, _, lapsed, *_ = exported(for_crm="salesforce")
    assert (own["First Name"], own["Last Name"], own["Title"]) == ("Jane", "Roe", "Owner")
    assert (lapsed["First Name"], lapsed["Last Name"]) == ("", "Lapsed")
    own, *_ = exported(for_crm="hubspot")
    assert (own["First name"], own["Last name"], own["Email"]) == ("Jane", "Roe", "jane@a.example")


def test_a_clients_list_names_the_contact_only_if_it_has_one(exported):
    assert "Jane Roe" in {row["Contact"] for row in exported(for_crm="client")}
    assert "Contact" not in exported(for_crm="client", search="Lapsed")[0]


def test_so_does_a_clients_workbook(exported, db, tmp_path):
    Project(tmp_path, db=db).export(path := tmp_path / "out.xlsx", for_crm="client")
    assert "Jane Roe" in [cell for row in sheet(path) for cell in row]
