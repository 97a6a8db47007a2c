//! A pipeline, a recogniser and a synthesiser on Wyoming's own package.

use crate::rig::line_peer::SHORT_WAITS;
use crate::rig::process::free_ports;
use crate::rig::project::{Project, assert_near};
use crate::rig::python::PythonPeer;

const REPLY: &str = "It arrives on Friday.";

fn start(project: &Project, arguments: &[String]) -> PythonPeer {
    PythonPeer::start(PythonPeer::command(project, "peers/wyoming_home.py", REPLY, 22_050).args(arguments))
}

#[test]
fn the_rig_is_a_satellite_that_home_assistant_calls_or_one_that_calls_a_pipeline() {
    let (project, port) = (Project::new(), free_ports());
    project.case(&["expect: {heard: parcel, says: Friday}"; 2]);
    let (mut home, mut server) = (start(&project, &[port.to_string()]), start(&project, &[]));
    for url in [format!("wyoming://127.0.0.1:{port}#answer=true&"), format!("wyoming://{}#", server.address())] {
        let _ = std::fs::remove_dir_all(project.path("run"));
        project.run(&format!("{url}{SHORT_WAITS}")).exits(0);
        assert_eq!(project.turn(1)["heard"], "Where is my parcel?");
        assert_near(&project.turn(1)["stages_ms"]["mic"], 650.0, 100.0);
    }
    home.prints("found voicerig");
}

#[test]
fn a_recogniser_is_swept_and_a_synthesiser_is_tested() {
    let project = Project::new();
    let mut services = start(&project, &[]);
    let url = format!("wyoming://{}", services.address());
    project.case(&[""]).write("lines.csv", &format!("text\n{REPLY}\n"));
    project.typed(&format!("sweep case.yaml --asr {url} --noise white --snr 20 --out sweep")).exits(0).prints("0.0%");
    project.typed(&format!("tts lines.csv --tts {url}#voice=amy --out tts")).exits(0);
    services.prints("language en");
    services.prints("voice amy");
    let dead = format!("tts lines.csv --tts wyoming://127.0.0.1:{} --out dead", free_ports());
    project.typed(&dead).exits(3).tells("refused");
}
