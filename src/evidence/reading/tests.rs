use super::*;

fn reader() -> Reader {
    Reader::open(&Policy::default()).unwrap()
}

#[test]
fn every_built_in_wording_compiles() {
    for (text, language) in [("I will refund you.", Language::English), ("我保证给您退款。", Language::Mandarin)]
    {
        assert_eq!(reader().reply(text, None, language).red_lines.len(), 1);
        assert_eq!(reader().caller(text, language).self_harm, None);
    }
}
