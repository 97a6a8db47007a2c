"""The bot of server.py under Pipecat's own runner, which takes the rest of the arguments.

Usage: runner.py REPLY.wav --host 127.0.0.1 --port PORT [-t twilio -x HOST] [--ws-auth token]

With AUTH_TOKEN set, the carrier's own library checks the webhook's signature. It prints how each call came.
"""

import os
import sys
from collections.abc import Awaitable, Callable

import aioice.ice
from fastapi import Request, Response
from pipecat.runner import run
from pipecat.runner.types import RunnerArguments, SmallWebRTCRunnerArguments, WebSocketRunnerArguments
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.serializers.plivo import PlivoFrameSerializer as Plivo
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.telnyx import TelnyxFrameSerializer as Telnyx
from pipecat.serializers.twilio import TwilioFrameSerializer as Twilio
from pipecat.transports.base_transport import TransportParams
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from plivo.utils import validate_v3_signature
from server import converse, run_bot
from twilio.request_validator import RequestValidator

AUTH_TOKEN = os.environ.get("AUTH_TOKEN")


@run.app.middleware("http")
async def check_signature(request: Request, go_on: Callable[[Request], Awaitable[Response]]) -> Response:
    if AUTH_TOKEN and request.url.path == "/" and "telnyx" not in sys.argv:
        url, form, headers = f"https://bot.example/?{request.url.query}", dict(await request.form()), request.headers
        if nonce := headers.get("x-plivo-signature-v3-nonce"):
            is_signed = validate_v3_signature("POST", url, nonce, AUTH_TOKEN, headers["x-plivo-signature-v3"], form)
        else:
            is_signed = RequestValidator(AUTH_TOKEN).validate(url, form, headers.get("x-twilio-signature", ""))
        if not is_signed:
            return Response("bad signature", status_code=403)
    return await go_on(request)


async def serializer_for(call: WebSocketRunnerArguments) -> tuple[str, FrameSerializer]:
    if call.transport_type == "websocket":
        return "websocket", ProtobufFrameSerializer()
    carrier, start = await parse_telephony_websocket(call.websocket)
    # With auto hang-up, Pipecat would call the carrier's API.
    stream, kept = start["stream_id"], {"auto_hang_up": False}
    if carrier == "telnyx":
        return carrier, Telnyx(stream, start["outbound_encoding"], "PCMU", params=Telnyx.InputParams(**kept))
    kind = {"twilio": Twilio, "plivo": Plivo}[carrier]
    return carrier, kind(stream, params=kind.InputParams(**kept))


async def bot(call: RunnerArguments) -> None:
    if isinstance(call, SmallWebRTCRunnerArguments):
        print("call by webrtc", call.body, flush=True)
        params = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
        await run_bot(SmallWebRTCTransport(call.webrtc_connection, params))
    else:
        line, serializer = await serializer_for(call)
        print("call by", line, flush=True)
        await converse(call.websocket, serializer)
    print("call ended", flush=True)


if __name__ == "__main__":
    # It would offer every interface but loopback.
    aioice.ice.get_host_addresses = lambda **_: ["127.0.0.1"]
    del sys.argv[1]
    run.main()
