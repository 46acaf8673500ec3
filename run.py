"""Run scrape-yp from a checkout: `python run.py --help`."""

from scrape_yp.cli import main

if __name__ == "__main__":
    main()
