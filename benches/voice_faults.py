#!/usr/bin/env python3
"""Hits and false alarms of the `voice` check, on voices that none of its thresholds was set by.

benches/voice_faults.py [--bin BINARY] [--seed N] [--no-whisper] [FOLDER...]

Without a folder it synthesises replies. A folder gives good recordings of one speaker each, in place of those.
Every clip is spoiled in each way, sent over each line, and given to `voicerig prosody --faults`. Whisper is slow, so
for the sample rate each clip goes over one line only. Needs sox, numpy, scipy and soundfile.
Exits 1 if over 1% of the good clips draw a fault.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

RATE = 16000
LEVEL = 0.08
FALSE_ALARM_BAR = 0.01
VOICES = {"en": ["af_bella", "am_fenrir"], "zh": ["zf_xiaobei", "zf_xiaoni", "zm_yunxi", "zm_yunxia", "zm_yunyang"]}
REPLIES = {
    "en": [
        "I have cancelled the booking, and the money is on its way back to you.",
        "Which of the two addresses should we deliver to?",
        "Your balance is four hundred and twelve dollars.",
        "That depends on the weight of the packet.",
        "Sorry, I did not catch that. Could you spell your surname?",
        "The shop opens at nine tomorrow morning.",
        "A technician can visit on Thursday afternoon.",
        "Is there anything else that I can do for you?",
        "Thanks, that worked.",
        "Yes.",
    ],
    "zh": [
        "已经为您取消了预订，退款会原路返回。",
        "请问您要寄到哪一个地址？",
        "您的余额是四百一十二元。",
        "师傅星期四下午可以上门维修。",
        "没问题。",
    ],
}

Sound = np.ndarray
Change = Callable[[Sound], Sound]


@dataclass
class Trial:
    """`fault` is the one that should be found, and `row` says how it was made."""

    row: str
    fault: str | None
    line: str
    path: Path


def read(path: Path) -> Sound:
    samples, rate = soundfile.read(path, always_2d=True)
    return signal.resample_poly(samples.mean(axis=1), RATE, rate)


def trimmed(sound: Sound) -> Sound:
    """Cut with no fade where it comes within 3% of its peak, as a careless bot does."""
    loud = np.flatnonzero(np.abs(sound) > 0.03 * np.abs(sound).max())
    return levelled(sound[loud[0] : loud[-1]])


def levelled(sound: Sound, decibels: float = 0) -> Sound:
    return sound * LEVEL * 10 ** (decibels / 20) / np.sqrt(np.mean(sound**2))


def mixed(first: Sound, second: Sound) -> Sound:
    length = max(len(first), len(second))
    return np.pad(first, (0, length - len(first))) + np.pad(second, (0, length - len(second)))


def at_pace(sound: Sound, pace: float) -> Sound:
    """With the same pitch and vowels."""
    raw = ["-t", "f64", "-r", str(RATE), "-c", "1", "-"]
    command = ["sox", *raw, *raw, "tempo", "-s", str(pace)]
    return np.frombuffer(subprocess.run(command, input=sound.tobytes(), check=True, capture_output=True).stdout)


def synthesised(binary: str, folder: Path, language: str) -> Iterator[Sound]:
    for voice, text in itertools.product(VOICES[language], REPLIES[language]):
        path = folder / "said.wav"
        subprocess.run([binary, "say", text, "--voice", voice, "--out", path], check=True, capture_output=True)
        yield read(path)


def lines(clips: list[Sound], rng: np.random.Generator) -> dict[str, Change]:
    def phone(sound: Sound) -> Sound:
        narrow = signal.resample_poly(sound, 1, 2).clip(-1, 1)
        code = np.round(127 * np.log1p(255 * np.abs(narrow)) / np.log(256)) / 127
        return signal.resample_poly(np.sign(narrow) * (256**code - 1) / 255, 2, 1)

    def handset(sound: Sound) -> Sound:
        return phone(signal.sosfilt(signal.butter(4, 300, "high", fs=RATE, output="sos"), sound))

    def room(sound: Sound) -> Sound:
        length = int(rng.uniform(0.3, 0.7) * RATE)
        response = rng.normal(size=length) * 10 ** (-3 * np.arange(length) / length)
        response *= 10 ** (-rng.uniform(0, 6) / 20) / np.linalg.norm(response)
        response[:48] = np.eye(1, 48)
        return 0.7 * signal.fftconvolve(sound, response)[: len(sound)] + rng.normal(0, 5e-4, len(sound))

    def babble(sound: Sound) -> Sound:
        voices = (np.roll(clips[index], rng.integers(RATE)) for index in rng.integers(len(clips), size=8))
        return sound + levelled(sum(np.resize(voice, len(sound)) for voice in voices), -20)

    def music(sound: Sound) -> Sound:
        time = np.arange(RATE // 3) / RATE
        pitches = 196 * 2 ** (rng.choice([0, 3, 5, 7, 10, 12], len(sound) // len(time) + 1) / 12)
        notes = [sum(np.sin(2 * np.pi * k * hz * time) / k for k in range(1, 6)) * np.exp(-3 * time) for hz in pitches]
        return sound + levelled(np.concatenate(notes)[: len(sound)], -18)

    def typing(sound: Sound) -> Sound:
        keys = rng.random(len(sound)) < 6 / RATE
        return sound + signal.lfilter([1], [1, -0.99], keys) * rng.normal(0, LEVEL, len(sound))

    return {"clean": np.copy} | {line.__name__: line for line in (phone, handset, room, babble, music, typing)}


def damages(clips: list[Sound], rng: np.random.Generator) -> dict[str, tuple[str, Change]]:
    def lost(sound: Sound) -> Sound:
        return sound * np.repeat(rng.random(len(sound) // 320 + 1) > 0.15, 320)[: len(sound)]

    def stalling(sound: Sound) -> Sound:
        played, wait = 320 * rng.integers(10, 20), 320 * rng.integers(3, 9)
        return np.concatenate([np.pad(sound[at : at + played], (0, wait)) for at in range(0, len(sound), played)])

    def cut(sound: Sound, share: float) -> Sound:
        """In the middle third, at a moment that is louder than `share` of it."""
        third = len(sound) // 3
        power = signal.fftconvolve(sound**2, np.ones(320), "same")[third : 2 * third]
        return sound[: third + rng.choice(np.flatnonzero(power >= np.quantile(power, share)))]

    def clipped(sound: Sound, share: float) -> Sound:
        ceiling = np.quantile(np.abs(sound), 1 - share)
        return levelled(sound.clip(-ceiling, ceiling))

    def doubled(sound: Sound, other: Sound) -> Sound:
        return mixed(sound, np.pad(other, (rng.integers(RATE // 5, RATE // 2), 0)))

    return {
        "15% of packets lost": ("choppy", lost),
        "a stall every 200-400 ms": ("choppy", stalling),
        "cut in a loud vowel": ("broken-off", lambda sound: cut(sound, 0.85)),
        "cut anywhere": ("broken-off", lambda sound: cut(sound, 0)),
        "7% clipped": ("clipping", lambda sound: clipped(sound, 0.07)),
        "20% clipped": ("clipping", lambda sound: clipped(sound, 0.2)),
        "two replies at once": ("two-voices", lambda sound: doubled(sound, clips[rng.integers(len(clips))])),
        "one reply twice at once": ("two-voices", lambda sound: doubled(sound, sound)),
    }


def faults_in(binary: str, trials: list[Trial], options: list[str]) -> list[set[str]]:
    command = [binary, "prosody", "--json", "--faults", *options, *(trial.path for trial in trials)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [{fault["fault"] for fault in json.loads(line)["faults"]} for line in output.splitlines()]


def trials_of(clips: list[Sound], folder: Path, rng: np.random.Generator) -> tuple[list[Trial], list[Trial]]:
    """Those for the signal alone, and those for whisper."""
    long = [clip for clip in clips if len(clip) > 1.5 * RATE]
    over, numbers = lines(long, rng), itertools.count()

    def trial(row: str, fault: str | None, line: str, sound: Sound) -> Trial:
        path = folder / f"{next(numbers)}.wav"
        soundfile.write(path, over[line](np.pad(sound, RATE)).clip(-1, 1), RATE)
        return Trial(row, fault, line, path)

    quick = [trial("good", None, line, clip) for clip in clips for line in over]
    for row, (fault, damage) in damages(long, rng).items():
        quick += [trial(row, fault, line, damage(clip)) for clip in long for line in over]
    slow = [trial("good, with whisper", None, line, clip) for clip, line in zip(clips, itertools.cycle(over))]
    for clip, pace in zip(long, itertools.cycle([0.75, 1.3])):
        slow.append(trial(f"good, at {pace} times the pace", None, "clean", at_pace(clip, pace)))
    mix_ups = [(16000, 24000), (24000, 16000), (8000, 16000), (16000, 8000), (16000, 22050), (22050, 16000)]
    for clip, (made, played) in zip(long * 2, itertools.cycle(mix_ups[:2] + mix_ups)):
        sound, line = signal.resample_poly(clip, made, played), str(rng.choice(list(over)))
        slow.append(trial(f"{made} Hz played at {played}", "sample-rate", line, sound))
    return quick, slow


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--bin", default="target/release/voicerig")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--language", choices=list(VOICES), default="en", help="of the folders' recordings")
    parser.add_argument("--no-whisper", action="store_true", help="leave the sample rate out")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    paths = [path for folder in options.folders for path in sorted(folder.iterdir())]
    recordings = [read(path) for path in paths if path.suffix in (".wav", ".flac")]
    results: list[tuple[Trial, set[str]]] = []
    for language in [options.language] if options.folders else VOICES:
        with tempfile.TemporaryDirectory() as scratch:
            clips = [trimmed(clip) for clip in recordings or synthesised(options.bin, Path(scratch), language)]
            quick, slow = trials_of(clips, Path(scratch), rng)
            results += zip(quick, faults_in(options.bin, quick, ["--no-transcribe"]), strict=True)
            if not options.no_whisper:
                results += zip(slow, faults_in(options.bin, slow, ["--language", language]), strict=True)

    table: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for trial, found in results:
        for column in (trial.line, "all"):
            table[trial.row][column].append(trial.fault in found if trial.fault else bool(found))
    columns = [*dict.fromkeys(trial.line for trial, _ in results), "all"]
    print(f"{'':28}" + "".join(f"{column:>9}" for column in columns))
    for row, cells in table.items():
        print(f"{row:28}" + "".join(f"{sum(cells[column])}/{len(cells[column])}".rjust(9) for column in columns))
    good = [(trial.line, found) for trial, found in results if not trial.fault]
    alarms = [f"{', '.join(sorted(found))} ({line})" for line, found in good if found]
    print(f"False alarms: {len(alarms)} of {len(good)}", *alarms, sep="\n  ")
    return int(len(alarms) > FALSE_ALARM_BAR * len(good))


if __name__ == "__main__":
    sys.exit(main())
