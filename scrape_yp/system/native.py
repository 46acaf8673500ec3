"""All that differs by operating system. `posix.py` says what each name means.

mypy runs for each system, so it finds any name that one of the two modules lacks.
"""

import sys

if sys.platform == "win32":
    from scrape_yp.system.windows import *  # noqa: F403
else:
    from scrape_yp.system.posix import *  # noqa: F403
