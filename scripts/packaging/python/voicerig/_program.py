"""Finds the program, runs it, and turns its exit codes into exceptions."""

import json
import os
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

Argument = str | os.PathLike[str]

PASSED, FAILED, BAD_INPUT, INCONCLUSIVE = range(4)


class Error(Exception):
    """The program gave no result."""


class BadInput(Error):
    """A file, a target or an option is wrong."""


class RigFault(Error):
    """The rig could not do its work, which says nothing about the bot."""


@cache
def program() -> Path:
    """The program that came with this package, whether or not it is on the PATH."""
    name = "voicerig.exe" if os.name == "nt" else "voicerig"
    recorded = [Path(file.locate()) for file in metadata.files("voicerig") or [] if file.name == name]
    # `pip install --target` moves it here, and records another place.
    for path in [Path(__file__).parent.parent / "bin" / name, *recorded]:
        if path.is_file():
            return path.resolve()
    raise RigFault(f"{name} is missing from this Python environment; install the wheel again")


def execute(arguments: Iterable[Argument], cwd: Argument | None) -> subprocess.CompletedProcess[str]:
    """Gives what the program printed, if it exited with a verdict."""
    __tracebackhide__ = True
    # In a session of its own it gets one request to stop. On a second it would leave a bot that it started running.
    with subprocess.Popen(
        [program(), *arguments],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate()
        except BaseException:
            process.terminate()
            process.communicate()
            raise
    if process.returncode == BAD_INPUT:
        raise BadInput(stderr.strip() or stdout.strip())
    if process.returncode not in (PASSED, FAILED, INCONCLUSIVE):
        raise RigFault(f"voicerig ended with status {process.returncode}\n{stderr}".strip())
    return subprocess.CompletedProcess("voicerig", process.returncode, stdout, stderr)


def query(command: str, *arguments: Argument, cwd: Argument | None = None) -> list[dict[str, Any]]:
    """Runs a command with `--json`, such as `query("analyze", "call.wav")`, and gives an object for each line.

    A failed bot is a result to read. Bad input, a rig fault and an inconclusive result raise.
    """
    __tracebackhide__ = True
    finished = execute([*command.split(), "--json", *arguments], cwd)
    if finished.returncode == INCONCLUSIVE:
        raise RigFault(f"{finished.stderr}{finished.stdout}".strip())
    # Not `splitlines`, which also splits at characters that JSON leaves unescaped.
    return [json.loads(line) for line in finished.stdout.split("\n") if line]
