"""`voicerig run`, and its results."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from ._program import FAILED, PASSED, Argument, RigFault, execute

Verdict = Literal["pass", "fail", "inconclusive"]


class Check(TypedDict):
    name: str
    outcome: Literal["pass", "fail", "inconclusive", "not_observed", "skipped"]
    reason: str


class Turn(TypedDict):
    """The commonest fields. `None` means not observed."""

    user: str | None
    heard: str | None
    reply_text: str | None
    latency_ms: float | None
    checks: list[Check]


class Call(TypedDict):
    case: str
    verdict: Verdict
    rig_fault: str | None
    checks: list[Check]
    turns: list[Turn]


@dataclass(frozen=True)
class Run:
    verdict: Verdict
    folder: Path
    results: dict[str, Any] = field(repr=False)
    """The whole of results.json."""
    output: str = field(repr=False)
    """Each call turn by turn, and the totals, as the terminal shows them."""
    messages: str = field(repr=False)
    """Progress, warnings and errors."""

    @property
    def calls(self) -> list[Call]:
        calls: list[Call] = self.results["calls"]
        return calls

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def __bool__(self) -> bool:
        """So that `assert run` cannot pass a bot that failed."""
        return self.verdict == "pass"

    def __str__(self) -> str:
        # Why a run stopped short, or has no report, is only in the messages.
        is_whole = self.verdict != "inconclusive" and self.report.exists()
        parts = [self.output, "" if is_whole else self.messages, f"Report: {self.report}"]
        return "\n\n".join(part.strip() for part in parts if part.strip())

    def assert_passed(self) -> None:
        """Raises `AssertionError` with the turns, their words and the report, also for an inconclusive run."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(str(self))


def run(
    cases: Argument | Iterable[Argument],
    *,
    target: str,
    out: Argument,
    options: Iterable[Argument] = (),
    cwd: Argument | None = None,
) -> Run:
    """Calls `target` with case files or folders, and records into the new folder `out`.

    `options` are further arguments of `voicerig run`. Paths and voicerig.toml are looked for from `cwd`.
    """
    __tracebackhide__ = True
    paths = [cases] if isinstance(cases, str | os.PathLike) else list(cases)
    folder = Path(cwd or "", out).absolute()
    finished = execute(["run", f"--target={target}", "--out", folder, *options, "--", *paths], cwd)
    try:
        results = json.loads((folder / "results.json").read_bytes())
    except FileNotFoundError:
        raise RigFault(f"nothing was judged\n{finished.stderr}".strip()) from None
    # A resumed run that stops early leaves earlier results, so the file alone is no verdict.
    verdicts: dict[tuple[int, str], Verdict] = {(PASSED, "pass"): "pass", (FAILED, "fail"): "fail"}
    verdict = verdicts.get((finished.returncode, results["verdict"]), "inconclusive")
    return Run(verdict, folder, results, finished.stdout, finished.stderr)
