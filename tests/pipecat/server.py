"""A real Pipecat server with no cloud service and no model, on loopback.

Usage: server.py REPLY.wav

It serves Pipecat's protobuf frames at /pipecat and Twilio Media Streams at /twilio. Whatever the caller says, it
hears HEARD and plays REPLY.wav. It prints its address once it listens, and then each key that a caller presses.
With OTEL_EXPORTER_OTLP_ENDPOINT set, it exports Pipecat's own traces.
"""

import array
import asyncio
import os
import sys
import wave
from collections.abc import AsyncGenerator

from fastapi import WebSocket
from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc
from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http
from pipecat.audio.vad.vad_analyzer import VADAnalyzer, VADParams
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.processors.frame_processor import FrameDirection
from pipecat.processors.frameworks.rtvi import RTVIFunctionCallReportLevel, RTVIObserverParams
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.ai_service import AIService
from pipecat.services.settings import ServiceSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_transport import BaseTransport
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.utils.time import time_now_iso8601
from pipecat.utils.tracing.service_decorators import traced_llm, traced_stt, traced_tts
from pipecat.utils.tracing.setup import setup_tracing
from serving import run_until_hang_up, serve

HEARD = "Where is my parcel?"
REPLY = "Your parcel left our warehouse and arrives on Friday."
ENDPOINTING_SECONDS = 0.4
ASR_SECONDS = 0.1
POLICY_SECONDS = 0.3
TTS_SECONDS = 0.2
TRACES = "OTEL_EXPORTER_OTLP_ENDPOINT" in os.environ
REPORT_LEVEL = RTVIFunctionCallReportLevel(os.environ.get("REPORT_LEVEL", "full"))

with wave.open(sys.argv[1]) as reply_file:
    REPLY_RATE = reply_file.getframerate()
    REPLY_AUDIO = reply_file.readframes(reply_file.getnframes())


class LoudnessVAD(VADAnalyzer):
    def num_frames_required(self) -> int:
        return self.sample_rate // 50

    def voice_confidence(self, buffer: bytes) -> float:
        return float(max(array.array("h", buffer)) > 1000)


class FixedSTTService(SegmentedSTTService):
    def can_generate_metrics(self) -> bool:
        return True

    @traced_stt
    async def run_stt(self, audio: bytes) -> AsyncGenerator[frames.Frame, None]:
        await self.start_processing_metrics()
        await asyncio.sleep(ASR_SECONDS)
        await self.stop_processing_metrics()
        yield frames.TranscriptionFrame(HEARD, "", time_now_iso8601())


class FixedLLM(AIService):
    def can_generate_metrics(self) -> bool:
        return True

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.TranscriptionFrame):
            await self.answer(context=None)
            return
        if isinstance(frame, frames.VADUserStartedSpeakingFrame) and direction == FrameDirection.DOWNSTREAM:
            await self.broadcast_interruption()
        elif isinstance(frame, frames.InputDTMFFrame):
            print("key", frame.button.value, flush=True)
        await self.push_frame(frame, direction)

    @traced_llm
    async def answer(self, context: None) -> None:
        await self.push_frame(frames.LLMFullResponseStartFrame())
        await self.start_ttfb_metrics()
        await self.push_frame(frames.FunctionCallInProgressFrame("track_parcel", "call-1", {"order": 5826}))
        await asyncio.sleep(POLICY_SECONDS)
        await self.stop_ttfb_metrics()
        await self.push_frame(frames.LLMTextFrame(REPLY))
        await self.push_frame(frames.LLMFullResponseEndFrame())


class FixedTTSService(TTSService):
    def can_generate_metrics(self) -> bool:
        return True

    @traced_tts
    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[frames.Frame, None]:
        await asyncio.sleep(TTS_SECONDS)
        await self.stop_ttfb_metrics()
        yield frames.TTSAudioRawFrame(REPLY_AUDIO, REPLY_RATE, 1, context_id=context_id)


async def converse(websocket: WebSocket, serializer: FrameSerializer) -> None:
    transport = FastAPIWebsocketTransport(
        websocket, FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    )
    await run_bot(transport)


async def run_bot(transport: BaseTransport) -> None:
    detector = LoudnessVAD(params=VADParams(start_secs=0.1, stop_secs=ENDPOINTING_SECONDS, min_volume=0.0))
    pipeline = [
        transport.input(),
        VADProcessor(vad_analyzer=detector),
        FixedSTTService(settings=STTSettings(model=None, language=None), ttfs_p99_latency=ENDPOINTING_SECONDS),
        FixedLLM(settings=ServiceSettings(model=None)),
        FixedTTSService(
            push_start_frame=True, push_stop_frames=True, settings=TTSSettings(model=None, voice=None, language=None)
        ),
        transport.output(),
    ]
    worker = PipelineWorker(
        Pipeline(pipeline),
        params=PipelineParams(audio_out_sample_rate=REPLY_RATE, enable_metrics=True),
        enable_tracing=TRACES,
        rtvi_observer_params=RTVIObserverParams(function_call_report_level={"*": REPORT_LEVEL}),
    )
    await run_until_hang_up(worker, transport)


if __name__ == "__main__":
    if TRACES:
        exporters = over_grpc if os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL") == "grpc" else over_http
        setup_tracing(exporter=exporters.OTLPSpanExporter())
    serve(converse)
