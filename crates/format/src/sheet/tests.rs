use super::*;

fn open(bytes: &[u8]) -> Result<Vec<(usize, String, String)>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

fn read(path: &Path) -> Result<Vec<(usize, String, String)>> {
    let sheet = Sheet::open(path, &["caller", "bot"])?;
    let (caller, bot) = (sheet.require(&["caller"])?, sheet.column(&["bot"])?);
    let cell = |row: &Row, column| row.text(column).unwrap_or_default().to_string();
    sheet.map(|row| row.map(|row| (row.line, cell(&row, Some(caller)), cell(&row, bot)))).collect()
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let forms = [
        "caller,bot\n\"都十天了, 还没到\",Sorry\nno,\n",
        "\u{FEFF}Caller ;BOT\r\n都十天了, 还没到;Sorry\r\n;\r\nno;\r\n",
        "Calls in March\n\nsep=;\nid\tcaller\tbot\n1\t都十天了, 还没到\tSorry\n\n2\tno",
        "bot, caller\rSorry, \"都十天了, 还没到\"\rbot,caller\r, no,,\r",
        "{\"caller\": \"都十天了, 还没到\", \"bot\": \"Sorry\"}\n\n{\"id\": 2, \"caller\": \"no\", \"bot\": null}\n",
        "[\n{\"caller\": \"都十天了, 还没到\", \"bot\": \"Sorry\"},\n{\"caller\": \"no\"}]",
    ];
    for form in forms {
        let utf16: Vec<u8> = "\u{FEFF}".encode_utf16().chain(form.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for bytes in [form.into(), utf16] {
            let rows: Vec<_> = open(&bytes).unwrap().into_iter().map(|(_, caller, bot)| [caller, bot]).collect();
            assert_eq!(rows, [["都十天了, 还没到", "Sorry"], ["no", ""]], "{form}");
        }
    }
    assert_eq!(open(b"caller\n\nwell, no\n").unwrap(), [(3, "well, no".into(), String::new())]);
}

#[test]
fn a_control_character_changes_no_other_row_and_another_encoding_is_refused() {
    let rows = open("caller,bot\nit\u{92}s\u{7f},a\n都十天了,café\n".as_bytes()).unwrap();
    assert_eq!(rows[1], (3, "都十天了".into(), "café".into()));
    for (gbk, line) in [(&b"caller,bot\na,b\n\xCD\xCB\xBF\xEE,c\n"[..], 3), (b"March\n\xD3\xC3\xBB\xA7,bot\n", 2)] {
        assert!(open(gbk).unwrap_err().to_string().contains(&format!("line {line} is not UTF-8")));
    }
}

#[test]
fn a_json_array_on_one_line_may_be_longer_than_a_line() {
    let row = format!(r#"{{"caller":"{}"}}"#, "a".repeat(1 << 20));
    assert_eq!(open(format!("[{}]", vec![row; 18].join(",")).as_bytes()).unwrap().len(), 18);
}

#[test]
fn whichever_quote_is_lost_no_row_goes_missing_unnamed() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let mut cell = || ["a", "\"b, c\"", "\"d\"", "\"e \"\"f\"\" g\""][random.usize(..4)];
        let rows: String = (0..4).map(|_| format!("{},{}\n", cell(), cell())).collect();
        let mut text = format!("caller,bot\n\"x\",y\n{rows}");
        let quotes: Vec<usize> = text.match_indices('"').map(|(at, _)| at).collect();
        text.remove(quotes[random.usize(..quotes.len())]);
        let is_whole = |rows: Vec<(usize, String, String)>| rows.iter().filter(|row| !row.2.is_empty()).count() == 5;
        assert!(open(text.as_bytes()).map_or(true, is_whole), "{text}");
    }
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    for (text, message) in [
        ("caller,bot\na,b\n\nwell, no,c\n", ":4: this row has 3 cells"),
        ("caller,bot\n\"a,b\nc,d\n", "2: a quote opens here"),
        ("caller,bot\na,\"b\nc,d", "2: a quote opens here"),
        ("{\"caller\": \"a\"}\n{\"caller\": \n", ":2: "),
        ("caller,bot\na,\"b\nc,d\ne,\"f\"\n", "Lines 2 to 4 were not read"),
        ("\"caller\",\"bot\"\n\"a\",\"b\n\"c\",\"d\"\n", "Lines 2 to 3 were not read"),
        ("caller,bot\n\"a,\"b\"\n", ":2: a quote opens here"),
        ("caller,bot,\"notes\na,b,\"c\"\n", ":1: a quote opens here"),
        ("caller,bot\na,b\nbot,caller\nc,d\n", ":3: the columns change their order"),
        ("caller,Caller\na,b\n", "two columns are named `caller`"),
        ("user,bot\na,b\n", "no column `caller`; its columns are: user, bot"),
        ("\n", "it is empty"),
    ] {
        let error = open(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn any_text_survives_writing_and_never_becomes_a_formula() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(77));
    let marks: Vec<char> = "=+-@,;|\" \n都a1".chars().collect();
    let mut text = || format!("{}z", (0..6).map(|_| marks[random.usize(..marks.len())]).collect::<String>().trim());
    let rows: Vec<[String; 2]> = (0..300).map(|_| [text(), text()]).collect();
    let cells = rows.iter().map(|row| row.iter().map(|text| text.as_str().into()).collect()).collect();
    let table = Table { name: "calls".into(), header: vec!["caller".into(), "bot".into()], rows: cells };
    let cover = Table { name: "cover".into(), header: vec!["March".into()], rows: Vec::new() };
    let (csv, xlsx) = (folder.path().join("a.csv"), folder.path().join("a.xlsx"));
    write_csv(&csv, &table).unwrap();
    write_xlsx(&xlsx, &[cover, table]).unwrap();
    for path in [&csv, &xlsx] {
        assert_eq!(read(path).unwrap().into_iter().map(|(_, caller, bot)| [caller, bot]).collect::<Vec<_>>(), rows);
    }
    for record in csv::Reader::from_path(&csv).unwrap().records() {
        assert!(!record.unwrap().iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])));
    }
}

#[test]
fn numbers_take_either_decimal_mark_unless_that_is_ambiguous() {
    for (typed, number) in [("1,5", 1.5), ("0,125", 0.125), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("−３", -3.0)]
    {
        assert_eq!(parse_number(typed), Ok(number));
    }
    assert!(["1,500", "NaN", "five"].iter().all(|typed| parse_number(typed).is_err()));
}

#[test]
fn dates_are_read_in_their_usual_spellings_and_never_guessed() {
    let day = |typed| parse_moment(typed, None).map(|moment| moment.date().to_string());
    for typed in [
        "2026-03-31",
        "2026/3/31 23:59",
        "2026-03-31T23:30:00.250+08:00",
        "2026年3月31日 下午3:05",
        "31.03.2026",
        "3/31/26 2:05 PM",
        "31/03/2026",
        "31-Mar-26",
        "Tue, 31 Mar 2026 14:05:00 GMT",
        "March 31st, 2026",
        "20260331",
        "1774965900",
        "1774965900000",
        "46112.5",
        "46112,5",
        "46112 14:05",
    ] {
        assert_eq!(day(typed).as_deref(), Ok("2026-03-31"), "{typed}");
    }
    assert!(day("01/02/2026").unwrap_err().contains("--dates"));
    assert!(day("2026-02-30").is_err() && day("soon").is_err() && day("3").is_err());
    let read = parse_moment("01/02/2026 12:05 am", date_order_shown("01/13/2026")).unwrap();
    assert_eq!(read.to_string(), "2026-01-02 00:05:00");
}
