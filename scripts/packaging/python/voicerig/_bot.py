"""Keeps the user's bot running across several runs."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ._program import Argument, RigFault

POLL_S = 0.05
GRACE_S = 5
LINES_QUOTED = 20


class Bot:
    """Starts `command`, and returns once it has printed a line with `ready_text`, or listens on `port` of localhost.

    Its output goes to `log`. `stop`, or the end of a `with` block, ends it and its children.
    """

    ready_line: str
    """The line that held `ready_text`, which may name the port that the bot chose."""

    def __init__(
        self,
        command: Sequence[Argument],
        *,
        log: Argument,
        ready_text: str | None = None,
        port: int | None = None,
        timeout_s: float = 120,
        cwd: Argument | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        __tracebackhide__ = True
        if isinstance(command, str):
            raise TypeError('give the command as a list, such as ["python", "bot.py"]')
        if not ready_text and port is None:
            raise TypeError("give `ready_text` or `port`, to tell when the bot is ready")
        if port is not None and _listens(port):
            raise RigFault(f"something already listens on port {port}, and would be tested in place of the bot")
        self.log, self.ready_line, self._is_stopped = Path(log), "", False
        with self.log.open("wb") as output:
            self._process = subprocess.Popen(
                command,
                cwd=cwd,
                # Python would otherwise hold back what it prints to a file.
                env={**os.environ, "PYTHONUNBUFFERED": "1", **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            self._wait_until_ready(ready_text, port, timeout_s)
        except BaseException:
            self.stop()
            raise

    def _wait_until_ready(self, ready_text: str | None, port: int | None, timeout_s: float) -> None:
        __tracebackhide__ = True
        deadline = time.monotonic() + timeout_s
        while True:
            status = self._process.poll()
            lines = self.log.read_text("utf-8", "replace").split("\n")
            if ready_text:
                self.ready_line = next((line for line in lines[:-1] if ready_text in line), "")
            if status is None and (not ready_text or self.ready_line) and (port is None or _listens(port)):
                return
            if status is not None or time.monotonic() > deadline:
                cause = f"was not ready in {timeout_s:g} s" if status is None else f"stopped with status {status}"
                raise RigFault("\n".join([f"the bot {cause}; see {self.log}", *lines[-LINES_QUOTED:]]).strip())
            time.sleep(POLL_S)

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._is_stopped = True
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._process.pid)], capture_output=True, check=False)
        else:
            # macOS answers with a PermissionError once only dead processes are left.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(GRACE_S)
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def __enter__(self) -> "Bot":  # noqa: PYI034, since Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _listens(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=1).close()
    except OSError:
        return False
    return True
