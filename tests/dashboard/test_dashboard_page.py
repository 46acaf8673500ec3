"""The dashboard in a real browser, beside crawls that a terminal has started."""

import re
import signal
from datetime import date

import psutil
from playwright.sync_api import expect

from scrape_yp.practice import faults
from tests.dashboard.conftest import downloaded, health, is_plain, link_in, open_job, press, visit
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import Stall, rewrite, serve

ATTACK = "<script>window.hit=1</script><img src=x onerror=window.hit=1>"
ACME = (*PLUMBERS, "--job", "Acme")


def test_the_counts_move_and_a_killed_worker_is_replaced(program, enter, tab, page_three):
    page_five = Stall()
    program.site.break_(page_five, "page=5")
    enter()
    expect(tab.locator("#welcome")).to_be_visible()
    assert not program.database.exists()

    program.start(*ACME, workers=1, heartbeat_interval=0.2, request_timeout=99)
    leads = tab.locator(".job-row dd").first
    expect(leads).to_have_text("60")
    visit(tab, "For operators")
    expect(tab.locator("#workers")).to_contain_text(f"fetching {page(3)}")
    psutil.Process(killed := program.holder_of()).kill()
    expect(tab.locator("#workers")).to_contain_text(f"fetching {page(5)}")
    expect(tab.locator("#workers")).not_to_contain_text(f"pid {killed}")
    page_five.release()
    expect(tab.locator("#fill")).to_contain_text("Phone100%")
    assert tab.locator("#pages-chart rect").count() > 0
    visit(tab, "Jobs")
    expect(tab.locator(".job-row .state")).to_have_text("Finished")
    expect(leads).to_have_text("140")


def test_a_pause_is_explained_and_the_page_reconnects_by_itself(program, start_dashboard, tab):
    server, url = start_dashboard()
    program.site.break_(faults.status(429, "600"), "page=2")
    program.start(*ACME, give_up_after=9999)
    tab.goto(link_in(server))
    open_job(tab, "Acme")
    health(tab, re.compile(r"carries on by itself in \d+ min.*about 10 min left", re.DOTALL))
    server.process.send_signal(signal.SIGSTOP)
    expect(tab.locator("#trouble")).to_contain_text("The dashboard is not answering")
    server.kill_all()
    expect(tab.locator("#link")).to_have_text("Reconnecting")
    start_dashboard(url.rpartition(":")[2])
    expect(tab.locator("#link")).to_have_text("Live")
    expect(tab.locator("#trouble")).to_be_hidden()


def test_a_failed_search_is_retried_from_the_keyboard_and_its_page_is_only_text(
    program, enter, tab
):
    program.site.break_(serve(ATTACK.encode(), 404), "page=2", times=2)
    program.run(*ACME, expect=1)
    enter()
    open_job(tab, "Acme")
    health(tab, "incomplete")
    tab.locator("#failed summary").press("Enter")
    expect(tab.locator("#failed li").first).to_contain_text("page 2: NOT_FOUND")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("#failed pre")).to_have_text(ATTACK)

    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("#failed")).to_be_hidden()
    expect(tab.locator("#health h3")).to_have_text("Finished")
    program.assert_has_truth(FIRST_PAGE)


def test_leads_are_paged_searched_and_downloaded_and_markup_in_a_name_is_text(program, enter, tab):
    escaped = ATTACK.replace("<", "&lt;").encode()
    program.site.break_(rewrite((b"Plumbers 7</span>", escaped + b"</span>")))
    program.run(*PLUMBERS, "--job", f"Acme {ATTACK}")
    enter()
    open_job(tab, f"Acme {ATTACK}")
    visit(tab, "Get the list")
    rows = tab.locator("#lead-list tbody tr")
    for count in (50, 50, 40):
        expect(rows).to_have_count(count)
        first = rows.first.inner_text()
        tab.get_by_role("button", name="Next", exact=True).press("Enter")
        if count == 50:
            expect(rows.first).not_to_have_text(first, use_inner_text=True)

    tab.get_by_label("Find a business").fill("<SCRIPT>")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(ATTACK)
    assert tab.evaluate("window.hit") is None
    name, (headings, row) = downloaded(tab, program.folder, "Download for Excel")
    assert re.fullmatch(rf"acme-[a-z0-9-]+-{date.today()}\.xlsx", name)
    assert (headings[0], row[0][-len(ATTACK) :]) == ("Business", ATTACK)
    expect(tab.locator("#download")).to_contain_text(f"Wrote 1 business to {name}.")


def test_a_bad_number_in_a_closed_panel_is_shown_and_nothing_is_downloaded(program, enter, tab):
    program.run(*ACME)
    enter()
    visit(tab, "All leads")
    downloads = []
    tab.on("download", downloads.append)
    tab.get_by_text("More filters").click()
    tab.locator("[data-view=leads]").get_by_label("At most").fill("0")
    expect(tab.locator("#lead-count")).to_contain_text("“At most” cannot be used")
    tab.get_by_text("More filters").click()
    tab.get_by_label("Has a phone", exact=True).check()
    press(tab, "Download for Excel")
    expect(tab.locator("#download")).to_contain_text("“At most” cannot be used")
    is_plain(tab)
    tab.locator("[data-view=leads]").get_by_label("At most").fill("7")
    expect(tab.locator("#lead-count h3")).to_have_text("7 businesses")
    assert downloads == []


def test_another_website_can_neither_read_it_nor_act_through_it(program, start_dashboard, tab):
    """Even with the key."""
    program.run("add", *ALL_FOUR)
    tab.goto(f"{program.site.url}/robots.txt")
    outcomes = tab.evaluate(
        """async ([url, key]) => {
            const body = JSON.stringify({categories: ["spam"], places: ["Waco, TX"]});
            const headers = {Authorization: `Bearer ${key}`};
            await fetch(`${url}/api/searches`, {method: "POST", headers, body}).catch(() => 0);
            const socket = new WebSocket(`${url.replace("http", "ws")}/live`, ["bearer", key]);
            return Promise.all([
                new Promise((done) => (socket.onmessage = socket.onerror = (e) => done(e.type))),
                fetch(`${url}/api/leads`, {headers}).then(() => "read", () => "error"),
            ]);
        }""",
        link_in(start_dashboard()[0]).split("/#key="),
    )
    assert outcomes == ["error", "error"]
    assert len(program.targets("id")) == 4
