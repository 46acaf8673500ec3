"""HTTP: the two transports, redirects, proxies and robots.txt. It knows no site."""
