//! A scripted bot on a raw PCM WebSocket. Its only clock is the count of the caller's samples. A frame comes once
//! it has been spoken, so the one that answers it is heard a frame further on.

use std::collections::VecDeque;
use std::net::{TcpListener, TcpStream};

use tokio_tungstenite::tungstenite::{Message, WebSocket, accept};

use super::voice::{Endpointer, from_bytes, to_bytes};

pub const RATE: u32 = 16_000;

/// What the peer does on connecting, or when the caller ends an utterance.
#[derive(Clone, Default)]
pub struct Move {
    /// From the caller's end to the audio.
    pub wait_ms: usize,
    pub audio: Vec<i16>,
    pub events: Vec<serde_json::Value>,
    /// Drops the audio this long after the caller starts to speak over it.
    pub yields_after_ms: Option<usize>,
    pub hangs_up: bool,
}

impl Move {
    pub fn says(wait_ms: usize, audio: &[i16]) -> Self {
        Self { wait_ms, audio: audio.into(), ..Self::default() }
    }

    pub fn heard(mut self, text: &str) -> Self {
        self.events.push(serde_json::json!({ "type": "heard", "text": text }));
        self
    }
}

/// Serves every call with a greeting and then `moves`. Gives its URL, with waits short enough for a test.
pub fn serve(greeting: &[i16], moves: Vec<Move>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!(
        "ws://{}/#greeting_wait_ms=800&reply_pause_ms=1200&reply_timeout_ms=2500&handoff_wait_ms=3000",
        listener.local_addr().unwrap()
    );
    let greeting = greeting.to_vec();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            stream.set_nodelay(true).unwrap();
            let (greeting, moves) = (greeting.clone(), moves.clone());
            std::thread::spawn(move || converse(accept(stream).unwrap(), &greeting, moves.into()));
        }
    });
    url
}

fn converse(mut socket: WebSocket<TcpStream>, greeting: &[i16], mut moves: VecDeque<Move>) -> Option<()> {
    let samples_in = |milliseconds: usize| milliseconds * RATE as usize / 1000;
    let (mut endpointer, mut playing) = (Endpointer::new(RATE), VecDeque::from(greeting.to_vec()));
    let (mut current, mut talked_over) = (Move::default(), 0);
    loop {
        let Message::Binary(bytes) = socket.read().ok()? else { continue };
        let (heard, mut frame) = (from_bytes(&bytes), Vec::new());
        for &sample in &heard {
            frame.push(playing.pop_front().unwrap_or(0));
            if let Some(end) = endpointer.push(sample)
                && let Some(next) = moves.pop_front()
            {
                for event in &next.events {
                    socket.send(Message::text(event.to_string())).ok()?;
                }
                if !next.audio.is_empty() {
                    let lead = (end + samples_in(next.wait_ms)).saturating_sub(endpointer.position + heard.len());
                    playing.resize(playing.len().max(lead), 0);
                    playing.extend(&next.audio);
                }
                current = next;
            }
            talked_over = if endpointer.is_hearing() { talked_over + 1 } else { 0 };
            if current.yields_after_ms.is_some_and(|time| talked_over + heard.len() == samples_in(time)) {
                playing.clear();
            }
        }
        socket.send(Message::binary(to_bytes(&frame))).ok()?;
        if current.hangs_up && playing.is_empty() {
            return socket.close(None).ok();
        }
    }
}
