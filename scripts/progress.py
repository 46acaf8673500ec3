"""The same as `python run.py progress`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from scrape_yp.cli import main

    main(["progress", *sys.argv[1:]])
