"""Scrapy, set up as its page on broad crawls advises, looking for an address on each website.

Its argument is how many requests may be under way, and its stdin holds the URLs. As scrape-yp
does, it obeys robots.txt, leaves a second between two requests to one website, and goes to the
contact page only if it has no address yet.
"""

import re
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import scrapy
from scrapy.crawler import AsyncCrawlerProcess

_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_SHOWN = "//body/*[not(self::script or self::footer)]"


def _slot(url: str) -> dict[str, str]:
    """The made-up websites differ only by their port."""
    return {"download_slot": urlsplit(url).netloc}


def _is_on(website: str, url: str) -> bool:
    """Saved pages have links to real hosts."""
    return urlsplit(url).netloc == urlsplit(website).netloc


class SlotForRobots:
    def process_request(self, request: Any) -> None:
        request.meta.update(_slot(request.url))


class Addresses(scrapy.Spider):
    name = "addresses"

    async def start(self) -> Any:
        for url in sys.stdin.read().split():
            yield scrapy.Request(url, meta=_slot(url), cb_kwargs={"website": url})

    def parse(self, response: Any, website: str) -> Iterator[Any]:
        shown = response.xpath(_SHOWN)
        links = shown.xpath("descendant-or-self::a[starts-with(@href, 'mailto:')]/@href").getall()
        text = " ".join([*links, *shown.xpath("string()").getall()]).replace(" [at] ", "@")
        contact = response.xpath("//a[contains(., 'Contact')]/@href").get()
        if found := _ADDRESS.search(text):
            yield {"website": website, "email": found[0]}
        elif contact and response.url == website and _is_on(website, response.urljoin(contact)):
            yield response.follow(contact, meta=_slot(website), cb_kwargs={"website": website})


if __name__ == "__main__":
    process = AsyncCrawlerProcess(
        {
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
            "DEPTH_PRIORITY": 1,
            "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
            "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
            "REACTOR_THREADPOOL_MAXSIZE": 20,
            "LOG_LEVEL": "INFO",
            "COOKIES_ENABLED": False,
            "RETRY_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "DOWNLOAD_TIMEOUT": 15,
            "CONCURRENT_REQUESTS": int(sys.argv[1]),
            "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
            "DOWNLOAD_DELAY": 1,
            "DOWNLOAD_DELAY_JITTER": 0,
            "ROBOTSTXT_OBEY": True,
            "DOWNLOADER_MIDDLEWARES": {SlotForRobots: 1},
            "FEEDS": {"rows.jsonl": {"format": "jsonlines"}},
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Addresses)
    process.start()
