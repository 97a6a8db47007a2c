#!/usr/bin/env python3
"""Plays three-turn cases of human recordings to tests/pipecat/lookup_bot.py, with default settings.

From the project's root:  benches/pipecat.py DATA [--seed N] [--keep DIR] [PART_OF_A_ROW...]

DATA holds `emotion/manifest.csv` (file, text, speaker), of English speech, and `noise/manifest.csv` (file, kind). Each
noise is the bot's background in one call over each line, and each call has another speaker. Exits 0 when every call
passes, with each tool's wait measured. Clips whose `intensity` is `strong` are left out.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINES = ["pipecat", "twilio"]
# For each turn of the bot's script: a word of its answer, and whether a tool comes first.
TURNS = [("Friday", True), ("morning", False), ("receipt", True)]
TOOL_MS = 5000


def manifest(folder: Path) -> list[dict[str, str]]:
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        return [{**row, "file": str((folder / row["file"]).resolve())} for row in csv.DictReader(file)]


@contextmanager
def bot(binary: Path, background: str, dbfs: float) -> Iterator[str]:
    """Gives its address."""
    programs = subprocess.run([ROOT / "scripts/python-tools"], check=True, stdout=subprocess.PIPE, text=True).stdout
    command = [Path(programs.strip(), "python"), ROOT / "tests/pipecat/lookup_bot.py", binary, background, str(dbfs)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit("the bot did not start")
        finally:
            server.terminate()


def call(binary: Path, url: str, clips: list[dict[str, str]], out: Path) -> tuple[bool, str]:
    turns = [
        {"user": clip["text"], "audio": clip["file"], "expect": {"says": word}}
        for clip, (word, _) in zip(clips, TURNS, strict=True)
    ]
    case = out.with_suffix(".yaml")
    case.write_text(json.dumps({"id": out.name, "language": "en", "turns": turns}))
    command = [binary, "run", case, "--target", url, "--out", out]
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    if done.returncode != 0:
        return False, f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    found = json.loads((out / "results.json").read_text())["calls"][0]["turns"]
    waits = [(turn["latency_ms"], turn["answer_latency_ms"] or turn["latency_ms"]) for turn in found]
    # The filler begins as the tool does, give or take the bot's own buffers.
    is_right = all(
        abs(answer - first - TOOL_MS * has_tool) < 500
        for (first, answer), (_, has_tool) in zip(waits, TURNS, strict=True)
    )
    return is_right, "  ".join(f"{first:5.0f}/{answer:5.0f}" for first, answer in waits)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*")
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/voicerig")
    parser.add_argument("--seed", type=int, default=1, help="chooses the speakers and their clips")
    parser.add_argument("--dbfs", type=float, default=-40, help="the level of the background")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the runs")
    options = parser.parse_intermixed_args()
    try:
        clips, noises = manifest(options.data / "emotion"), manifest(options.data / "noise")
    except OSError as error:
        parser.error(str(error))
    # Pipecat's VAD does not take every shout or sob for speech, and the bot then rightly fails for not replying.
    clips = [clip for clip in clips if clip.get("intensity") != "strong"]
    rng, speakers = random.Random(options.seed), sorted({clip["speaker"] for clip in clips})
    rng.shuffle(speakers)
    outcomes = []
    print(f"{'':6}{'call':28}ms to the first speech / to the answer, in each turn")
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for number, noise in enumerate(row["file"] for row in noises if row["kind"] == "noise"):
            calls = []
            for index, line in enumerate(LINES, number * len(LINES)):
                own = [clip for clip in clips if clip["speaker"] == speakers[index % len(speakers)]]
                name, chosen = f"{line}-{Path(noise).stem}", rng.sample(own, len(TURNS))
                if not options.rows or any(part in name for part in options.rows):
                    calls.append((name, line, chosen))
            if not calls:
                continue
            with bot(options.bin, noise, options.dbfs) as address:
                for name, line, chosen in calls:
                    is_right, seen = call(options.bin, f"{line}+ws://{address}/{line}", chosen, work / name)
                    outcomes.append(is_right)
                    print(f"{'ok' if is_right else 'WRONG':6}{name:28}{seen}", flush=True)
    print(f"{sum(outcomes)} of {len(outcomes)} calls passed")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
