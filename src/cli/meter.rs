//! Shows on stderr what a bench measurement is doing, with a live level meter on a terminal.

use std::cell::RefCell;

use audio::Decibels;
use console::style;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output;
use crate::bench::{Progress, Reading};

const WIDTH: usize = 30;
/// The left end of the bar. The right end is full scale.
const FAINTEST: Decibels = Decibels(-75.0);

pub(crate) struct Meter {
    display: ProgressBar,
    /// The step, the input and the loopback.
    rows: RefCell<[String; 3]>,
}

impl Meter {
    pub(crate) fn new() -> Self {
        let plain = ProgressStyle::with_template("{msg}").expect("the template is sound");
        let display = ProgressBar::no_length().with_style(plain).with_finish(ProgressFinish::AndClear);
        Self { display, rows: RefCell::default() }
    }

    pub(crate) fn is_visible(&self) -> bool {
        !self.display.is_hidden()
    }

    pub(crate) fn observe(&self, progress: Progress) {
        let mut rows = self.rows.borrow_mut();
        match progress {
            Progress::Step(step) if !self.is_visible() => output::note(step),
            Progress::Step(step) => *rows = [step, String::new(), String::new()],
            Progress::Input(reading) => rows[1] = row("input", reading),
            Progress::Loopback(reading) => rows[2] = row("loopback", reading),
        }
        self.display.set_message(rows.join("\n").trim_end().to_owned());
    }

    pub(crate) fn clear(&self) {
        self.display.finish_and_clear();
    }
}

fn row(name: &str, reading: Reading) -> String {
    let cells = |level: Decibels| (((1.0 - level.0 / FAINTEST.0) * WIDTH as f32) as usize).min(WIDTH);
    let (level, peak) = (cells(reading.level), cells(reading.peak));
    let bar = format!("{}{}", "█".repeat(level), "░".repeat(peak.saturating_sub(level)));
    let bar = if reading.clips() { style(bar).red() } else { style(bar).green() }.for_stderr();
    let figures = match reading {
        Reading { peak: Decibels::SILENCE, .. } => "only zeros".into(),
        Reading { level, peak } => {
            format!("{level:>9}  peak {peak:>8}{}", if reading.clips() { "  CLIPS" } else { "" })
        }
    };
    format!("{name:8} |{bar}{}| {figures}", " ".repeat(WIDTH - level.max(peak)))
}
