#!/usr/bin/env python3
"""Mixes stereo calls whose true times are exact, and scores `voicerig analyze` on them.

    benches/mixes.py make OUT --data DATA [--root ROOT] [--half 0|1] [--seed N] [--calls N]
    benches/mixes.py score OUT [--bin PROGRAM] [-v]

DATA holds folders of speech clips: `emotion`, `wake` and `mandarin` for callers, `tts` for bots. Under ROOT, Debian's
packages asterisk-core-sounds-{en,es,fr,it,ru}-g722, asterisk-moh-opsound-g722, bucklespring-data, frozen-bubble-data
and lincity-ng-data are installed or unpacked. They give recorded prompts, music, keys and surroundings; rooms and
steady noises are synthesised. The two halves share no recording. Needs numpy, scipy, soundfile and ffmpeg.
"""

import argparse
import csv
import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

RATE = 16_000
TURNS = 4
BOT_DBFS = -24
TIMES = ("caller_end_ms", "reply_start_ms", "latency_ms")
Samples = np.ndarray


@cache
def load(path: Path) -> Samples:
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-t", "150", "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)


def at_level(samples: Samples, dbfs: float) -> Samples:
    return samples * 10 ** (dbfs / 20) / np.sqrt(np.mean(samples**2))


def trimmed(samples: Samples) -> Samples:
    """From the first 5 ms to the last that come within 28 dB of the loudest."""
    power = np.convolve(samples**2, np.ones(80), "same")
    loud = np.flatnonzero(power >= power.max() * 10**-2.8)
    return samples[loud[0] : loud[-1]]


def add(track: Samples, start: int, sound: Samples) -> None:
    room = track[start:][: len(sound)]
    room += sound[: len(room)]


@dataclass
class Mixer:
    random: np.random.Generator
    sources: dict[str, list[Path]]

    def pick(self, kind: str) -> Samples:
        return load(self.sources[kind][self.random.integers(len(self.sources[kind]))])

    def utterance(self, kind: str) -> Samples:
        """A clip whose ends are speech: one with a pause near an end may hold a breath or a click there."""
        while True:
            # Rumble would move the true times.
            clip = trimmed(signal.sosfilt(signal.butter(6, 90, "highpass", fs=RATE, output="sos"), self.pick(kind)))
            power = np.convolve(clip**2, np.ones(80), "same")
            loud = np.flatnonzero(power >= power.max() * 10**-2.8)
            strong = np.flatnonzero(power >= power.max() * 10**-1.5)
            is_tight = max(strong[0], len(clip) - strong[-1]) < 0.25 * RATE
            if 0.25 * RATE < len(clip) < 4 * RATE and np.diff(loud).max() < 0.25 * RATE and is_tight:
                return clip

    def room(self) -> Samples:
        """A direct sound, early reflections, and a tail whose treble dies first."""
        ring, time = self.random.uniform(0.25, 0.9), np.arange(RATE) / RATE
        white = self.random.normal(size=RATE)
        low = signal.lfilter(*signal.butter(2, 2000, fs=RATE), white)
        tail = low * 10 ** (-3 * time / ring) + (white - low) * 10 ** (-5 * time / ring)
        tail *= (time > 0.003) * np.where(self.random.random(RATE) < (time / 0.05) ** 2 + 0.02, 1, 0.1)
        response = tail / np.linalg.norm(tail) * 10 ** (self.random.uniform(-8, 6) / 20)
        response[0] = 1
        return response / np.linalg.norm(response)

    def looped(self, sound: Samples, length: int) -> Samples:
        fade = np.linspace(0, 1, 1600)
        loop = np.concatenate([sound[:1600] * fade**0.5 + sound[-1600:] * fade[::-1] ** 0.5, sound[1600:-1600]])
        return np.resize(np.roll(loop, -self.random.integers(len(loop))), length)

    def synthesised(self, length: int) -> Samples:
        """Coloured noise, which may gust, throb or hum."""
        hertz, time = np.fft.rfftfreq(length, 1 / RATE), np.arange(length) / RATE
        spectrum = np.fft.rfft(self.random.normal(size=length)) / (hertz + 80) ** self.random.uniform(0, 1)
        noise = at_level(np.fft.irfft(spectrum, length), 0)
        match self.random.integers(4):
            case 0:
                return noise * 10 ** (np.interp(time, np.arange(0, 99, 1.5), self.random.normal(0, 4, 66)) / 20)
            case 1:
                return noise * (1 + 0.5 * np.sin(2 * np.pi * self.random.uniform(2, 15) * time))
            case 2:
                mains = self.random.choice([50, 60, 100, 120])
                return noise + sum(np.sin(2 * np.pi * mains * k * time + k * k) / k for k in range(1, 12))
        return noise

    def recorded(self, length: int) -> Samples:
        while len(sound := trimmed(self.pick("surroundings"))) < 2 * RATE:
            pass
        return self.looped(sound, length)

    def babble(self, length: int, talkers: tuple[int, int] = (4, 13)) -> Samples:
        crowd = np.zeros(length + 4 * RATE)
        for _ in range(self.random.integers(*talkers)):
            talker, start = np.zeros(len(crowd)), self.random.integers(2 * RATE)
            while start < len(talker):
                said = at_level(self.pick("crowd"), 0)
                add(talker, start, said)
                start += len(said) + self.random.integers(RATE)
            # Slower or faster, so that a few voices make many.
            talker = np.interp(np.arange(len(crowd)) * self.random.uniform(0.7, 1.0), np.arange(len(crowd)), talker)
            crowd += signal.oaconvolve(talker, self.room())[: len(crowd)] * 10 ** (self.random.uniform(-6, 0) / 20)
        return crowd[-length:]

    def chatter(self, length: int) -> Samples:
        """So few talkers that their words can be made out."""
        return self.babble(length, (1, 4))

    def music(self, length: int) -> Samples:
        return self.looped(self.pick("music")[5 * RATE : -5 * RATE], length)

    def typing(self, length: int) -> Samples:
        keys, start = np.zeros(length), 0
        while start < length:
            add(keys, start, self.pick("keys") * self.random.uniform(0.5, 1))
            start += int(RATE * self.random.uniform(*((0.4, 1.2) if self.random.random() < 0.08 else (0.05, 0.2))))
        return keys

    def ambience(self, length: int) -> Samples:
        return [self.synthesised, self.recorded, self.babble, self.music][self.random.integers(4)](length)


@dataclass
class Condition:
    # All through the call, and its range of decibels under the bot's usual level.
    bed: Callable[[Mixer, int], Samples] | None = None
    under: tuple[float, float] = (12, 22)
    # Fills the wait for each reply.
    hold: Callable[[Mixer, int], Samples] | None = None
    answered: float = 0.85
    bot_dbfs: float = BOT_DBFS
    in_room: bool = False
    echoes: bool = False
    by_telephone: bool = False
    # The caller's track has surroundings of its own.
    caller_bed: bool = False


CONDITIONS = {
    "clean": Condition(),
    "quiet-bot": Condition(bot_dbfs=-48),
    "synthesised-noise": Condition(Mixer.synthesised),
    "recorded-noise": Condition(Mixer.recorded),
    "babble": Condition(Mixer.babble, (15, 24)),
    "music-bed": Condition(Mixer.music, (15, 24)),
    "typing-bed": Condition(Mixer.typing, (15, 24)),
    "hold-music": Condition(hold=Mixer.music),
    "hold-typing": Condition(hold=Mixer.typing),
    "echo": Condition(Mixer.ambience, (22, 36), echoes=True),
    "room": Condition(Mixer.ambience, (22, 30), in_room=True, echoes=True),
    "telephone": Condition(Mixer.ambience, (18, 30), by_telephone=True),
    "noisy-caller": Condition(caller_bed=True),
    "no-bot": Condition(Mixer.ambience, answered=0),
    "no-bot-babble": Condition(Mixer.babble, (15, 24), answered=0),
    "chatter": Condition(Mixer.chatter, (20, 28)),
}


def mix(mixer: Mixer, condition: Condition) -> tuple[Samples, list[tuple[int, int | None, int | None]]]:
    """Both tracks; and in samples, each turn's end with its reply's start and end."""
    random, turns, now = mixer.random, [], int(mixer.random.uniform(1, 3) * RATE)
    caller, bot = np.zeros(90 * RATE), np.zeros(90 * RATE)
    voice = random.choice(["tts", "prompts"])
    for _ in range(TURNS):
        said = at_level(mixer.utterance("callers"), -22)
        add(caller, now, said)
        end = now + len(said)
        now = end + int(RATE * (random.uniform(3, 6) if condition.hold else random.uniform(0.2, 1.8)))
        if condition.hold:
            sound = condition.hold(mixer, now - end - int(RATE * random.uniform(0.5, 0.9)))
            add(bot, end + RATE // 2, at_level(sound, BOT_DBFS - random.uniform(0, 10)))
        if random.random() < condition.answered:
            reply = at_level(mixer.utterance(voice), condition.bot_dbfs)
            add(bot, now, reply)
            turns.append((end, now, now + len(reply)))
            now += len(reply) + int(RATE * random.uniform(1.2, 2.5))
        else:
            turns.append((end, None, None))
            now += 4 * RATE
    caller, bot = caller[:now], bot[:now]
    if condition.in_room:
        bot = signal.oaconvolve(bot, mixer.room())[:now]
    if condition.echoes:
        echo = signal.oaconvolve(caller, mixer.room()) if condition.in_room else caller
        add(bot, random.integers(RATE // 4), echo * 10 ** (random.uniform(-15, -2) / 20))
    if condition.bed:
        bot += at_level(condition.bed(mixer, now), BOT_DBFS - random.uniform(*condition.under))
    if condition.caller_bed:
        caller += at_level(mixer.ambience(now), BOT_DBFS - random.uniform(18, 30))
    if condition.by_telephone:
        bot = signal.sosfiltfilt(signal.butter(4, (250, 3600), "bandpass", fs=RATE, output="sos"), bot)
    return np.stack([caller, bot], axis=1) + random.normal(0, 7e-5, (now, 2)), turns


def sources(data: Path, root: Path, half: int) -> dict[str, list[Path]]:
    def files(folder: Path, *patterns: str) -> list[Path]:
        found = sorted(path for pattern in patterns for path in folder.glob(pattern))[half::2]
        if not found:
            raise SystemExit(f"{folder} holds no {' or '.join(patterns)}")
        return found

    def spoken(prompts: Iterable[Path]) -> list[Path]:
        return [path for path in prompts if not any(word in path.name for word in ("beep", "tone", "monkeys"))]

    share = root / "usr/share"
    music = "asterisk/moh/*.g722", "games/lincity-ng/music/default/*.ogg", "games/frozen-bubble/snd/*zik*.ogg"
    places = "Blacksmith", "Coal", "Dirt", "Farm", "Fire", "Harbor", "Industry", "Mill", "Ore", "Park", "Power", "Rail"
    return {
        "callers": files(data, "emotion/*.flac", "wake/*.flac", "mandarin/*.flac"),
        "tts": files(data, "tts/*.flac"),
        "prompts": spoken(files(share, "asterisk/sounds/*/[a-u]*.g722", "asterisk/sounds/*/digits/?.g722"))[::9],
        "crowd": files(share, "asterisk/sounds/*/vm-*.g722")[::5],
        "music": files(share, *music),
        "keys": files(share, "buckle/wav/[123]*.wav"),
        "surroundings": files(share / "games/lincity-ng/sounds", *(f"{p}*.wav" for p in (*places, "Traffic", "Water"))),
    }


def make(options: argparse.Namespace) -> None:
    options.out.mkdir(parents=True)
    found = sources(options.data, options.root, options.half)
    with open(options.out / "truth.csv", "w", newline="") as table:
        truth = csv.writer(table)
        truth.writerow(["file", "condition", "caller_end_ms", "reply_start_ms", "reply_end_ms"])
        for index, (name, condition) in enumerate(CONDITIONS.items()):
            for call in range(options.calls):
                tracks, turns = mix(Mixer(np.random.default_rng([options.seed, index, call]), found), condition)
                file = f"{name}-{call}.wav"
                soundfile.write(options.out / file, tracks.clip(-1, 1), RATE)
                truth.writerows([file, name, *(time and time * 1000 / RATE for time in turn)] for turn in turns)


def outcome(true: dict[str, str], found: dict | None) -> tuple[str, float | None]:
    """What became of a turn, and the worst error of its times in milliseconds."""
    if not found:
        return "missed", None
    if not true["reply_start_ms"]:
        return "right" if found["latency_ms"] is None else "invented", None
    if found["latency_ms"] is None:
        return "missed", None
    end, start = float(true["caller_end_ms"]), float(true["reply_start_ms"])
    error = max((found[name] - time for name, time in zip(TIMES, (end, start, start - end), strict=True)), key=abs)
    return "right" if abs(error) <= 30 else "near" if abs(error) <= 120 else "far", error


def score(options: argparse.Namespace) -> None:
    calls, counts = defaultdict(list), defaultdict(Counter)
    with open(options.out / "truth.csv", newline="") as table:
        for row in csv.DictReader(table):
            calls[row["file"]].append(row)
    command = [options.bin, "analyze", "--json", "--no-transcribe", *(options.out / file for file in calls)]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    for turns, line in zip(calls.values(), lines, strict=True):
        left = json.loads(line)["turns"]
        for true in turns:
            found = next((t for t in left if abs(t["caller_end_ms"] - float(true["caller_end_ms"])) < 500), None)
            left = [turn for turn in left if turn is not found]
            result, error = outcome(true, found)
            counts[true["condition"]].update(["turns", result])
            overrun = found["reply_end_ms"] - float(true["reply_end_ms"]) if error is not None else 0
            ends_wrongly = abs(overrun) > 300 and not CONDITIONS[true["condition"]].in_room
            counts[true["condition"]]["bad end"] += ends_wrongly
            if options.verbose and (result != "right" or ends_wrongly):
                print(*true.values(), result, error and round(error), round(overrun), found and found["doubt"])
        counts[turns[0]["condition"]]["invented"] += len(left)
        for turn in left if options.verbose else []:
            print(turns[0]["file"], "invented a turn that ends at", turn["caller_end_ms"])
    columns = "turns", "right", "near", "far", "missed", "invented", "bad end"
    print("Right is within 30 ms, or no reply where there is none; near is within 120 ms.")
    print("A bad end is that of a reply, outside a room, that is off by more than 300 ms.")
    print(" " * 18, *(f"{column:>8}" for column in columns))
    for name, count in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        print(f"{name:18}", *(f"{count[column]:8}" for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    making, scoring = commands.add_parser("make"), commands.add_parser("score")
    for command, action in (making, make), (scoring, score):
        command.add_argument("out", type=Path)
        command.set_defaults(action=action)
    making.add_argument("--data", type=Path, required=True)
    making.add_argument("--root", type=Path, default=Path("/"))
    making.add_argument("--half", type=int, choices=(0, 1), default=1)
    making.add_argument("--seed", type=int, default=1)
    making.add_argument("--calls", type=int, default=10, help="for each condition")
    scoring.add_argument("--bin", default="target/release/voicerig")
    scoring.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
