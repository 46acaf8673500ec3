"""How long to wait before trying again."""

import math
import random
from dataclasses import dataclass
from typing import Self

from scrape_yp.settings import Settings


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """Capped exponential back-off with jitter. Delays are in seconds."""

    max_attempts: int = 5
    base_delay: float = 2
    max_delay: float = 60
    multiplier: float = 2
    jitter: float = 0.5

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(
            settings.retry_max_attempts,
            settings.retry_base_delay,
            settings.retry_max_delay,
            settings.retry_multiplier,
            settings.retry_jitter,
        )

    def delay(self, earlier_failures: int) -> float:
        """`min(base * multiplier ** n, max)`, plus a random share of that, up to `jitter`."""
        try:
            grown = self.base_delay * math.pow(self.multiplier, earlier_failures)
        except OverflowError:  # a thousand failures into a long outage
            grown = self.max_delay if self.base_delay else 0
        return min(grown, self.max_delay) * (1 + random.uniform(0, self.jitter))
