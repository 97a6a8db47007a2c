"""A smart speaker on the simulated room's air, whose ears are PocketSphinx's. It knows only what it hears.

It prints a line of JSON for each wake, and for each command that it understood. In its working folder, it keeps the
file `awake` while it is, plays `playback.wav` while there is a file `playing`, and hears nothing while there is a
file `unplugged`.
"""

import argparse
import json
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

RATE = 16_000
BLOCK = RATE // 50
# It takes no command in this long after a wake, and none after the next.
DEAF_S, AWAKE_S = 0.3, 2.4
# What is left of its own playback after its echo canceller.
LEAK = 0.1


def read(path: str) -> np.ndarray:
    with wave.open(path) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(float)


def chime() -> np.ndarray:
    times = np.arange(RATE // 8) / RATE
    notes = [np.sin(2 * np.pi * hertz * times) * np.exp(-12 * times) for hertz in (880, 1320)]
    return 3000 * np.concatenate(notes)


def tell(**event: object) -> None:
    print(json.dumps({"time": time.time(), **event}), flush=True)


class Device:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.replies = dict(pair.split("=") for pair in arguments.command)
        self.sound = read(arguments.wake_sound) if arguments.wake_sound else chime()
        self.spotter = Decoder(keyphrase=arguments.word, kws_threshold=arguments.threshold, loglevel="FATAL")
        self.spotter.start_utt()
        self.means = self.spotter.get_cmn()
        self.listener = Decoder(lm=None, loglevel="FATAL", cmn="batch")
        if self.replies:
            # With each command's end alone, so that one whose start was lost is not forced to match.
            sentences = [*self.replies, *(words.split(maxsplit=skip)[-1] for words in self.replies for skip in (1, 2))]
            self.listener.add_jsgf_string("commands", f"#JSGF V1.0; grammar g; public <c> = {' | '.join(sentences)};")
            self.listener.activate_search("commands")
        self.since_wake: list[np.ndarray] | None = None
        self.to_say = np.zeros(0)

    def hear(self, block: np.ndarray) -> None:
        if self.since_wake is None:
            # Left to adapt, its cepstral means become those of the silence between words.
            self.spotter.set_cmn(self.means)
            self.spotter.process_raw(block.tobytes())
            if self.spotter.hyp():
                self.wake()
            return
        self.since_wake.append(block)
        if len(self.since_wake) * BLOCK >= AWAKE_S * RATE:
            self.answer(np.concatenate(self.since_wake)[int(DEAF_S * RATE) :])
            self.since_wake = None
            Path("awake").unlink(missing_ok=True)

    def wake(self) -> None:
        tell(event="wake")
        Path("awake").touch()
        self.spotter.end_utt()
        self.spotter.start_utt()
        self.since_wake, self.to_say = [], self.sound

    def answer(self, heard: np.ndarray) -> None:
        if not self.replies:
            return
        self.listener.start_utt()
        self.listener.process_raw(heard.tobytes(), full_utt=True)
        self.listener.end_utt()
        words = self.listener.hyp().hypstr if self.listener.hyp() else ""
        if words in self.replies:
            tell(event="command", words=words)
            self.to_say = read(self.replies[words]) / 2

    def speak(self) -> np.ndarray:
        block, self.to_say = self.to_say[:BLOCK], self.to_say[BLOCK:]
        return np.pad(block, (0, BLOCK - len(block)))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--word", default="computer")
    parser.add_argument("--threshold", type=float, default=1e-20)
    parser.add_argument("--command", action="append", default=[], metavar="WORDS=REPLY.wav")
    parser.add_argument("--wake-sound", help="a file to play in place of the chime")
    device = Device(parser.parse_args())
    layout = ["--raw", "--format=s16le", f"--rate={RATE}", "--channels=2"]
    player = subprocess.Popen(["pacat", *layout, "-d", "air", "--latency-msec=200"], stdin=subprocess.PIPE, bufsize=0)
    recorder = subprocess.Popen(["parec", *layout, "-d", "air.monitor", "--latency-msec=20"], stdout=subprocess.PIPE)
    song = read("playback.wav") if Path("playback.wav").exists() else np.zeros(BLOCK)
    player.stdin.write(bytes(4 * RATE // 5))
    tell(event="ready")
    position = 0
    while len(raw := recorder.stdout.read(4 * BLOCK)) == 4 * BLOCK:
        outside, own = np.frombuffer(raw, np.int16).reshape(-1, 2).T
        heard = (outside + LEAK * own) * (not Path("unplugged").exists())
        device.hear(heard.clip(-32768, 32767).astype(np.int16))
        playback = song.take(range(position, position + BLOCK), mode="wrap") * Path("playing").exists()
        position += BLOCK
        sound = (device.speak() + playback).clip(-32768, 32767)
        player.stdin.write(np.column_stack([np.zeros(BLOCK), sound]).astype(np.int16).tobytes())


if __name__ == "__main__":
    main()
