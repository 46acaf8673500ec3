"""A worker process. Start reading at `crawler.py`."""
