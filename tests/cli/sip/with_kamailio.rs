//! A call to baresip through Kamailio, which asks for a digest and, as a PBX does, knows an account by its `From`.

use std::net::UdpSocket;
use std::process::{Command, Stdio};

use super::baresip::Baresip;
use super::{WAITS, call, free_ports};
use crate::rig::process::{Process, wait_until};
use crate::rig::project::Project;
use crate::rig::python::installed_by;
use crate::support::finish;

const CONFIG: &str = r#"
children=1
disable_tcp=yes
auto_aliases=no
listen=udp:127.0.0.1:OWN_PORT
loadmodule "tm.so"
loadmodule "tmx.so"
loadmodule "sl.so"
loadmodule "rr.so"
loadmodule "pv.so"
loadmodule "auth.so"
loadmodule "siputils.so"
loadmodule "textops.so"
request_route {
    if (has_totag()) {
        if (loose_route() || t_check_trans()) t_relay();
        exit;
    }
    if (t_precheck_trans()) { t_check_trans(); exit; }
    if ($fU != "qa") { sl_send_reply("403", "No Such Account"); exit; }
    if (!pv_auth_check("shop", "s3cret word", "0", "0")) { proxy_challenge("shop", "1"); exit; }
    consume_credentials();
    record_route();
    $ru = "sip:bot@127.0.0.1:BOT_PORT";
    t_relay();
}
"#;

/// Its workers end only if it is asked to stop.
struct Kamailio(Process);

impl Drop for Kamailio {
    fn drop(&mut self) {
        if self.0.0.try_wait().is_ok_and(|ended| ended.is_none()) {
            self.0.signal(libc::SIGTERM);
            let _ = self.0.0.wait();
        }
    }
}

#[test]
fn a_call_signs_in_as_its_account_and_gives_its_caller_id_beside_that() {
    let (project, port, folder) = (Project::new(), free_ports(), installed_by("server-tools"));
    let mut baresip = Baresip::start(&project, "pcmu", "answermode=auto", 3000);
    project.write(
        "kamailio.cfg",
        &CONFIG.replace("OWN_PORT", &port.to_string()).replace("BOT_PORT", &baresip.port.to_string()),
    );
    let modules = format!("{folder}/usr/lib/{}-linux-gnu/kamailio", std::env::consts::ARCH);
    let mut command = Command::new(format!("{folder}/usr/sbin/kamailio"));
    command.args(["-DD", "-E", "-Y", ".", "-w", ".", "-f", "kamailio.cfg", "-L", &format!("{modules}/modules")]);
    command.env("LD_LIBRARY_PATH", modules).current_dir(project.path("")).stdout(Stdio::null());
    let mut kamailio = Kamailio(Process::start(&mut command));
    let probe = UdpSocket::bind("127.0.0.1:0").unwrap();
    probe.connect(("127.0.0.1", port)).unwrap();
    wait_until(|| {
        assert!(kamailio.0.0.try_wait().unwrap().is_none(), "Kamailio has stopped");
        probe.send(b"\r\n").is_ok() && probe.take_error().unwrap().is_none()
    });

    project.case(&["expect: {says: on Friday}"]);
    let run = |password: &str, options: &str| {
        let _ = std::fs::remove_dir_all(project.path("run"));
        let target =
            format!("sip:bot@127.0.0.1:{port}#user=qa&password_env=PASSWORD&caller_id=+15550101&{WAITS}{options}");
        finish(project.run_command("case.yaml", &target).env("PASSWORD", password))
    };
    run("s3cret word", "").exits(0);
    assert!(baresip.heard(&project).contains("my par"), "the call must end with a BYE that is routed");
    let seen = project.read("baresip.log");
    assert!(
        seen.contains("P-Asserted-Identity: <sip:+15550101@") && seen.contains("From: \"+15550101\" <sip:qa@"),
        "{seen}"
    );

    run("wrong", "").exits(3);
    assert_eq!(call(&project)["not_connected"]["cause"], "unauthorized");
    run("s3cret word", "&caller_id_in=from").exits(3).prints("403 No Such Account");
}
