//! An Android phone, worked through adb. A phone may ignore a command and say nothing, so each is seen to have worked.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use base::{Error, Result};
use format::target::UserCommand;
use regex::Regex;

use crate::run::commands::output_of;

const POLL: Duration = Duration::from_millis(200);
/// For the phone to act on a command.
const REACTION: Duration = Duration::from_secs(10);
/// A call that has not shown as dialling for this long is on a phone that does not report it.
const UNREPORTED: Duration = Duration::from_secs(2);
/// What adb says, and what to do about it.
const ADVICE: [(&str, &str); 7] = [
    ("cannot run", "adb cannot be run; install Android's platform tools, and put them on the PATH"),
    ("no devices", "adb finds no phone; plug it in, and turn on USB debugging in its developer options"),
    ("unauthorized", "the phone has not authorised this computer; unlock it, and allow USB debugging"),
    ("more than one", "adb finds several phones; choose one from `adb devices` with --serial or ANDROID_SERIAL"),
    ("' not found", "adb finds no phone with that serial; `adb devices` lists them"),
    ("device offline", "the phone is offline; plug it in again"),
    ("insufficient permissions", "this user may not open the phone's USB device; install Android's udev rules"),
];

#[derive(Debug, Clone, Copy, PartialEq, derive_more::Display)]
pub(crate) enum State {
    #[display("idle")]
    Idle,
    #[display("ringing")]
    Ringing,
    #[display("dialling")]
    Dialling,
    /// In a call, on a phone that does not say whether it was answered.
    #[display("off hook")]
    OffHook,
    #[display("connected")]
    Connected,
}

/// Android's numbers for them.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Stream {
    Call = 0,
    Media = 3,
}

/// What follows `tel:`. It holds only digits and % escapes, so neither a shell nor a URI gives it a meaning.
pub(crate) struct Number(String);

impl Number {
    /// The error does not repeat the number, which may end in a PIN.
    pub(crate) fn parse(typed: &str) -> Result<Self> {
        let mut number = String::new();
        for (place, character) in (1..).zip(typed.chars()) {
            match character {
                '0'..='9' => number.push(character),
                '+' | '*' | '#' | ',' | ';' => number.push_str(&format!("%{:02X}", u32::from(character))),
                ' ' | '-' | '.' | '(' | ')' => {}
                _ => {
                    let allowed = "a number has digits, + * # , ; and spaces, dashes, dots or brackets";
                    return Err(Error::input(format!("the number's character {place} is {character:?}; {allowed}")));
                }
            }
        }
        let has_digit = typed.contains(|character: char| character.is_ascii_digit());
        has_digit.then_some(Self(number)).ok_or_else(|| Error::input("the number has no digit"))
    }
}

pub(crate) struct Phone {
    /// adb's own choice without it.
    pub(crate) serial: Option<String>,
}

impl Phone {
    /// Of whichever SIM is busy.
    pub(crate) fn state(&self) -> Result<State> {
        let dump = self.shell("dumpsys telephony.registry")?;
        let values = |name: &str| -> Vec<&str> { dump.lines().filter_map(|it| it.trim().strip_prefix(name)).collect() };
        // TelephonyManager's CALL_STATE and PreciseCallState's constants.
        let (calls, precise) = (values("mCallState="), values("mForegroundCallState="));
        if calls.is_empty() {
            Err(refusal("tell the state of its calls", &dump))
        } else if calls.contains(&"1") {
            Ok(State::Ringing)
        } else if !calls.contains(&"2") {
            Ok(State::Idle)
        } else if precise.contains(&"1") {
            Ok(State::Connected)
        } else if precise.contains(&"3") || precise.contains(&"4") {
            Ok(State::Dialling)
        } else {
            Ok(State::OffHook)
        }
    }

    /// Returns once the call is answered. One that is not is hung up.
    pub(crate) fn dial(&self, Number(number): &Number, wait: Duration) -> Result<()> {
        let state = self.state()?;
        if state != State::Idle {
            return Err(Error::rig(format!("the phone is {state} already; `voicerig phone hang-up` ends that call")));
        }
        self.order("dial", &format!("am start -a android.intent.action.CALL -d tel:{number}"))?;
        let (begun, reaction) = (Instant::now(), wait.min(REACTION));
        if self.await_state(reaction, |state| !matches!(state, State::Idle | State::Ringing))?.is_none() {
            return Err(Error::rig(format!(
                "no call began in {reaction:?}; see that the phone has a network, and does not ask for a SIM or an app"
            )));
        }
        let mut last_dialling = Instant::now();
        let outcome = self.await_state(wait.saturating_sub(begun.elapsed()), |state| {
            if state == State::Dialling {
                last_dialling = Instant::now();
            }
            matches!(state, State::Idle | State::Connected) || last_dialling.elapsed() > UNREPORTED
        })?;
        match outcome {
            Some(State::Idle) => Err(Error::rig("the call ended before it was answered")),
            Some(_) => Ok(()),
            None => self.hang_up().and(Err(Error::rig(format!("the call was not answered in {wait:?}")))),
        }
    }

    /// Waits for the phone to ring, since the key would otherwise open the dialler.
    pub(crate) fn answer(&self, wait: Duration) -> Result<()> {
        let ringing = self.await_state(wait, |state| state == State::Ringing)?;
        ringing.ok_or_else(|| Error::rig(format!("the phone did not ring in {wait:?}")))?;
        self.order("answer", "input keyevent KEYCODE_CALL")?;
        match self.await_state(REACTION, |state| state != State::Ringing)? {
            Some(State::Idle) => Err(Error::rig("the call ended before the phone answered")),
            Some(_) => Ok(()),
            None => Err(Error::rig("the phone still rings after its call key was pressed")),
        }
    }

    /// Leaves an idle phone alone, which the key would put to sleep.
    pub(crate) fn hang_up(&self) -> Result<()> {
        if self.state()? == State::Idle {
            return Ok(());
        }
        self.order("hang up", "input keyevent KEYCODE_ENDCALL")?;
        let idle = self.await_state(REACTION, |state| state == State::Idle)?;
        idle.map(drop).ok_or_else(|| Error::rig("the phone is still in a call after its end key was pressed"))
    }

    /// Sets the nearest of the phone's steps. Gives it, and the highest.
    pub(crate) fn set_volume(&self, stream: Stream, percent: u8) -> Result<(u32, u32)> {
        let [_, lowest, highest] = self.volume(stream, "")?;
        let wanted = ((highest * u32::from(percent) + 50) / 100).max(lowest);
        self.volume(stream, &format!("--set {wanted} "))?;
        match self.volume(stream, "")? {
            [step, ..] if step == wanted => Ok((step, highest)),
            [step, ..] => Err(Error::rig(format!(
                "the phone kept its volume at step {step} of {highest}, not {wanted}; set it by hand instead"
            ))),
        }
    }

    /// The step, the lowest and the highest.
    fn volume(&self, stream: Stream, change: &str) -> Result<[u32; 3]> {
        static VOLUME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"volume is ([0-9]{1,4}) in range \[([0-9]{1,4})\.\.([0-9]{1,4})\]")
                .expect("the pattern is valid")
        });
        // Android 11 moved the `media` program into `cmd`.
        let tool = "$(command -v media >/dev/null && echo media || echo cmd media_session)";
        let said = self.shell(&format!("{tool} volume --stream {} {change}--get", stream as u8))?;
        let found = VOLUME.captures(&said).ok_or_else(|| refusal("work its volume", &said))?;
        Ok(found.extract::<3>().1.map(|digits| digits.parse().expect("four digits are a number")))
    }

    /// `None` if the time ran out.
    fn await_state(&self, wait: Duration, mut is_awaited: impl FnMut(State) -> bool) -> Result<Option<State>> {
        let begun = Instant::now();
        loop {
            let state = self.state()?;
            if is_awaited(state) {
                return Ok(Some(state));
            }
            if begun.elapsed() >= wait {
                return Ok(None);
            }
            std::thread::sleep(POLL);
        }
    }

    /// Android's tools often exit with 0 after an error, so their words decide.
    fn order(&self, task: &str, command: &str) -> Result<()> {
        let said = self.shell(command)?;
        let is_complaint = |line: &&str| line.starts_with("Error") || line.contains("Exception:");
        said.lines().find(is_complaint).map_or(Ok(()), |line| Err(refusal(task, line)))
    }

    /// Gives all that the command printed on the phone. It fails only if adb does.
    fn shell(&self, command: &str) -> Result<String> {
        let line = format!("{command} 2>&1; true");
        let serial = self.serial.iter().flat_map(|serial| ["-s", serial.as_str()]);
        let words = ["adb"].into_iter().chain(serial).chain(["shell", line.as_str()]).map(String::from).collect();
        let printed = output_of("adb", &UserCommand::Program(words), &Vec::new()).map_err(|error| {
            let advice = ADVICE.into_iter().find(|(said, _)| error.to_string().contains(said));
            advice.map_or(error, |(_, advice)| Error::rig(advice))
        })?;
        Ok(String::from_utf8_lossy(&printed).into())
    }
}

/// Short enough for a hook's fault to keep its start, and without the number that Android may quote.
fn refusal(task: &str, said: &str) -> Error {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"tel:\S*").expect("the pattern is valid"));
    let last = NUMBER.replace_all(said.trim().lines().last().unwrap_or("it said nothing"), "tel:…");
    Error::rig(format!("the phone would not {task}: {}", &last[..last.floor_char_boundary(300)]))
}
