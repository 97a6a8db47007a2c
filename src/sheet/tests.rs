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
        let utf16 = "\u{FEFF}".encode_utf16().chain(form.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let gbk = encoding_rs::GBK.encode(form.trim_start_matches('\u{FEFF}')).0.into_owned();
        for bytes in [form.into(), utf16, gbk] {
            let rows: Vec<_> = open(&bytes).unwrap().into_iter().map(|(_, caller, bot)| [caller, bot]).collect();
            assert_eq!(rows, [["都十天了, 还没到", "Sorry"], ["no", ""]], "{form}");
        }
    }
    assert_eq!(open(b"caller\n\nwell, no\n").unwrap(), [(3, "well, no".into(), String::new())]);
}

#[test]
fn the_encoding_is_found_though_chinese_first_comes_late_in_the_file() {
    let text = format!("caller,bot\n{}都十天了还没收到货,抱歉\n", "hello,hi\n".repeat(20_000));
    assert_eq!(open(&encoding_rs::GBK.encode(&text).0).unwrap().pop().unwrap().1, "都十天了还没收到货");
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    for (text, message) in [
        ("caller,bot\na,b\n\nwell, no,c\n", ":4: this row has 3 cells"),
        ("caller,bot\n\"a,b\nc,d\n", "2: a quote opens here"),
        ("caller,bot\na,\"b\nc,d", "2: a quote opens here"),
        ("{\"caller\": \"a\"}\n{\"caller\": \n", ":2: "),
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
    ] {
        assert_eq!(day(typed).as_deref(), Ok("2026-03-31"), "{typed}");
    }
    assert!(day("01/02/2026").unwrap_err().contains("--dates"));
    assert!(day("2026-02-30").is_err() && day("soon").is_err() && day("3").is_err());
    let read = parse_moment("01/02/2026 12:05 am", date_order_shown("01/13/2026")).unwrap();
    assert_eq!(read.to_string(), "2026-01-02 00:05:00");
}
