"""A visit to each practice website finds the owner that the website is known to have."""

from urllib.request import ProxyHandler, build_opener

from scrape_yp.leads.company import Company
from scrape_yp.practice.websites import Style, Websites
from scrape_yp.sources.website.page import read_page
from scrape_yp.sources.website.visit_steps import MORE_PAGES, next_page, result_of

MIX = dict.fromkeys([Style.LINK_AT_HOME, Style.TEXT_ON_CONTACT_PAGE, Style.ONLY_A_FORM], 1)


def visit(url):
    pages, tried = [], []
    while url and len(tried) <= MORE_PAGES:
        with build_opener(ProxyHandler({})).open(url, timeout=10) as answer:
            pages.append(read_page(answer.read(), url, with_people=True))
        tried.append(url)
        url = next_page(pages, tried, wants_person=True)
    return result_of(tried[0], pages, [], None).finding


def test_a_visit_finds_the_known_owner(server):
    websites = Websites(server, 10, MIX)
    owners = []
    for ypid in range(60):
        business = websites.hosting(Company(str(ypid), "Maple Plumbing", website="listed"))
        finding = visit(business.website)
        assert finding.person == websites.owner(business)
        assert finding.emails[:1] == websites.visited(business).emails
        owners += filter(None, [finding.person])
    assert 15 <= len(owners) <= 33
    assert any(owner.email for owner in owners)
