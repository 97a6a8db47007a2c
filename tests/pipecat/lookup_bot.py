"""A Pipecat bot that looks things up slowly, says so, and has sound in the background.

Usage: lookup_bot.py VOICERIG BACKGROUND DBFS

Pipecat's own parts take the turns (Silero and Smart Turn, as they come), run the tools and mix in BACKGROUND, an audio
file, at the level DBFS. The voicerig binary is its recogniser and its voice. Its language model is SCRIPT.
"""

import asyncio
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import soundfile
import soxr
from fastapi import WebSocket
from pipecat.audio.mixers.soundfile_mixer import SoundfileMixer
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection
from pipecat.processors.frameworks.rtvi import RTVIFunctionCallReportLevel, RTVIObserverParams
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.llm_service import FunctionCallParams, LLMService
from pipecat.services.settings import LLMSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.utils.time import time_now_iso8601
from serving import run_until_hang_up, serve


@dataclass
class Step:
    answer: str
    tool: str | None = None


GREETING = "Hello, how can I help you today?"
SCRIPT = [
    Step("Your parcel arrives on Friday.", tool="track_parcel"),
    Step("The driver comes in the morning."),
    Step("I have sent you the receipt.", tool="send_receipt"),
]
FILLERS = {"track_parcel": "Let me check on that.", "send_receipt": "One moment, please."}
TOOL_SECONDS = 5
RATE = 24_000
VOICERIG, BACKGROUND, BACKGROUND_DBFS = sys.argv[1], sys.argv[2], float(sys.argv[3])


def read_mono(path: Path | str) -> np.ndarray:
    samples, rate = soundfile.read(path, always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, RATE)


def background_wav() -> bytes:
    """The mixer takes only mono files at the output's rate."""
    samples, wav = read_mono(BACKGROUND), io.BytesIO()
    gain = 10 ** (BACKGROUND_DBFS / 20) / np.sqrt(np.mean(samples**2))
    soundfile.write(wav, (samples * gain).clip(-1, 1), RATE, format="WAV")
    return wav.getvalue()


def synthesise(text: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "said.wav")
        subprocess.run([VOICERIG, "say", text, "--voice", "ljspeech", "--out", path], check=True, capture_output=True)
        return (read_mono(path).clip(-1, 1) * 32767).astype("<i2").tobytes()


def transcribe(wav: bytes) -> str:
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        Path(file.name).write_bytes(wav)
        command = [VOICERIG, "transcribe", "--json", "--language", "en", file.name]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["text"]


class WhisperSTTService(SegmentedSTTService):
    async def run_stt(self, audio: bytes) -> AsyncGenerator[frames.Frame, None]:
        if text := await asyncio.to_thread(transcribe, audio):
            yield frames.TranscriptionFrame(text, "", time_now_iso8601())


class ScriptedLLMService(LLMService):
    def __init__(self) -> None:
        unset = {field.name: None for field in fields(LLMSettings) if field.name != "extra"}
        super().__init__(settings=LLMSettings(**unset))
        self.steps = list(SCRIPT)

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frame, direction)
        elif self.steps:
            await self.push_frame(frames.LLMFullResponseStartFrame())
            await self.respond(frame.context)
            await self.push_frame(frames.LLMFullResponseEndFrame())

    async def respond(self, context: LLMContext) -> None:
        messages, tool = context.get_messages(), self.steps[0].tool
        if tool and messages[-1]["role"] == "user":
            await self.run_function_calls([frames.FunctionCallFromLLM(tool, f"call-{len(messages)}", {}, context)])
        else:
            await self.push_frame(frames.LLMTextFrame(self.steps.pop(0).answer))


class PreparedTTSService(TTSService):
    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[frames.Frame, None]:
        yield frames.TTSAudioRawFrame(SPEECH[text.strip()], RATE, 1, context_id=context_id)


async def slow_tool(params: FunctionCallParams) -> None:
    await asyncio.sleep(TOOL_SECONDS)
    await params.result_callback({"done": True})


async def converse(websocket: WebSocket, serializer: FrameSerializer) -> None:
    mixer = SoundfileMixer(sound_files={"background": io.BytesIO(MIXED_IN)}, default_sound="background", volume=1.0)
    params = FastAPIWebsocketParams(
        audio_in_enabled=True, audio_out_enabled=True, audio_out_mixer=mixer, serializer=serializer
    )
    transport = FastAPIWebsocketTransport(websocket, params)
    stt = WhisperSTTService(settings=STTSettings(model=None, language=None), ttfs_p99_latency=3.0)
    llm = ScriptedLLMService()
    tts = PreparedTTSService(
        push_start_frame=True, push_stop_frames=True, settings=TTSSettings(model=None, voice=None, language=None)
    )
    user, assistant = LLMContextAggregatorPair(
        LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    worker = PipelineWorker(
        Pipeline([transport.input(), stt, user, llm, tts, transport.output(), assistant]),
        params=PipelineParams(audio_out_sample_rate=RATE),
        rtvi_observer_params=RTVIObserverParams(function_call_report_level={"*": RTVIFunctionCallReportLevel.FULL}),
    )
    for tool in FILLERS:
        llm.register_function(tool, slow_tool)

    @llm.event_handler("on_function_calls_started")
    async def fill(_llm: LLMService, calls: Sequence[frames.FunctionCallFromLLM]) -> None:
        await tts.queue_frame(frames.TTSSpeakFrame(FILLERS[calls[0].function_name], append_to_context=False))

    @transport.event_handler("on_client_connected")
    async def greet(_transport: FastAPIWebsocketTransport, _websocket: WebSocket) -> None:
        await worker.queue_frame(frames.TTSSpeakFrame(GREETING))

    await run_until_hang_up(worker, transport)


if __name__ == "__main__":
    SPEECH = {text: synthesise(text) for text in [GREETING, *FILLERS.values(), *(step.answer for step in SCRIPT)]}
    MIXED_IN = background_wav()
    serve(converse)
