"""Measures `flat`, `expressiveness` and `wrong_tone` on speakers and engines that no fit has seen.

Needs espeak-ng, flite, festival with festvox-kallpc16k and festvox-us-slt-hts, and requirements.txt.
Exits 1 if `flat` is right on under 95% of a language's takes on any line. Inconclusive counts as not right.
"""

import itertools
import sys
from collections.abc import Iterable

import numpy as np
from measure import FLAT, Apology, Bench, Copy
from takes import LINES, Take, synthesised

STEPS = (1, 0.75, 0.5, 0.25)
FLAT_BAR = 95
GREATEST_MOVE = 10
Found = dict[Copy, Apology]


def percent(hits: Iterable[bool]) -> float:
    return round(100 * float(np.mean(list(hits))), 1)


def scores(found: Found, copies: Iterable[Copy]) -> np.ndarray:
    """NaN where there is none, which fails every comparison."""
    return np.array([found[copy].get("expressiveness") for copy in copies], dtype=float)


def flat(found: Found, takes: list[Take], line: str) -> tuple[float, float]:
    """The shares that are right and wrong."""
    verdicts = [(found[take, share, line].get("flat"), share == FLAT) for take in takes for share in (1, FLAT)]
    return percent(said == true for said, true in verdicts), percent(said == (not true) for said, true in verdicts)


def describe(name: str, takes: list[Take], found: Found) -> None:
    print(f"{name}, {len(takes)} takes")
    for line in LINES:
        right, wrong = flat(found, takes, line)
        moves = [np.ptp(scores(found, [(take, 1, "clean"), (take, 1, line)])) for take in takes]
        steady = f"; within {GREATEST_MOVE} of clean {percent(move <= GREATEST_MOVE for move in moves)}%"
        moved = f"{steady}, no figure {percent(np.isnan(moves))}%" if line != "clean" else ""
        print(f"  {line}: flat right {right}%, wrong {wrong}%{moved}")
    steps = np.array([scores(found, [(take, share, "clean") for share in STEPS]) for take in takes])
    print(f"  falls at every step {percent((np.diff(steps) < 0).all(axis=1))}%; medians {np.nanmedian(steps, axis=0)}")
    acted = [take for take in takes if take.is_person and take.kind != "neutral"]
    for line in LINES if acted else ():
        tones = [(found[take, 1, line].get("wrong_tone"), take.kind in ("happy", "angry")) for take in acted]
        print(f"  {line}: tone right {percent(tone is not None and (tone > 0.5) == true for tone, true in tones)}%")


def main() -> int:
    bench = Bench.of_arguments(__doc__)
    engines = synthesised(bench.voicerig, bench.copier.folder)
    takes = [take for take in bench.people if take.is_held_out] + engines
    kinds = {*itertools.product((1, FLAT), LINES), *((share, "clean") for share in STEPS)}
    found = bench.measure((take, share, line) for take in takes for share, line in sorted(kinds))
    holds = True
    for language in ("en", "zh"):
        own = [take for take in takes if take.language == language]
        describe(f"{language}, people", [take for take in own if take.is_person], found)
        describe(f"{language}, engines", [take for take in own if not take.is_person], found)
        holds &= all(flat(found, own, line)[0] >= FLAT_BAR for line in LINES)
    if bench.copier.noises:
        noisy = bench.measure((take, share, "noise") for take in takes for share in (1, FLAT))
        print("in noise: flat right {}%, wrong {}%".format(*flat(noisy, takes, "noise")))
    heard = bench.measure(itertools.product(engines, (1, FLAT), LINES), transcribes=True)
    for line in LINES:
        print("engines, found by whisper, {}: flat right {}%, wrong {}%".format(line, *flat(heard, engines, line)))
    print("engine, voice: expressiveness as it is, and with half the melody; tone")
    for (engine, voice), group in itertools.groupby(engines, lambda take: (take.kind, take.speaker)):
        own = list(group)
        whole, half = (scores(found, [(take, share, "clean") for take in own]) for share in (1, 0.5))
        tone = np.median([found[take, 1, "clean"]["wrong_tone"] for take in own])
        print(f"  {engine}, {voice}: {np.median(whole):.0f} {whole}, {np.median(half):.0f}; {tone:.2f}")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
