"""What `fit.py` and `check.py` share: their arguments, and the rig's answers for each copy of each take."""

import argparse
import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from takes import Copier, Take, people, read

# The share of the melody that a flat take keeps.
FLAT = 0.15
FILES_AT_ONCE = 400

Copy = tuple[Take, float, str]
Apology = dict[str, Any]


@dataclass
class Bench:
    voicerig: str
    people: list[Take]
    copier: Copier

    @classmethod
    def of_arguments(cls, description: str) -> "Bench":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--ravdess", type=Path, required=True, help="RAVDESS's speech, as published")
        parser.add_argument(
            "--casia", type=Path, required=True, help="CASIA's emotional speech, as SPEAKER/EMOTION/*.wav"
        )
        parser.add_argument("--aishell", type=Path, required=True, help="clips with a manifest.csv of file and speaker")
        parser.add_argument("--rooms", type=Path, required=True, nargs="+", help="impulse responses")
        parser.add_argument("--noises", type=Path, default=[], nargs="+", help="recordings to add, for check.py")
        parser.add_argument("--work", type=Path, default=Path("target/delivery"), help="keeps the copies for next time")
        parser.add_argument("--bin", default="target/release/voicerig")
        given = parser.parse_args()
        given.work.mkdir(parents=True, exist_ok=True)
        copier = Copier(given.work, [read(room) for room in given.rooms], [read(noise) for noise in given.noises])
        return cls(given.bin, people(given.ravdess, given.casia, given.aishell), copier)

    def measure(self, copies: Iterable[Copy], transcribes: bool = False) -> dict[Copy, Apology]:
        """Unless whisper is to find the apology, each file is taken whole for one."""
        options = [] if transcribes else ["--no-transcribe", "--all-apology"]
        copies, found = list(copies), {}
        for language in sorted({take.language for take, _, _ in copies}):
            own = [copy for copy in copies if copy[0].language == language]
            command = [self.voicerig, "prosody", "--json", *options, "--language", language]
            for start in range(0, len(own), FILES_AT_ONCE):
                batch = own[start : start + FILES_AT_ONCE]
                files = [self.copier.copy(*copy) for copy in batch]
                lines = subprocess.run(
                    [*command, *files], capture_output=True, text=True, check=True
                ).stdout.splitlines()
                found.update(zip(batch, (json.loads(line)["apology"] or {} for line in lines), strict=True))
        return found
