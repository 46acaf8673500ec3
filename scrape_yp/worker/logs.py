"""One log file for each process. A shared one would need a lock that a kill could leave stuck."""

from loguru import logger

from scrape_yp.settings import Settings
from scrape_yp.worker.files import LOGS, LineFile


def log_to_file(settings: Settings, name: str) -> None:
    logger.remove()
    logger.add(
        LineFile(LOGS.path(settings) / f"{name}.log"),
        format="{time:YYYY-MM-DD HH:mm:ss.SSS} {level: <7} {message}",
        diagnose=False,  # it would print local variables, passwords among them
        backtrace=False,
    )
