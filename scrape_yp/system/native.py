"""All that differs by operating system. `posix.py` says what each name means."""

import sys

if sys.platform == "win32":
    from scrape_yp.system.windows import (
        BOOT_SESSION,
        CHILD_EXIT,
        HANG_UP,
        KILLED,
        PIPE_ENCODING,
        PYTHON,
        alone_with,
        forbidden_in,
        is_broken_pipe,
        is_root,
        is_suspended,
        lock,
        message_pipe,
        notice_hang_up,
        quote,
        spawn,
        unlock,
        unmask,
    )
else:
    from scrape_yp.system.posix import (
        BOOT_SESSION,
        CHILD_EXIT,
        HANG_UP,
        KILLED,
        PIPE_ENCODING,
        PYTHON,
        alone_with,
        forbidden_in,
        is_broken_pipe,
        is_root,
        is_suspended,
        lock,
        message_pipe,
        notice_hang_up,
        quote,
        spawn,
        unlock,
        unmask,
    )

__all__ = [
    "BOOT_SESSION", "CHILD_EXIT", "HANG_UP", "KILLED", "PIPE_ENCODING", "PYTHON", "alone_with",
    "forbidden_in", "is_broken_pipe", "is_root", "is_suspended", "lock", "message_pipe",
    "notice_hang_up", "quote", "spawn", "unlock", "unmask",
]  # fmt: skip
