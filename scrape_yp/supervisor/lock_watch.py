"""Noticing a lock that its holder does not let go. Such a holder stops every worker."""

from collections.abc import Collection

from scrape_yp.supervisor.child import Child
from scrape_yp.system import liveness
from scrape_yp.system.locks import FileLock, Hold

_STALLED_AFTER = 0.2  # a healthy hold lasts milliseconds
_ACT_AFTER = 1.0


class LockWatch:
    def __init__(self, lock: FileLock, hang_timeout: float) -> None:
        self.stalled = False
        self.overdue = False
        self._lock = lock
        self._hang_timeout = hang_timeout
        self._hold: Hold | None = None
        self._since = 0.0
        self._named = False

    def look(self, now: float, children: Collection[Child]) -> str | None:
        """Kill a child that is stuck with the lock, or name a stranger that is.

        Returns what the operator should be told, and raises `LockBusy` once a stranger has kept
        the lock for `hang_timeout`.
        """
        hold = self._lock.current_hold()
        if hold != self._hold:
            self._hold, self._since, self._named = hold, now, False
        held_for = now - self._since
        self.stalled = hold is not None and held_for >= _STALLED_AFTER
        self.overdue = hold is not None and held_for >= self._hang_timeout
        if hold is None or held_for < min(_ACT_AFTER, self._hang_timeout):
            return None

        # A holder that froze before it could sign the lock is one of the frozen.
        culprits = [
            child
            for child in children
            if (child.pid == hold.pid and self.overdue)
            or (hold.pid in (child.pid, 0) and liveness.is_frozen(child.pid))
        ]
        for child in culprits:
            child.kill(f"was stuck while it held {self._lock.path.name}")
        if culprits or any(child.pid == hold.pid for child in children):
            return None
        if self.overdue:
            raise self._lock.busy(hold)
        if self._named:
            return None
        self._named = True
        return f"Waiting for {hold.holder()}, which holds the lock {self._lock.path}."
