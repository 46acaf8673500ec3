"""The web page: a process of its own that reads the crawl's database."""
