"""Wyoming's own package as a recogniser, a synthesiser and a pipeline, which all hear HEARD and say REPLY.wav.

Usage: wyoming_home.py REPLY.wav [SATELLITE_PORT]

With a port it calls a satellite there, as Home Assistant does: once to ask what it is, and then to run it. Without,
it prints the address at which it listens.
"""

import array
import asyncio
import contextlib
import sys
import wave

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStop, wav_to_chunks
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.ping import Ping, Pong
from wyoming.pipeline import RunPipeline
from wyoming.satellite import RunSatellite
from wyoming.server import AsyncEventHandler
from wyoming.tts import Synthesize
from wyoming.vad import VoiceStopped

HEARD = "Where is my parcel?"
ENDPOINTING_MS = 600


class Home(AsyncEventHandler):
    runs_pipeline = False
    has_heard = False
    quiet_ms = 0

    async def handle_event(self, event: Event) -> bool:
        if Info.is_type(event.type):
            print("found", Info.from_event(event).satellite.name, flush=True)
            return False
        if Ping.is_type(event.type):
            await self.write_event(Pong().event())
        elif RunPipeline.is_type(event.type):
            self.runs_pipeline = RunPipeline.from_event(event).end_stage == "tts"
        elif Transcribe.is_type(event.type):
            print("language", Transcribe.from_event(event).language, flush=True)
        elif AudioChunk.is_type(event.type):
            await self.hear(AudioChunk.from_event(event))
        elif AudioStop.is_type(event.type):
            await self.write_event(Transcript(HEARD if self.has_heard else "").event())
        elif Synthesize.is_type(event.type):
            print("voice", Synthesize.from_event(event).voice.name, flush=True)
            await self.speak()
        return True

    async def hear(self, chunk: AudioChunk) -> None:
        is_loud = max(array.array("h", chunk.audio)) > 1000
        self.has_heard, self.quiet_ms = self.has_heard or is_loud, 0 if is_loud else self.quiet_ms + chunk.milliseconds
        if self.runs_pipeline and self.has_heard and self.quiet_ms >= ENDPOINTING_MS:
            self.runs_pipeline = self.has_heard = False
            for step in [VoiceStopped(), Transcript(HEARD), Synthesize("It arrives on Friday.")]:
                await self.write_event(step.event())
            await self.speak()

    async def speak(self) -> None:
        with wave.open(sys.argv[1]) as reply:
            for part in wav_to_chunks(reply, 1024, start_event=True, stop_event=True):
                await self.write_event(part.event())


async def call_satellite(port: int) -> None:
    opening = Describe()
    while True:
        with contextlib.suppress(ConnectionError):
            home = Home(*await asyncio.open_connection("127.0.0.1", port))
            await home.write_event(opening.event())
            await home.run()
            home.writer.close()
            opening = RunSatellite()
        await asyncio.sleep(0.1)


async def listen() -> None:
    server = await asyncio.start_server(lambda reader, writer: Home(reader, writer).run(), "127.0.0.1", 0)
    print(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


asyncio.run(call_satellite(int(sys.argv[2])) if sys.argv[2:] else listen())
