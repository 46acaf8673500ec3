"""Crawlee, resuming through its SQL storage. With no arguments, it writes rows.jsonl instead."""

import asyncio
import json
import sys
from pathlib import Path

import fields
from crawlee.configuration import Configuration
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import SqlStorageClient


async def handle(context: ParselCrawlingContext) -> None:
    await context.push_data(list(fields.rows(context.selector)))
    if url := fields.next_url(context.selector, context.request.url):
        await context.add_requests([url])


async def main(first_pages: list[str]) -> None:
    async with SqlStorageClient() as storage:
        crawler = ParselCrawler(
            request_handler=handle,
            storage_client=storage,
            configuration=Configuration(purge_on_start=False),
            respect_robots_txt_file=True,
        )
        if first_pages:
            await crawler.run(first_pages, purge_request_queue=False)
            return
        dataset = await crawler.get_dataset()
        lines = [json.dumps(row) + "\n" async for row in dataset.iterate_items()]
        Path("rows.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
