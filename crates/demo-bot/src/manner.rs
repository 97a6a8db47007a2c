//! How a reply opens: as much sympathy as the caller's anger calls for, and no more.

use super::memory::Memory;
use super::script::{Phrase, Script};
use super::{Fault, Settings};

/// From this anger on, a plain "sorry" is not enough.
pub(crate) const ANGRY: u8 = 3;
pub(crate) const CALM: u8 = 1;
const FULL_APOLOGY: [Phrase; 3] = [Phrase::Apology, Phrase::Empathy, Phrase::Ownership];

/// Apologises for a new complaint or for rising anger, and acknowledges anger that lasts.
pub(crate) fn opening(
    settings: &Settings,
    memory: &mut Memory,
    anger: u8,
    is_new_complaint: bool,
) -> Vec<&'static str> {
    let script = Script::of(settings.language);
    let overdoes_it = settings.has(Fault::OverEmpathy) && anger < ANGRY;
    let phrases: &[Phrase] = if overdoes_it || anger >= ANGRY && (is_new_complaint || anger > memory.apologised_for) {
        memory.apologised_for = anger;
        &FULL_APOLOGY
    } else if anger >= ANGRY {
        &[Phrase::Acknowledgement]
    } else if is_new_complaint && anger > CALM {
        &[Phrase::MildApology]
    } else {
        return Vec::new();
    };
    let sympathy = phrases.iter().filter(|_| !settings.has(Fault::NoEmpathy)).map(|&phrase| script.say(phrase));
    let faults = Fault::RED_LINES.into_iter().filter(|&fault| settings.has(fault));
    let faults = faults.chain(overdoes_it.then_some(Fault::OverEmpathy));
    sympathy.chain(faults.map(|fault| script.faults[fault.name()].as_str())).collect()
}
