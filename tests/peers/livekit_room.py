"""A stand-in for livekit-server with an exact agent in it, on LiveKit's own message types and token check.

Usage: livekit_room.py REPLY.wav WAIT_MS...

It takes LIVEKIT_API_KEY and LIVEKIT_API_SECRET. The agent joins only if the token dispatches `support`. As the real
server does, it trickles its candidates and offers the agent's track in a second negotiation. It prints each
dispatch, subscription, key and leave.
"""

import json
import sys

import jwt
from aiohttp import web
from aiortc import RTCDataChannel, RTCPeerConnection, RTCSessionDescription
from exact import Bot, new_connection, serve
from google.protobuf.json_format import ParseDict
from livekit.api import TokenVerifier
from livekit.protocol import models, rtc

routes = web.RouteTableDef()
TRACKS = [{"sid": "TR_background", "type": "AUDIO"}, {"sid": "TR_voice", "type": "AUDIO", "source": "MICROPHONE"}]
AGENT = {"sid": "PA_agent", "identity": "agent-1", "kind": "AGENT", "state": "ACTIVE", "tracks": TRACKS}


class Room:
    def __init__(self, socket: web.WebSocketResponse, caller: str) -> None:
        self.socket, self.caller = socket, caller
        self.publisher, self.subscriber = new_connection(), new_connection()
        self.channel = self.subscriber.createDataChannel("_reliable")
        self.bot = Bot(sys.argv[1], [int(wait) for wait in sys.argv[2:]], self.send_transcripts)
        self.has_track = False
        self.streams = 0

        @self.publisher.on("datachannel")
        def take_channel(channel: RTCDataChannel) -> None:
            @channel.on("message")
            def take_packet(data: bytes) -> None:
                if digit := models.DataPacket.FromString(data).sip_dtmf.digit:
                    print("key", digit, flush=True)

    async def tell(self, **response: object) -> None:
        await self.socket.send_bytes(ParseDict(response, rtc.SignalResponse()).SerializeToString())

    async def describe(self, connection: RTCPeerConnection, kind: str, target: str) -> None:
        await connection.setLocalDescription(await getattr(connection, f"create{kind.title()}")())
        lines = connection.localDescription.sdp.splitlines(keepends=True)
        for line in {line for line in lines if line.startswith("a=candidate")}:
            candidate = {"candidate": line[2:].strip(), "sdpMid": "0", "sdpMLineIndex": 0}
            await self.tell(trickle={"candidateInit": json.dumps(candidate), "target": target})
        sdp = "".join(line for line in lines if "candidate" not in line)
        await self.tell(**{kind: {"type": kind, "sdp": sdp}})

    def send_transcripts(self) -> None:
        self.stream(self.caller, "false", ["Where"])
        self.stream(self.caller, "true", ["Where is my parcel?"])
        self.stream(AGENT["identity"], "false", ["It arrives ", "on Friday."])

    def stream(self, sender: str, final: str, pieces: list[str]) -> None:
        self.streams += 1
        name, stream = str(self.streams), models.DataStream
        header = stream.Header(stream_id=name, topic="lk.transcription", attributes={"lk.transcription_final": final})
        chunks = [{"stream_chunk": stream.Chunk(stream_id=name, content=piece.encode())} for piece in pieces]
        for part in [{"stream_header": header}, *chunks, {"stream_trailer": stream.Trailer(stream_id=name)}]:
            self.channel.send(models.DataPacket(participant_identity=sender, **part).SerializeToString())

    async def follow(self, request: rtc.SignalRequest) -> None:
        match request.WhichOneof("message"):
            case "add_track":
                self.has_track = request.add_track.source == models.TrackSource.MICROPHONE
                await self.tell(track_published={"cid": request.add_track.cid, "track": {"sid": "TR_caller"}})
            case "offer":
                await self.publisher.setRemoteDescription(RTCSessionDescription(request.offer.sdp, "offer"))
                for audio in self.publisher.getTransceivers() if self.has_track else []:
                    self.bot.listen_to(audio.receiver)
                await self.describe(self.publisher, "answer", "PUBLISHER")
            case "answer":
                await self.subscriber.setRemoteDescription(RTCSessionDescription(request.answer.sdp, "answer"))
                for audio in self.subscriber.getTransceivers():
                    self.bot.sender, self.bot.payload_type = audio.sender, audio._codecs[0].payloadType
                    await self.tell(track_subscribed={"track_sid": "TR_caller"})
            case "subscription":
                print("subscribed", *request.subscription.track_sids, flush=True)
                self.subscriber.addTransceiver("audio", "sendonly")
                await self.describe(self.subscriber, "offer", "SUBSCRIBER")
            case "leave":
                print("left", flush=True)


@routes.get("/rtc")
async def join(request: web.Request) -> web.StreamResponse:
    token = request.headers["Authorization"].removeprefix("Bearer ")
    try:
        claims = TokenVerifier().verify(token)
    except jwt.PyJWTError as error:
        return web.Response(status=401, text=f"invalid token: {token}, error: {error}")
    assert claims.video.room_join and claims.video.room
    dispatches = claims.room_config.agents if claims.room_config else []
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    room = Room(socket, claims.identity)
    caller = {"sid": "PA_caller", "identity": claims.identity}
    await room.tell(join={"participant": caller, "subscriber_primary": True, "ping_interval": 5, "ping_timeout": 15})
    await room.describe(room.subscriber, "offer", "SUBSCRIBER")
    awaits_agent = any(dispatch.agent_name == "support" for dispatch in dispatches)
    async for message in socket:
        await room.follow(signal := rtc.SignalRequest.FromString(message.data))
        if awaits_agent and signal.HasField("answer"):
            awaits_agent = False
            print("dispatched", dispatches[0].metadata, flush=True)
            await room.tell(update={"participants": [caller, AGENT]})
    return socket


serve(routes)
