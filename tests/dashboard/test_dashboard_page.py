"""The dashboard in a real browser, beside a real crawl."""

import re
import signal

import openpyxl
import psutil
from playwright.sync_api import expect

from scrape_yp.practice import faults
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import Stall, rewrite, serve

ATTACK = "<script>window.hit=1</script><img src=x onerror=window.hit=1>"


def test_the_counts_move_and_a_killed_worker_is_replaced(program, dashboard, tab, page_three):
    page_five = Stall()
    program.site.break_(page_five, "page=5")
    tab.goto(dashboard)
    expect(tab.locator("#health")).to_contain_text("No crawl is running")
    assert not program.data.exists()

    program.start(*PLUMBERS, workers=1, heartbeat_interval=0.2, request_timeout=99)
    businesses = tab.locator(".figure").first
    expect(businesses).to_have_text("60")
    expect(tab.locator("#workers")).to_contain_text(f"fetching {page(3)}")
    psutil.Process(killed := program.holder_of()).kill()
    expect(businesses).to_have_text("120")
    expect(tab.locator("#workers")).to_contain_text(f"pid {program.holder_of()}")
    expect(tab.locator("#workers")).not_to_contain_text(f"pid {killed}")
    page_five.release()
    expect(tab.locator("#health")).to_contain_text("Finished")
    expect(tab.locator("#fill")).to_contain_text("phone100%")
    assert tab.locator("#pages-chart rect").count() > 0


def test_a_pause_is_explained_and_the_page_reconnects_by_itself(program, start_dashboard, tab):
    server, url = start_dashboard()
    program.site.break_(faults.status(429, "600"), "page=2")
    program.start(*PLUMBERS, give_up_after=9999)
    tab.goto(url)
    expect(tab.locator("#health")).to_contain_text(re.compile(r"carries on by itself in \d+ min"))
    expect(tab.locator(".figure").last).to_have_text("10 min")
    expect(tab.locator("#failures")).to_contain_text("RATE_LIMIT")
    server.process.send_signal(signal.SIGSTOP)
    expect(tab.locator("#health")).to_contain_text("The dashboard is not answering")
    server.kill_all()
    expect(tab.locator("#link")).to_have_text("Reconnecting")
    start_dashboard(url.rpartition(":")[2])
    expect(tab.locator("#link")).to_have_text("Live")


def test_a_dead_letter_is_retried_from_the_keyboard_and_its_page_is_only_text(
    program, dashboard, tab
):
    program.site.break_(serve(ATTACK.encode(), 404), "page=2", times=2)
    program.run(*PLUMBERS, expect=1)
    tab.goto(dashboard)
    tab.get_by_text("History").press("Enter")
    expect(tab.locator("#dead-letters li").first).to_contain_text("page 2: NOT_FOUND")
    with tab.expect_popup() as kept:
        tab.keyboard.press("Tab")
        tab.keyboard.press("Enter")
    expect(kept.value.locator("body")).to_have_text(ATTACK)

    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("#dead-letters")).to_be_hidden()
    expect(tab.locator("#health")).to_contain_text("Finished")
    program.assert_has_truth(FIRST_PAGE)


def test_leads_are_paged_searched_and_downloaded_and_markup_in_a_name_is_text(
    program, dashboard, tab, tmp_path
):
    escaped = ATTACK.replace("<", "&lt;").encode()
    program.site.break_(rewrite((b"Plumbers 7</span>", escaped + b"</span>")))
    program.run(*PLUMBERS)
    tab.goto(dashboard)
    tab.get_by_role("link", name="Leads", exact=True).press("Enter")
    rows = tab.locator("#lead-list tbody tr")
    for count in (50, 50, 40):
        expect(rows).to_have_count(count)
        first = rows.first.inner_text()
        tab.get_by_role("button", name="Next").press("Enter")
        if count == 50:
            expect(rows.first).not_to_have_text(first, use_inner_text=True)

    tab.get_by_label("Find a business").fill("<SCRIPT>")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(ATTACK)
    assert tab.evaluate("window.hit") is None
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download XLSX").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    _, row = openpyxl.load_workbook(tmp_path / "leads.xlsx")["Leads"].values
    assert row[0].endswith(ATTACK)
    expect(tab.locator("#export-result")).to_contain_text("Wrote 1 business to leads.xlsx.")


def test_another_website_can_neither_read_it_nor_act_through_it(program, dashboard, tab):
    program.run("add", *ALL_FOUR)
    tab.goto(f"{program.site.url}/robots.txt")
    outcomes = tab.evaluate(
        """async (url) => {
            const body = JSON.stringify({categories: ["spam"], places: ["Waco, TX"]});
            const post = {method: "POST", mode: "no-cors", body};
            await fetch(`${url}/api/searches`, post).catch(() => 0);
            const socket = new WebSocket(`${url.replace("http", "ws")}/live`);
            return Promise.all([
                new Promise((done) => (socket.onmessage = socket.onerror = (e) => done(e.type))),
                fetch(`${url}/api/leads`).then(() => "read", () => "error"),
            ]);
        }""",
        dashboard,
    )
    assert outcomes == ["error", "error"]
    assert len(program.targets("id")) == 4
