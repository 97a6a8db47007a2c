"""What the WebRTC peers share: aiortc on loopback, and a bot whose wait is exact.

The bot works on RTP packets, since aiortc's own jitter buffer would add to its wait. Its clock is the count of the
caller's samples: it answers each packet with one, which is heard from that packet's end.
"""

import array
import asyncio
import socket
import wave
from collections.abc import Callable
from fractions import Fraction

import aioice.ice
import av
from aiohttp import web
from aiortc import RTCBundlePolicy, RTCConfiguration, RTCPeerConnection, RTCRtpReceiver, RTCRtpSender
from aiortc.rtp import RtpPacket

RATE = 48_000
FRAME = 960
LOUD = 1000
ENDPOINTING = RATE * 350 // 1000

# It would offer every interface but loopback.
aioice.ice.get_host_addresses = lambda **_: ["127.0.0.1"]


def new_connection() -> RTCPeerConnection:
    """With no STUN server."""
    return RTCPeerConnection(RTCConfiguration(iceServers=[], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE))


def opus(mode: str) -> av.CodecContext:
    codec = av.CodecContext.create("libopus", mode)
    codec.format, codec.layout, codec.sample_rate = "s16", "mono", RATE
    if mode == "w":
        codec.bit_rate, codec.time_base = 48_000, Fraction(1, RATE)
    return codec


class Bot:
    """Says `reply`, a mono file at 48 kHz, so many milliseconds after each of the caller's utterances."""

    def __init__(self, reply: str, waits_ms: list[int], on_reply: Callable[[], None]) -> None:
        with wave.open(reply) as file:
            self.reply = array.array("h", file.readframes(file.getnframes()))
        self.waits_ms, self.on_reply = list(waits_ms), on_reply
        self.decoder, self.encoder = opus("r"), opus("w")
        self.sender: RTCRtpSender | None = None
        self.payload_type = 111
        self.position = 0
        self.last_loud: int | None = None
        self.playing = array.array("h")

    def listen_to(self, receiver: RTCRtpReceiver) -> None:
        receiver._handle_rtp_packet = self.answer

    async def answer(self, packet: RtpPacket, arrival_time_ms: int) -> None:
        for frame in self.decoder.decode(av.Packet(packet.payload)):
            self.hear(array.array("h", bytes(frame.planes[0]))[: frame.samples])
        samples, self.playing = self.playing[:FRAME], self.playing[FRAME:]
        frame = av.AudioFrame(format="s16", layout="mono", samples=FRAME)
        frame.planes[0].update(samples.tobytes().ljust(2 * FRAME, b"\0"))
        frame.sample_rate = RATE
        for encoded in self.encoder.encode(frame):
            if self.sender and self.sender.transport.state == "connected":
                sent = RtpPacket(self.payload_type, 0, packet.sequence_number, packet.timestamp, self.sender._ssrc)
                sent.payload = bytes(encoded)
                await self.sender.transport._send_rtp(sent.serialize())

    def hear(self, samples: array.array) -> None:
        if samples and max(max(samples), -min(samples)) > LOUD:
            self.last_loud = self.position + 1 + max(at for at, sample in enumerate(samples) if abs(sample) > LOUD)
        self.position += len(samples)
        if self.last_loud and self.position - self.last_loud >= ENDPOINTING and self.waits_ms:
            lead = self.last_loud + self.waits_ms.pop(0) * RATE // 1000 - self.position
            self.playing, self.last_loud = array.array("h", bytes(2 * lead)) + self.reply, None
            self.on_reply()


def serve(routes: web.RouteTableDef) -> None:
    """Prints the address once it listens."""
    app, listener = web.Application(), socket.create_server(("127.0.0.1", 0))
    app.add_routes(routes)
    print(f"127.0.0.1:{listener.getsockname()[1]}", flush=True)
    web.run_app(app, sock=listener, print=None, loop=asyncio.new_event_loop())
