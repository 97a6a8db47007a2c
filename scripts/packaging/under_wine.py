#!/usr/bin/env python3
"""Runs each offline command with the Linux build and with the Windows build under Wine, and fails if they differ.

Usage: under_wine.py LINUX_PROGRAM WINDOWS_PROGRAM
"""

import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import wave
from array import array
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COPIED = {
    "v1": "tests/fixtures/v1",
    "cases": "cases",
    "audio-corpus": "audio-corpus",
    "replies.csv": "tests/data/replies.csv",
}
# Each with the exit code that it must give.
COMMANDS = [
    (0, "init project"),
    (0, "check project/cases"),
    (0, "check cases"),
    (2, "check absent.yaml"),
    (0, "models verify base"),
    (0, "wer --json --language zh 我要买票 我要卖票"),
    (0, "transcribe --json audio-corpus/en/late-parcel.flac audio-corpus/zh/late-parcel.flac"),
    (0, "prosody --json audio-corpus/en/late-parcel.flac"),
    (1, "score --json replies.csv"),
    (0, "mine --json call.wav"),
    (0, "analyze --json call.wav"),
    (0, "corpus summary --json v1/corpus"),
    (0, "judge --json --as-recorded v1/run"),
    (0, "report v1/run"),
    (0, "baseline v1/run --out frozen"),
    (0, "compare --json frozen v1/run"),
    (0, "history --json v1/run"),
]


def differences(linux: object, windows: object, place: str) -> Iterator[str]:
    """The two systems' mathematical libraries round differently, and their paths have other separators."""
    if isinstance(linux, dict) and isinstance(windows, dict) and linux.keys() == windows.keys():
        for key in linux:
            yield from differences(linux[key], windows[key], f"{place}.{key}")
    elif isinstance(linux, list) and isinstance(windows, list) and len(linux) == len(windows):
        for index, pair in enumerate(zip(linux, windows, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif isinstance(linux, float) and isinstance(windows, float):
        if not math.isclose(linux, windows, rel_tol=0.01, abs_tol=0.02):
            yield f"{place}: {linux} and {windows}"
    elif linux != (windows.replace("\\", "/") if isinstance(windows, str) else windows):
        yield f"{place}: {linux!r} and {windows!r}"


def write_call(folder: Path) -> None:
    """The stored call's two tracks, as one file."""
    tracks = []
    for name in ("caller", "bot"):
        with wave.open(str(folder / f"v1/run/calls/001-parcel/{name}.wav")) as track:
            parameters = track.getparams()
            tracks.append(array("h", track.readframes(parameters.nframes)))
    with wave.open(str(folder / "call.wav"), "w") as call:
        call.setparams(parameters._replace(nchannels=2))
        call.writeframes(array("h", [sample for pair in zip(*tracks, strict=False) for sample in pair]))


def start_wine(prefix: Path) -> dict[str, str]:
    """Gives the environment. Wine 8 lacks the library that Rust takes random numbers from, so one forwards to the older."""
    cache = os.environ.get("VOICERIG_CACHE", Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "voicerig"))
    environment = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "VOICERIG_CACHE": f"Z:{cache}"}
    subprocess.run(["wineboot", "--init"], env=environment, check=True, capture_output=True)
    library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        exports = prefix / "forward.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-shared", "-o", library, exports], check=True)
    return environment


def run(program: list[str], command: str, folder: Path, environment: dict[str, str]) -> dict[str, object]:
    environment = {**environment, "VOICERIG_SECOND_OPINION": "off", "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        [*program, *shlex.split(command)], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    printed = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in command else None
    files = sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))
    return {"exit": done.returncode, "json": printed, "files": files}


def main() -> int:
    linux, windows = (str(Path(name).resolve()) for name in sys.argv[1:])
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        wine = start_wine(Path(scratch, "wine"))
        sides = [([linux], Path(scratch, "linux"), dict(os.environ)), (["wine", windows], Path(scratch, "窗 口"), wine)]
        for _, folder, _ in sides:
            for name, source in COPIED.items():
                (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, folder / name)
            write_call(folder)
        for code, command in COMMANDS:
            expected, found = (run(program, command, *rest) for program, *rest in sides)
            faults = list(differences({**expected, "exit": code}, found, ""))
            print("DIFFERS" if faults else "same   ", command, *faults[:5], sep="\n    " if faults else " ", flush=True)
            failures += bool(faults)
        subprocess.run(["wineserver", "--wait"], env=wine, check=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
