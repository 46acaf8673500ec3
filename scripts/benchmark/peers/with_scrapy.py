"""Scrapy, resuming through JOBDIR. The arguments are the first pages; rows go to rows.jsonl."""

import sys
from collections.abc import Iterator
from typing import Any

import fields
import scrapy
from scrapy.crawler import AsyncCrawlerProcess


class Listings(scrapy.Spider):
    name = "listings"
    start_urls = sys.argv[1:]

    def parse(self, response: Any) -> Iterator[Any]:
        yield from fields.rows(response)
        if url := fields.next_url(response, response.url):
            yield response.follow(url)


if __name__ == "__main__":
    process = AsyncCrawlerProcess(
        {
            "JOBDIR": "job",
            "FEEDS": {"rows.jsonl": {"format": "jsonlines"}},
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "DOWNLOAD_DELAY": 0,
            "LOG_LEVEL": "INFO",
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Listings)
    process.start()
