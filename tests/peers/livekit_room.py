"""A stand-in for livekit-server with an exact agent in it, on LiveKit's own message types and token check.

Usage: livekit_room.py REPLY.wav WAIT_MS...

It follows the source of livekit-server 1.13 and LiveKit Agents 1.8, and takes LIVEKIT_API_KEY and LIVEKIT_API_SECRET.
It prints each dispatch, subscription, answer to a remote call, key and leave. The token must dispatch an agent:

- `support` is the usual one. Its reply's transcript ends at the next key, as if it had been talked over.
- `custom` joined with a plain token, so it cannot send in the caller's name, and its transcript is JSON.
- `private` lets nobody subscribe, and the session of `stuck` never starts.
- `closing` has the call end in place of its reply, for the reason in its metadata.

The room `used` still has the last call's agent. The caller `listener` may not publish, nor `speaker` subscribe.
"""

import asyncio
import json
import re
import sys
import time

import jwt
from aiohttp import web
from aiortc import RTCDataChannel, RTCPeerConnection, RTCSessionDescription
from exact import Bot, new_connection, serve
from google.protobuf.json_format import ParseDict
from livekit.api import TokenVerifier
from livekit.protocol import agent_dispatch, models, rtc

routes = web.RouteTableDef()
AGENT = "agent-1"
TRACKS = [
    {"sid": "TR_background", "type": "AUDIO", "name": "background_audio"},
    {"sid": "TR_voice", "type": "AUDIO", "name": "roomio_audio", "source": "MICROPHONE"},
]
LISTENING = {"lk.agent.state": "listening"}


def agent_in_room(attributes: dict[str, str]) -> dict:
    return {"identity": AGENT, "kind": "AGENT", "state": "ACTIVE", "tracks": TRACKS, "attributes": attributes}


def with_redundancy(offer: str) -> str:
    """The server prefers RED, and unpacks it for a client that takes only Opus."""
    media = r"(m=audio \S+ \S+) (.*?)(a=rtpmap:(\d+) opus)"
    return re.sub(media, r"\1 63 \2a=rtpmap:63 red/48000/2\r\na=fmtp:63 \4/\4\r\n\3", offer, flags=re.DOTALL)


class Room:
    def __init__(self, socket: web.WebSocketResponse, caller: str, agent: agent_dispatch.RoomAgentDispatch) -> None:
        self.socket, self.caller, self.agent = socket, caller, agent
        self.publisher, self.subscriber = new_connection(), new_connection()
        self.channels = [self.subscriber.createDataChannel("_reliable")] + [
            self.subscriber.createDataChannel(label, ordered=False, maxRetransmits=0)
            for label in ["_lossy", "_data_track"]
        ]
        self.bot = Bot(sys.argv[1], [int(wait) for wait in sys.argv[2:]], self.reply)
        self.has_track = False
        self.offers = self.streams = 0

        @self.publisher.on("datachannel")
        def take_channel(channel: RTCDataChannel) -> None:
            if channel.label == "_reliable":
                channel.on("message", self.take_packet)

    async def tell(self, **response: object) -> None:
        await self.socket.send_bytes(ParseDict(response, rtc.SignalResponse()).SerializeToString())

    async def describe(self, connection: RTCPeerConnection, kind: str, target: str, number: int) -> None:
        await connection.setLocalDescription(await getattr(connection, f"create{kind.title()}")())
        lines = connection.localDescription.sdp.splitlines(keepends=True)
        sdp = "".join(line for line in lines if "candidate" not in line)
        await self.tell(**{kind: {"type": kind, "sdp": with_redundancy(sdp) if kind == "offer" else sdp, "id": number}})
        name = re.search(r"a=ice-ufrag:(\S+)", sdp)[1]
        for line in {line[2:].strip() for line in lines if line.startswith("a=candidate")}:
            for candidate in [line.replace(" udp ", " tcp ") + " tcptype passive", line]:
                init = {"candidate": f"{candidate} ufrag {name}", "sdpMid": "", "sdpMLineIndex": 0}
                await self.tell(trickle={"candidateInit": json.dumps(init), "target": target})

    async def offer(self) -> None:
        self.offers += 1
        await self.describe(self.subscriber, "offer", "SUBSCRIBER", self.offers)

    def send(self, sender: str = AGENT, **value: object) -> None:
        # The server holds data back until both are open.
        if all(channel.readyState == "open" for channel in self.channels[:2]):
            self.channels[0].send(models.DataPacket(participant_identity=sender, **value).SerializeToString())

    def take_packet(self, data: bytes) -> None:
        packet = models.DataPacket.FromString(data)
        is_for_agent = list(packet.destination_identities) == [AGENT]
        if is_for_agent and packet.rpc_ack.request_id == "call-1":
            print("receipt", flush=True)
        if is_for_agent and packet.rpc_response.request_id == "call-1":
            print("error", packet.rpc_response.error.code, flush=True)
        if packet.sip_dtmf.digit:
            print("key", packet.sip_dtmf.digit, flush=True)
            self.end_stream()

    def reply(self) -> None:
        if self.agent.agent_name == "closing":
            self.closing = asyncio.create_task(self.close())
            return
        pieces, caller = ["It arr", "ives ", "on Friday."], self.caller
        if self.agent.agent_name == "custom":
            pieces, caller = [json.dumps({"text": piece, "start_time": 0.1}) + "\n" for piece in pieces], AGENT
        for final, text in [("false", "Where"), ("true", "Where is my parcel?")]:
            self.begin_stream(caller, "TR_caller", final, [text])
            self.end_stream()
        self.send(rpc_request=models.RpcRequest(id="call-1", method="getLocation", version=1))
        self.begin_stream(AGENT, "TR_voice", "false", pieces)

    def begin_stream(self, sender: str, track: str, final: str, pieces: list[str]) -> None:
        self.streams += 1
        name, attributes = str(self.streams), {"lk.transcription_final": final, "lk.transcribed_track_id": track}
        header = {"topic": "lk.transcription", "timestamp": int(time.time() * 1000), "attributes": attributes}
        self.send(sender, stream_header=models.DataStream.Header(stream_id=name, **header))
        for piece in pieces:
            self.send(stream_chunk=models.DataStream.Chunk(stream_id=name, content=piece.encode()))

    def end_stream(self) -> None:
        self.send(stream_trailer=models.DataStream.Trailer(stream_id=str(self.streams)))

    async def close(self) -> None:
        """In the order in which a client may see it, since the reason travels over TCP."""
        self.bot.sender = None
        for connection in [self.subscriber, self.publisher]:
            await connection.close()
        await asyncio.sleep(0.1)
        await self.tell(leave={"reason": self.agent.metadata})

    async def follow(self, request: rtc.SignalRequest) -> None:
        match request.WhichOneof("message"):
            case "add_track" if self.caller == "listener":
                await self.tell(request_response={"reason": "NOT_ALLOWED", "add_track": {"cid": request.add_track.cid}})
            case "add_track":
                self.has_track = request.add_track.source == models.TrackSource.MICROPHONE
                await self.tell(track_published={"cid": request.add_track.cid, "track": {"sid": "TR_caller"}})
            case "offer":
                await self.publisher.setRemoteDescription(RTCSessionDescription(request.offer.sdp, "offer"))
                for audio in self.publisher.getTransceivers() if self.has_track else []:
                    self.bot.listen_to(audio.receiver)
                await self.describe(self.publisher, "answer", "PUBLISHER", request.offer.id)
                if self.agent.agent_name:
                    print("dispatched", self.agent.agent_name, self.agent.metadata, flush=True)
                    await self.tell(track_subscribed={"track_sid": "TR_caller"})
                    await self.tell(update={"participants": [agent_in_room({})]})
            case "answer":
                assert request.answer.id == self.offers and "red/" not in request.answer.sdp
                await self.subscriber.setRemoteDescription(RTCSessionDescription(request.answer.sdp, "answer"))
                for audio in self.subscriber.getTransceivers():
                    self.bot.sender, self.bot.payload_type = audio.sender, audio._codecs[0].payloadType
                    if self.agent.agent_name != "stuck":
                        await self.tell(update={"participants": [agent_in_room(LISTENING)]})
            case "subscription" if self.agent.agent_name == "private":
                await self.tell(subscription_permission_update={"track_sid": "TR_voice", "allowed": False})
            case "subscription":
                print("subscribed", *request.subscription.track_sids, flush=True)
                sender = self.subscriber.addTransceiver("audio", "sendrecv").sender
                sender._stream_id, sender._track_id = "PA_agent|TR_voice", "TR_voice"
                await self.offer()
            case "ping":
                await self.tell(pong=request.ping)
            case "leave":
                print("left", flush=True)


@routes.get("/rtc")
async def join(request: web.Request) -> web.StreamResponse:
    token = request.headers["Authorization"].removeprefix("Bearer ")
    try:
        claims = TokenVerifier().verify(token)
    except jwt.PyJWTError as error:
        return web.Response(status=401, text=f"invalid authorization token: {token}, error: {error}")
    assert claims.identity and claims.video.room_join and claims.video.room
    assert int(request.query["protocol"]) >= 13 and request.query["auto_subscribe"] == "0"
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    is_new = claims.video.room != "used"
    agent = claims.room_config.agents[0] if claims.room_config and is_new else agent_dispatch.RoomAgentDispatch()
    room = Room(socket, claims.identity, agent)
    caller = {"identity": claims.identity, "permission": {"can_subscribe": claims.identity != "speaker"}}
    others = [] if is_new else [agent_in_room(LISTENING)]
    try:
        await room.tell(join={"participant": caller, "other_participants": others, "ping_interval": 5})
        await room.offer()
        await room.tell(refresh_token=token)
        async for message in socket:
            await room.follow(rtc.SignalRequest.FromString(message.data))
    except ConnectionError:
        pass
    for connection in [room.subscriber, room.publisher]:
        await connection.close()
    return socket


serve(routes)
