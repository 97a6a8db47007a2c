"""Fits the scale of expressiveness, its flat point and the figure for tone, on the people who are not held out.

It repeats the arithmetic of crates/analysis/src/evidence/apology/scale.rs, beside which it writes.
"""

from pathlib import Path

import numpy as np
from measure import FLAT, Apology, Bench, Copy
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from takes import LINES

FITTED = Path(__file__).resolve().parents[2] / "crates/analysis/src/evidence/apology/fitted.toml"
WEIGHTS = np.array([0.85, 0.1, 0.05])
GREATEST_PARTS = np.array([np.inf, 2, 2])
LOG_ODDS_PER_DEVIATION = 0.6
# A room is not told from a clean line.
CHANNELS = {"wide-band": ("clean", "room"), "phone-band": ("phone",)}
# The flat point is the middle of those that are within this share of the best.
NEARLY_BEST = 0.01


def parts(apology: Apology) -> list[float]:
    manner = apology["manner"]
    rhythm = np.nan if manner["rhythm"] is None else manner["rhythm"]
    return [np.log(manner["melody_st"] + 0.1), manner["stress_db"], rhythm]


def norms(apologies: list[Apology]) -> np.ndarray:
    """Medians and standard deviations, from quartiles so that a failed pitch track does not widen the scale."""
    low, median, high = np.nanquantile([parts(apology) for apology in apologies], [0.25, 0.5, 0.75], axis=0)
    return np.stack([median, (high - low) / 1.349], axis=1).round(3)


def expressiveness(apology: Apology, people: np.ndarray) -> float:
    standard = np.nan_to_num((parts(apology) - people[:, 0]) / people[:, 1]).clip(-GREATEST_PARTS, GREATEST_PARTS)
    return 100 * expit(LOG_ODDS_PER_DEVIATION * standard @ WEIGHTS / np.linalg.norm(WEIGHTS))


def scale(found: dict[Copy, Apology]) -> list[str]:
    people = {
        channel: norms([apology for (_, share, line), apology in found.items() if share == 1 and line in lines])
        for channel, lines in CHANNELS.items()
    }
    scores = np.array([expressiveness(apology, people[apology["channel"]]) for apology in found.values()])
    is_flat = np.array([share == FLAT for _, share, _ in found])
    points = np.arange(1, 50)
    right = np.array([np.mean((scores < point) == is_flat) for point in points])
    flat = points[right >= right.max() - NEARLY_BEST].mean().round()
    return [f"flat = {flat}", *(f"{channel} = {table.tolist()}" for channel, table in people.items())]


def tone(found: dict[Copy, Apology]) -> list[str]:
    acted = [(take, apology) for (take, share, _), apology in found.items() if share == 1 and take.kind != "neutral"]
    features = np.array(
        [
            [
                12 * np.log2(apology["pitch_median_hz"] / 100),
                parts(apology)[0],
                np.log(apology["manner"]["glide_st_per_second"] + 2),
                apology["manner"]["stress_db"],
                *apology["manner"]["timbre_db"],
            ]
            for _, apology in acted
        ]
    )
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    is_wrong = [take.kind in ("happy", "angry") for take, _ in acted]
    model = LogisticRegression(C=0.1).fit((features - mean) / deviation, is_wrong)
    weights = model.coef_[0] / deviation
    return [f"bias = {model.intercept_[0] - weights @ mean:.3f}", f"weights = {weights.round(3).tolist()}"]


def main() -> None:
    bench = Bench.of_arguments(__doc__)
    takes = [take for take in bench.people if not take.is_held_out]
    found = bench.measure((take, share, line) for take in takes for share in (1, FLAT) for line in LINES)
    found = {copy: apology for copy, apology in found.items() if apology.get("expressiveness") is not None}
    lines = ["# Written by benches/delivery/fit.py. scale.rs explains the fields.", "", "[tone]", *tone(found)]
    for language in sorted({take.language for take in takes}):
        own = {copy: apology for copy, apology in found.items() if copy[0].language == language}
        lines += ["", f"[scales.{language}]", *scale(own)]
    FITTED.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"Wrote {FITTED}. Build again, and run check.py.")


if __name__ == "__main__":
    main()
