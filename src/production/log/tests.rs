use super::*;

fn saved(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn calls(text: &str) -> Result<Vec<LoggedCall>> {
    CallLog::open(saved(text).path(), Wanted::Details(None))?.calls.collect()
}

fn exchanges(text: &str) -> Result<String> {
    let file = saved(text);
    let exchanges: Vec<LoggedExchange> = Table::all(file.path())?.remove(0)?.exchanges()?.collect::<Result<_>>()?;
    let shown = |it: LoggedExchange| format!("{}>{}", it.caller.unwrap_or_default(), it.bot.unwrap_or_default());
    Ok(exchanges.into_iter().map(shown).collect::<Vec<_>>().join("|"))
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

#[test]
fn the_words_are_found_by_their_column_s_name_and_contents() {
    for log in [
        "Customer,Bot reply\nit broke,calm down\n",
        "Question;Answer;Notes\nit broke;calm down;ask the team\n",
        "客户问题,客服回复\nit broke,calm down\n",
        "customer,agent,message,response\nJo Smith,Alice Wong,it broke,calm down\n",
        "speaker,text\ncustomer,it\ncustomer,broke\nAgent,calm down\noperator,hello there\n",
        "user,text\ncaller,it broke\nbot,calm down\n",
        "kind,transcript\ncaller,it broke\nbot,calm down\n",
        r#"{"caller": "it broke", "bot": ["calm", {"type": "text", "text": "down"}]}"#,
        r#"{"messages": [{"role": "user", "content": "it broke"}], "response": "calm down"}"#,
        "{\n \"conversation\": [{\"user_text\": \"it broke\", \"Bot reply\": \"calm down\"}, null]\n}",
    ] {
        assert_eq!(exchanges(log).as_deref(), Ok("it broke>calm down"), "{log}");
    }
    assert_eq!(exchanges("id,text,cause,anger\nc-1,it broke,product fault,2\n").as_deref(), Ok("it broke>"));
    let taken_back = "role,text\nbot,hi there\noperator,yes\nbot,calm down\n";
    assert_eq!(exchanges(taken_back).as_deref(), Ok(">hi there|>calm down"));
}

#[test]
fn words_that_would_go_unread_are_named() {
    for (log, message) in [
        ("caller,Ours\nit broke,Calm Down\n", "the column `Ours`"),
        ("caller,\nit broke,请冷静\n", "the column 2, which has no name"),
        ("caller,bot,Ours\nit broke,v2,calm down\n", "the column `Ours`"),
        ("caller,bot,Bot 2\nit broke,oh dear,calm down\n", "both `bot` and `Bot 2`"),
        ("A,B\nbot,hello there\nuser,it broke\nbot,calm down\n", "hello there"),
        ("kind,text\nbot,calm down\n", "the column `kind`"),
        ("sender,text\nShopBot,calm down\n", ":2: the speaker `ShopBot` is unknown"),
        ("caller,bot\nit broke,calm down\n\ncall,caller,bot\n", ":4: this row has 3 cells"),
        (r#"{"turns": [{"caller": "it broke", "ours": "calm down"}]}"#, "under `ours`"),
        (r#"{"turns": [{"role": "bot", "body": "calm down"}]}"#, "under `body`"),
    ] {
        let error = exchanges(log).unwrap_err().to_string();
        assert!(error.contains(message), "{log}: {error}");
    }
}

#[test]
fn an_empty_detail_is_no_error_and_a_bad_one_costs_no_other_row() {
    let log = "call,turn,date,time,caller,handoff\na,3,46083,10:02,three,\na,n/a,N/A,-,two,#N/A\na,1,46083,0.4,one,\n\
               b,1,2026-03-13,,hi,null\n,,,,,\n";
    assert_eq!(outline(log), ["a 2026-03-02 one>-|two>-|three>- false", "b 2026-03-13 hi>- false"]);

    let file = saved("call,date,caller\na,soon,one\nb,2026-03-13,too,many\n,2026-03-13,whose\nc,2026-03-13,two\n");
    let read = CallLog::open(file.path(), Wanted::Details(None)).unwrap().calls;
    let place = |error: base::Error| error.to_string().split(':').nth(1).unwrap().to_owned();
    assert_eq!(read.map(|call| call.map_or_else(place, |call| call.id)).collect::<Vec<_>>(), ["2", "a", "3", "4", "c"]);
}
