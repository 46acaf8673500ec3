"""Requests: the two transports, redirects, proxies and robots.txt."""
