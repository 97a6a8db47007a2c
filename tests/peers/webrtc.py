"""An exact bot behind each kind of offer: JSON at /offer, WHIP at /whip, and OpenAI's Realtime at /calls.

Usage: webrtc.py REPLY.wav WAIT_MS...

/calls takes a token from /secrets, once. /nowhere answers with an address at which nothing answers. It prints the
kinds of the rig's candidates, its events, and the end of a WHIP session. With OLD_AIORTC set, it leaves beginning
SCTP to the rig, as aiortc does up to 1.15.
"""

import asyncio
import json
import os
import re
import secrets
import socket
import sys

from aiohttp import web
from aiortc import RTCDataChannel, RTCSctpTransport, RTCSessionDescription
from exact import Bot, new_connection, serve

HEARD = "Where is my parcel?"
routes = web.RouteTableDef()
tokens: set[str] = set()
deaf = socket.socket(type=socket.SOCK_DGRAM)
deaf.bind(("127.0.0.1", 0))
if "OLD_AIORTC" in os.environ:
    RTCSctpTransport._init = lambda _: asyncio.sleep(0)


async def answer(offer: str, opening: list[dict], on_reply: list[dict]) -> str:
    connection, channels = new_connection(), []

    def tell(events: list[dict]) -> None:
        for channel in channels:
            for event in events:
                channel.send(json.dumps(event))

    @connection.on("datachannel")
    def take_channel(channel: RTCDataChannel) -> None:
        channels.append(channel)
        tell(opening)

        @channel.on("message")
        def take_event(text: str) -> None:
            event = json.loads(text)
            print(channel.label, event["type"], flush=True)
            if event["type"] == "session.update":
                tell([{"type": "session.updated", "session": event["session"]}])

    print("candidates", *sorted(set(re.findall(r" typ (\w+)", offer))), flush=True)
    await connection.setRemoteDescription(RTCSessionDescription(offer, "offer"))
    [audio] = connection.getTransceivers()
    audio.direction = "sendrecv"
    bot = Bot(sys.argv[1], [int(wait) for wait in sys.argv[2:]], lambda: tell(on_reply))
    bot.listen_to(audio.receiver)
    bot.sender = audio.sender
    await connection.setLocalDescription(await connection.createAnswer())
    return connection.localDescription.sdp


@routes.post("/offer")
async def json_offer(request: web.Request) -> web.Response:
    sdp = await answer((await request.json())["sdp"], [], [{"type": "heard", "text": HEARD}])
    return web.json_response({"type": "answer", "sdp": sdp})


@routes.post("/nowhere")
async def unreachable_offer(request: web.Request) -> web.Response:
    offer = re.sub(r"a=candidate:.*\n", "", (await request.json())["sdp"])
    sdp = re.sub(r"\d+ typ host", f"{deaf.getsockname()[1]} typ host", await answer(offer, [], []))
    return web.json_response({"type": "answer", "sdp": sdp})


@routes.post("/whip")
async def whip_offer(request: web.Request) -> web.Response:
    assert request.content_type == "application/sdp"
    return web.Response(status=201, text=await answer(await request.text(), [], []), headers={"Location": "/whip/1"})


@routes.delete("/whip/1")
async def whip_end(_request: web.Request) -> web.Response:
    print("deleted", flush=True)
    return web.Response()


@routes.post("/secrets")
async def issue_token(request: web.Request) -> web.Response:
    token = f"ek_{secrets.token_hex(12)}"
    if not (await request.json()).get("expired"):
        tokens.add(token)
    return web.json_response({"value": token})


@routes.post("/calls")
async def realtime_offer(request: web.Request) -> web.Response:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if token not in tokens:
        return web.json_response({"error": {"message": f"Ephemeral token {token} expired"}}, status=401)
    tokens.remove(token)
    opening = [{"type": "session.created", "session": {"type": "realtime"}}]
    heard = [{"type": "conversation.item.input_audio_transcription.completed", "transcript": HEARD}]
    return web.Response(status=201, text=await answer(await request.text(), opening, heard))


serve(routes)
