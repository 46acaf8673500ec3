"""Telling people and scripts how a crawl is going, and why it gave what it gave."""
