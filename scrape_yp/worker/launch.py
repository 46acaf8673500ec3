"""The entry point of a worker process: `python -m scrape_yp.worker.launch WORKER_ID`."""

import gc
import os
import sys
import threading


def _exit_with_supervisor() -> None:
    """stdin closes when the supervisor dies, however it dies. Nothing else can hold this up."""
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    orders = sys.stdin.buffer.readline()
    if not orders.endswith(b"\n"):
        return  # the supervisor is gone already
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    os.set_blocking(1, False)

    gc.disable()  # modules are never garbage, so keep the collector from looking through them
    from scrape_yp.worker import loop  # after the thread has started, as this takes a while

    gc.freeze()
    gc.enable()
    loop.main(sys.argv[1], orders)


if __name__ == "__main__":
    main()
