//! An Android phone's hooks, against a stand-in for adb.

use std::path::Path;

use crate::rig::project::Project;
use crate::support::{Finished, finish};

const DIALLED: &str = "am start -a android.intent.action.CALL -d tel:";
const HUNG_UP: &str = "input keyevent KEYCODE_ENDCALL\n";

struct Phone(Project);

impl Phone {
    /// Idle, and its calls are answered after a ring.
    fn new() -> Self {
        let phone = Self(Project::without_audio());
        phone.set("states", "0 0\n").set("once-dialled", "0 0\n2 0\n2 3\n2 4\n2 1\n").set("volume", "2").set("log", "");
        for program in ["adb", "am", "input", "dumpsys", "cmd"] {
            phone.install(program);
        }
        phone
    }

    fn install(&self, program: &str) {
        let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/rig/android.sh");
        std::os::unix::fs::symlink(stand_in, self.0.path("phone").join(program)).unwrap();
    }

    fn set(&self, name: &str, text: &str) -> &Self {
        self.0.write(&format!("phone/{name}"), text);
        self
    }

    /// What it was told to do since the last look.
    fn log(&self) -> String {
        let log = self.0.read("phone/log");
        self.set("log", "");
        log
    }

    fn typed(&self, line: &str, number: &str) -> Finished {
        let (folder, programs) = (self.0.path("phone"), Path::new(env!("CARGO_BIN_EXE_voicerig")).parent().unwrap());
        let path = format!("{}:{}:{}", folder.display(), programs.display(), std::env::var("PATH").unwrap());
        let mut command = self.0.command(&line.split(' ').collect::<Vec<_>>());
        finish(command.env("PATH", path).env("PHONE", folder).env("BOT_NUMBER", number).env_remove("ANDROID_SERIAL"))
    }

    /// Makes a call with a shipped target's hooks. The demo bot takes the sound card's place.
    fn run(&self, config: &str, target: &str, number: &str) -> Finished {
        let config: toml::Table = config.parse().unwrap();
        let hooks = toml::to_string(config["targets"][target]["hooks"].as_table().unwrap()).unwrap();
        self.0.target("demo:?text=true", &format!("[targets.bot.hooks]\n{hooks}"));
        self.0.case(&["user: 'Where is my parcel?'"]);
        let _ = std::fs::remove_dir_all(self.0.path("run"));
        self.typed("run case.yaml --target bot --out run", number)
    }
}

#[test]
fn the_shipped_targets_set_the_volume_dial_or_answer_and_hang_up() {
    let (phone, hardware) = (Phone::new(), include_str!("../../hardware/voicerig.toml"));
    phone.0.typed("init").exits(0);
    let (number, dialled) = ("+1 (202) 555-0100,,*12#;3", format!("{DIALLED}%2B12025550100%2C%2C%2A12%23%3B3\n"));
    for (config, target) in [(&phone.0.read("voicerig.toml")[..], "android"), (hardware, "phone-jack")] {
        phone.run(config, target, number).exits(0);
        assert_eq!(phone.log(), format!("cmd stream 0 to 6\n{dialled}{HUNG_UP}"));
    }
    phone.run(hardware, "phone-bluetooth", number).exits(0);
    assert_eq!(phone.log(), format!("{dialled}{HUNG_UP}"));
    phone.set("states", "0 0\n0 0\n1 0\n").run(hardware, "phone-answering", "").exits(0);
    assert_eq!(phone.log(), format!("cmd stream 0 to 6\ninput keyevent KEYCODE_CALL\n{HUNG_UP}"));

    phone.set("once-dialled", "2 3\n0 0\n").run(hardware, "phone-bluetooth", number).exits(3);
    assert!(phone.0.read("run/results.json").contains("the call ended before it was answered"));
    assert_eq!(phone.log(), dialled, "the end key would put an idle phone to sleep");

    phone.run(hardware, "phone-bluetooth", "1\"'; touch ran; $(touch ran)").exits(3);
    assert!(phone.0.read("run/results.json").contains("the number's character 2"));
    assert!(phone.log().is_empty() && !phone.0.path("ran").exists() && !phone.0.path("phone/ran").exists());
}

#[test]
fn a_phone_that_cannot_be_reached_is_a_fault_that_says_what_to_do() {
    let phone = Phone::new();
    phone.typed("phone status --serial R58M", "").exits(0).prints("idle");
    phone.typed("phone status --serial other", "").exits(3).tells("no phone with that serial");
    for (said, advice) in [
        ("adb: no devices/emulators found", "adb finds no phone; plug it in"),
        (
            "adb: device unauthorized.\nThis adb server's $ADB_VENDOR_KEYS is not set",
            "has not authorised this computer",
        ),
        ("adb: more than one device/emulator", "--serial"),
        ("error: closed", "exited with 1: error: closed"),
    ] {
        phone.set("adb-error", said).typed("phone dial", "100").exits(3).tells(advice);
    }
    let mut without_adb = phone.0.command(&["phone", "status"]);
    finish(without_adb.env("PATH", phone.0.path("nothing"))).exits(3).tells("install Android's platform tools");
}

#[test]
fn a_call_counts_only_once_the_phone_shows_it() {
    let phone = Phone::new();
    for number in ["", "+", "100 & id", "1\n2", "tel:100", "１００"] {
        phone.typed("phone dial", number).refuses("the number");
    }
    assert_eq!(phone.log(), "");
    phone.set("once-dialled", "0 0\n").typed("phone dial --wait-ms 300", "100").exits(3).tells("no call began");
    phone.set("once-dialled", "2 4\n").typed("phone dial --wait-ms 300", "100").exits(3).tells("was not answered");
    assert!(phone.log().ends_with(HUNG_UP));
    phone.typed("phone answer --wait-ms 300", "").exits(3).tells("did not ring");
    assert_eq!(phone.log(), "");

    // This phone never says that a call was answered.
    phone.set("once-dialled", "2 -1\n").typed("phone dial", "100").exits(0);
    phone.typed("phone dial", "100").exits(3).tells("off hook already");
    phone.typed("phone hang-up", "").exits(0);

    phone.set(
        "complaint",
        "java.lang.SecurityException: Permission Denial: starting Intent { dat=tel:100,4711 }\n\tat x",
    );
    let refused = phone.typed("phone dial", "100,4711").exits(3).tells("would not dial: java.lang.SecurityException");
    assert!(!refused.stderr.contains("4711"));
}

#[test]
fn the_volume_is_read_back_on_new_and_old_phones() {
    let phone = Phone::new();
    phone.typed("phone volume 0", "").exits(0).prints("step 1 of 7");
    phone.install("media");
    phone.typed("phone volume 100 --stream media", "").exits(0).prints("step 7 of 7");
    assert_eq!(phone.log(), "cmd stream 0 to 1\nmedia stream 3 to 7\n");
    phone.set("fixed-volume", "").typed("phone volume 50", "").exits(3).tells("kept its volume at step 7 of 7, not 4");
    phone.typed("phone volume 101", "").refuses("101");
}
