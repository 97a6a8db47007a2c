"""Recordings of people and of synthesisers, and their narrowed, telephone and room copies."""

import csv
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from parselmouth.praat import call
from scipy import signal

RATE = 16_000
LINES = ("clean", "phone", "room")
ROOM_SNR_DB = 20
NOISE_SNR_DB = 10
EMOTIONS = {"01": "neutral", "02": "calm", "03": "happy", "04": "sad", "05": "angry"}
CASIA_SENTENCES = 12
APOLOGIES = {
    "en": (
        "I'm very sorry about the delay.",
        "We apologize for the trouble with your booking.",
        "I am sorry that your card was declined.",
    ),
    "zh": ("非常抱歉，让您久等了。", "对不起，给您添麻烦了。", "真是不好意思，这是我们的疏忽。"),
}
KOKORO = {
    "en": ("af_heart", "af_bella", "am_michael", "am_fenrir"),
    "zh": ("zf_xiaobei", "zf_xiaoni", "zf_xiaoxiao", "zf_xiaoyi", "zm_yunjian", "zm_yunxi", "zm_yunxia", "zm_yunyang"),
}


@dataclass(frozen=True)
class Take:
    source: Path
    name: str
    language: str
    speaker: str
    # A person's acted emotion, or a synthesiser's name.
    kind: str
    is_person: bool = True
    is_held_out: bool = True


def people(ravdess: Path, casia: Path, aishell: Path) -> list[Take]:
    """Half of RAVDESS's and of CASIA's speakers are held out, with both sexes on each side."""
    takes = []
    for file in sorted(ravdess.rglob("03-01-0[1-5]-*-01-??.wav")):
        emotion, actor = EMOTIONS[file.stem.split("-")[2]], int(file.stem[-2:])
        takes.append(Take(file, file.stem, "en", f"ravdess-{actor}", emotion, is_held_out=actor > 12))
    for folder in sorted(path for path in casia.glob("*/*") if path.name in EMOTIONS.values()):
        speaker = folder.parent.name
        is_held_out = speaker.lower() in ("zhaoquanyin", "zhaozuoxiang")
        for file in sorted(folder.glob("*.wav"))[:CASIA_SENTENCES]:
            name = f"{speaker}-{folder.name}-{file.stem}"
            takes.append(Take(file, name, "zh", speaker, folder.name, is_held_out=is_held_out))
    with open(aishell / "manifest.csv", encoding="utf-8", newline="") as sheet:
        for row in csv.DictReader(sheet):
            file = aishell / row["file"]
            takes.append(Take(file, file.stem, "zh", row["speaker"], "neutral", is_held_out=False))
    return takes


def synthesised(voicerig: str, folder: Path) -> list[Take]:
    """Apologies by every engine. No fit sees them."""
    say = [voicerig, "say", "--voice", "{voice}", "--out", "{out}", "{text}"]
    engines = [
        *(("Kokoro", language, voices, say) for language, voices in KOKORO.items()),
        ("Piper", "en", ("ljspeech", "john"), say),
        ("flite", "en", ("kal16", "awb", "rms", "slt"), ["flite", "-voice", "{voice}", "-t", "{text}", "-o", "{out}"]),
        (
            "Festival",
            "en",
            ("kal_diphone", "cmu_us_slt_arctic_hts"),
            ["text2wave", "-eval", "(voice_{voice})", "-o", "{out}"],
        ),
        ("espeak-ng", "en", ("en-us",), ["espeak-ng", "-v", "{voice}", "-w", "{out}", "{text}"]),
    ]
    takes = []
    for engine, language, voices, command in engines:
        for voice in voices:
            for index, text in enumerate(APOLOGIES[language]):
                out = folder / f"{engine}-{voice}-{index}.wav"
                if not out.exists():
                    words = [word.format(voice=voice, out=out, text=text) for word in command]
                    subprocess.run(words, input=text.encode(), check=True, capture_output=True)
                takes.append(Take(out, out.stem, language, voice, engine, is_person=False))
    return takes


def read(file: Path) -> np.ndarray:
    samples, rate = soundfile.read(file, always_2d=True)
    return signal.resample_poly(samples[:, 0], RATE, rate)


def narrowed(samples: np.ndarray, share: float) -> np.ndarray:
    """By Praat, so that the rig's own pitch tracker has no part in what it is tested on."""
    manipulation = call(parselmouth.Sound(samples, RATE), "To Manipulation", 0.01, 60, 600)
    tier = call(manipulation, "Extract pitch tier")
    median = np.median(call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values[:, 1])
    call(tier, "Formula", f"{median} * (self / {median}) ^ {share}")
    call([tier, manipulation], "Replace pitch tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0]


@dataclass
class Copier:
    folder: Path
    rooms: list[np.ndarray]
    noises: list[np.ndarray]

    def copy(self, take: Take, share: float, line: str) -> Path:
        """The take with this share of its melody, over one of `LINES`, or in "noise"."""
        file = self.folder / f"{take.name}.{round(100 * share)}.{line}.wav"
        if file.exists():
            return file
        if line != "clean":
            samples = read(self.copy(take, share, "clean"))
        elif share < 1:
            samples = narrowed(read(self.copy(take, 1, line)), share)
        else:
            samples = read(take.source)
            loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 50)
            samples = np.pad(samples[max(loud[0] - RATE // 10, 0) : loud[-1] + RATE // 10], RATE // 4)
        rate, encoding = RATE, "PCM_16"
        random = np.random.default_rng(zlib.crc32(take.name.encode()))
        if line == "phone":
            band = signal.butter(4, (300, 3400), "bandpass", fs=RATE, output="sos")
            samples, rate, encoding = signal.resample_poly(signal.sosfilt(band, samples), 1, 2), RATE // 2, "ULAW"
        elif line == "room":
            room = self.rooms[random.integers(len(self.rooms))]
            samples = signal.fftconvolve(samples, room)[np.abs(room).argmax() :][: len(samples)]
            noise = signal.lfilter([1], [1, -0.9], random.normal(size=len(samples)))
            samples = samples + noise * samples.std() / noise.std() / 10 ** (ROOM_SNR_DB / 20)
        elif line == "noise":
            noise = self.noises[random.integers(len(self.noises))]
            noise = np.resize(np.roll(noise, random.integers(len(noise))), len(samples) + RATE)
            samples = np.pad(samples, RATE // 2) + noise * samples.std() / noise.std() / 10 ** (NOISE_SNR_DB / 20)
        soundfile.write(file, samples / np.abs(samples).max() / 2, rate, encoding)
        return file
