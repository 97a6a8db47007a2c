//! The bot answering SIP calls, with a thread for each. It uses the rig's SIP line, whose caller side here carries
//! the bot's voice.

use std::sync::Arc;

use audio::{Millis, Rate};
use base::Result;
use format::recording::{Entry, Event};
use line::sip::Phone;
use line::{Leg, LineEvent};

use super::session::{Opening, Session};
use super::shop::Role;
use super::{Bot, journal};

/// Never returns while it can listen. A call that fails is reported on stderr, and the others go on.
pub fn serve(phone: &Phone, bot: &Arc<Bot>) -> Result<()> {
    loop {
        let (line, bot) = (phone.pick_up()?, bot.clone());
        let start = journal::now();
        std::thread::spawn(move || {
            if let Err(error) = converse(line, start, &bot) {
                eprintln!("the demo bot dropped a call: {error}");
            }
        });
    }
}

/// A SIP line runs at the session's rate.
fn converse(mut line: impl Leg, start: Millis, bot: &Arc<Bot>) -> Result<()> {
    let mut session = Session::start(bot, Opening::Dialled(Role::Consumer));
    let (mut played, mut heard) = (0, 0);
    while let Some(event) = line.next_event() {
        match event {
            LineEvent::Sent(samples) => {
                // A frame leaves at its end, and only then can the caller begin to hear it.
                played += samples.len();
                session.played(&samples, start + Rate::ANALYSIS.time_of(played))?;
            }
            LineEvent::Received(samples) => {
                session.heard(&samples, start + Rate::ANALYSIS.time_of(heard))?;
                heard += samples.len();
            }
            LineEvent::Note(Entry { event: Event::NotConnected(refusal), .. }) => {
                eprintln!("the demo bot could not take a call: {:?}", refusal.cause);
            }
            _ => {}
        }
        if line.is_through() {
            session.play_on(&mut line)?;
        }
    }
    Ok(())
}
