"""The entry point of a worker process: `python -m scrape_yp.worker.launch WORKER_ID`."""

import signal
import sys

from scrape_yp.system import cycle_collector
from scrape_yp.system.children import Lifeline
from scrape_yp.system.signals import Signals


def main() -> None:
    lifeline = Lifeline()
    if lifeline.orders is None:
        return
    with Signals() as stop:
        lifeline.hold(lambda: stop.request(signal.SIGTERM))
        cycle_collector.pause()
        from scrape_yp.worker import loop  # once the lifeline is held, as this takes a while

        cycle_collector.resume()
        loop.main(sys.argv[1], lifeline.orders, stop)


if __name__ == "__main__":
    main()
