use super::*;

fn calls(text: &str) -> Result<Vec<LoggedCall>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    CallLog::open(file.path(), None)?.collect()
}

fn outline(text: &str) -> Vec<String> {
    let mut calls = calls(text).unwrap();
    calls.sort_by(|a, b| a.id.cmp(&b.id));
    let turn = |turn: &LoggedTurn| format!("{}>{}", turn.caller, turn.bot.as_deref().unwrap_or("-"));
    let call = |call: &LoggedCall| {
        let turns: Vec<String> = call.turns.iter().map(turn).collect();
        format!("{} {} {} {}", call.id, call.started.unwrap().date(), turns.join("|"), call.handed_off == Some(true))
    };
    calls.iter().map(call).collect()
}

#[test]
fn every_shape_of_log_gives_the_same_calls() {
    let logs = [
        "call,date,caller,bot,handoff\na,2026-03-02,late,sorry,\nb,2026-03-13,hi,hello,no\na,2026-03-02,a human,,yes\n",
        "Call ID;Date;Time;Role;Text\nb;13/03/2026;9:00:05;Bot;hello\nb;13/03/2026;9:00:00;User;hi\n\
         a;02/03/2026;10:01;operator;yes?\na;02/03/2026;10:00;user;a human\na;02/03/2026;9:59;bot;sorry\n\
         a;02/03/2026;9:59;user;late\n",
        r#"{"id":"a","timestamp":"2026-03-02T10:00:00Z","transferred":true,"messages":[{"role":"system","content":"x"},{"role":"user","content":"late"},{"role":"assistant","content":[{"text":"sorry"}]},{"role":"user","content":"a human"}]}
           {"id":"b","timestamp":1773392400,"messages":[{"caller":"hi","bot":"hello"}]}"#,
    ];
    for log in logs {
        assert_eq!(outline(log), ["a 2026-03-02 late>sorry|a human>- true", "b 2026-03-13 hi>hello false"], "{log}");
    }
}

#[test]
fn however_calls_are_mixed_each_comes_once_and_whole() {
    let mut random = fastrand::Rng::with_seed(31);
    let mut rows: Vec<String> = (0..600).map(|row| format!("{},{},t{}\n", row / 6, row % 6, row % 6)).collect();
    random.shuffle(&mut rows);
    let calls = calls(&format!("call,turn,caller\n{}", rows.concat())).unwrap();
    assert_eq!(calls.len(), 100);
    assert!(calls.iter().all(|call| call.turns.iter().map(|turn| &*turn.caller).collect::<String>() == "t0t1t2t3t4t5"));
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    for (log, message) in [
        ("date,caller\n01/02/2026,hi\n", ":2: `01/02/2026` may have the day or the month first"),
        ("call,role,text\na,user,hi\na,robot,hello\n", ":3: the speaker `robot` is unknown"),
        ("role,text\nuser,hi\n", "needs a column `call`"),
        ("call,caller\na,hi\n,and?\n", ":3: this row does not say which call"),
        ("a,b\n1,2\n", "no column `caller`"),
    ] {
        let error = calls(log).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
