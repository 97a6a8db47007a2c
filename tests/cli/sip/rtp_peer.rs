//! The media of a scripted bot. It answers each of the rig's packets with one of its own, so its times are exact.

use std::collections::VecDeque;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};

use crate::rig::voice::Endpointer;

pub const RATE: u32 = 8000;

pub struct RtpPeer {
    pub port: u16,
    pub packets: Arc<AtomicUsize>,
}

/// Plays `greeting`, and `reply` so long after each of the caller's utterances. It sends from another port than it
/// listens on, through `damage`.
pub fn serve(greeting: &[i16], wait_ms: usize, reply: &[i16], damage: fn(usize, Vec<u8>) -> Vec<Vec<u8>>) -> RtpPeer {
    let [ear, mouth, _control] = loop {
        let first = super::free_ports();
        if let [Ok(ear), Ok(control), Ok(mouth)] =
            [0, 1, 2].map(|offset| UdpSocket::bind(("127.0.0.1", first + offset)))
        {
            break [ear, mouth, control];
        }
    };
    let peer = RtpPeer { port: ear.local_addr().unwrap().port(), packets: Arc::default() };
    let (mut playing, reply, packets) = (VecDeque::from(greeting.to_vec()), reply.to_vec(), peer.packets.clone());
    let (mut endpointer, mut buffer, ssrc) = (Endpointer::new(RATE), [0; 2000], u32::from(peer.port));
    std::thread::spawn(move || {
        let _control = _control;
        while let Ok((length, rig)) = ear.recv_from(&mut buffer) {
            let count = packets.fetch_add(1, Ordering::Relaxed);
            let mut frame = Vec::new();
            for sample in PcmuDecoder::new().decode(&buffer[12..length]) {
                frame.push(playing.pop_front().unwrap_or(0));
                if let Some(end) = endpointer.push(sample) {
                    playing.resize(end + wait_ms * RATE as usize / 1000 - endpointer.position, 0);
                    playing.extend(&reply);
                }
            }
            let numbers = [0x8000_0000 | count as u32, count as u32 * 160, ssrc].map(u32::to_be_bytes);
            for packet in damage(count, [numbers.concat(), PcmuEncoder::new().encode(&frame)].concat()) {
                mouth.send_to(&packet, rig).unwrap();
            }
        }
    });
    peer
}

pub fn intact(_: usize, packet: Vec<u8>) -> Vec<Vec<u8>> {
    vec![packet]
}
