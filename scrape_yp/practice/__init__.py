"""A loopback directory of made-up businesses, with faults on demand; and the kill -9 drill."""
