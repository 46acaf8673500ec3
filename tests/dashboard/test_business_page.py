from playwright.sync_api import expect

from tests.harness import PLUMBERS
from tests.lists.conftest import edited
from tests.websites.conftest import Listed, mailto


def test_each_email_address_has_its_own_source(web, enter, tab):
    website = web.site({"/": mailto("joe@joes.example")})
    directory = web.program.site.directory = edited(Listed)([website])
    directory.edits["10000000"] = {"emails": ("office@joes.example",)}
    web.program.run(*PLUMBERS, "--websites", "--details")
    enter()
    tab.evaluate("location.hash = '#business?ypid=10000000'")
    links = tab.locator("#business dd div", has_text="@joes.example").locator("a")
    expect(links).to_have_text([web.program.exported()[0]["yp_url"], f"{website}/"])
