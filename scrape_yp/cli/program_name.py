"""The program's name, as the user would type it."""

import sys
from pathlib import Path

from scrape_yp.system import native


def program_name() -> str:
    script = Path(sys.argv[0])
    if script.name == "run.py":
        return f"python {native.quote(str(script))}"
    if script.parent.name == "scripts":
        return f"python {native.quote(str(script.parent.with_name('run.py')))}"
    return "scrape-yp"
