"""The queue of targets: claims and their order, leases, failures, and each host's state."""
