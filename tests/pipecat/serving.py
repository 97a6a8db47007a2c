"""Serves a Pipecat bot on loopback: its protobuf frames at /pipecat, and telephony at /twilio and /telnyx."""

import socket
import sys
from collections.abc import Awaitable, Callable

import uvicorn
from fastapi import FastAPI, WebSocket
from loguru import logger
from pipecat.pipeline.worker import PipelineWorker
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.telnyx import TelnyxFrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.transports.base_transport import BaseTransport
from pipecat.workers.runner import WorkerRunner


def serve(converse: Callable[[WebSocket, FrameSerializer], Awaitable[None]]) -> None:
    """Prints the address once it listens, and each Twilio call's parameters."""
    app = FastAPI()

    @app.websocket("/pipecat")
    async def pipecat_call(websocket: WebSocket) -> None:
        await websocket.accept()
        await converse(websocket, ProtobufFrameSerializer())

    @app.websocket("/twilio")
    async def twilio_call(websocket: WebSocket) -> None:
        await websocket.accept()
        provider, call = await parse_telephony_websocket(websocket)
        print(provider, call["body"], flush=True)
        # With auto hang-up, Pipecat would call Twilio's API.
        params = TwilioFrameSerializer.InputParams(auto_hang_up=False)
        await converse(websocket, TwilioFrameSerializer(call["stream_id"], params=params))

    @app.websocket("/telnyx")
    async def telnyx_call(websocket: WebSocket) -> None:
        await websocket.accept()
        provider, call = await parse_telephony_websocket(websocket)
        print(provider, call["from"], flush=True)
        params = TelnyxFrameSerializer.InputParams(auto_hang_up=False)
        await converse(
            websocket, TelnyxFrameSerializer(call["stream_id"], call["outbound_encoding"], "PCMU", params=params)
        )

    logger.remove()
    logger.add(sys.stderr, level="WARNING")
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


async def run_until_hang_up(worker: PipelineWorker, transport: BaseTransport) -> None:
    @transport.event_handler("on_client_disconnected")
    async def end(_transport: BaseTransport, _client: object) -> None:
        await worker.cancel()

    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()
