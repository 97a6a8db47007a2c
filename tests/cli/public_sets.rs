//! Importing public data sets. Each folder has a set's layout and quirks, with the synthesised clips that ship.

use std::collections::{BTreeSet, HashMap};

use crate::rig::project::Project;

/// The manifest's rows, each as these columns' cells with `|` between them.
fn rows(project: &Project, corpus: &str, columns: &str) -> Vec<String> {
    let mut manifest = csv::Reader::from_path(project.path(&format!("{corpus}/manifest.csv"))).unwrap();
    let cells = |row: HashMap<String, String>| {
        assert!(project.path(corpus).join(&row["file"]).is_file() && row["origin"] == "human", "{row:?}");
        columns.split(' ').map(|name| row.get(name).map_or("", String::as_str)).collect::<Vec<_>>().join("|")
    };
    manifest.deserialize().map(|row| cells(row.unwrap())).collect()
}

fn with_clips(folder: &str, names: &[&str]) -> Project {
    let project = Project::without_audio();
    for name in names {
        project.copy_clip("en/late-parcel", &format!("{folder}/{name}"));
    }
    project
}

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into()
}

#[test]
fn crema_d_has_its_actors_and_ratings_and_not_its_known_faults() {
    let project = with_clips(
        "CREMA-D",
        &[
            "AudioWAV/1001_IEO_ANG_HI.wav",
            "AudioMP3/1001_IEO_ANG_HI.mp3",
            "AudioWAV/1001_IEO_ANG_LO.wav",
            "AudioWAV/1040_ITH_SAD_X.wav",
            "AudioWAV/1040_ITH_SAD_XX.wav",
            "AudioWAV/1076_MTI_SAD_XX.wav",
        ],
    );
    project.typed("corpus import CREMA-D/AudioWAV --into bare").exits(0).prints("3 clips added");
    project.write("CREMA-D/SentenceFilenames.csv", "Stimulus_Number,Filename\n1,1001_IEO_ANG_HI\n");
    project
        .write("CREMA-D/VideoDemographics.csv", "\"ActorID\",\"Age\",\"Sex\"\n1001,51,\"Male\"\n1040,42,\"Female\"\n");
    project.write(
        "CREMA-D/processedResults/summaryTable.csv",
        "\"\",\"FileName\",\"VoiceVote\"\n1,1001_IEO_ANG_HI,A\n2,1001_IEO_ANG_LO,A:N\n3,1040_ITH_SAD_XX,N\n",
    );
    let imported = project.typed("corpus import CREMA-D --into callers --licence mine").exits(0);
    imported.tells("left out 1 clip").tells("1076_MTI_SAD_XX.wav").tells("CREMA-D (Cao et al., 2014). Licence: ODbL");
    assert_eq!(
        rows(&project, "callers", "file text speaker emotion anger sex age heard_as"),
        [
            "crema-d/1001_IEO_ANG_HI.wav|It's eleven o'clock.|crema-d-1001|angry|5|male|51|angry",
            "crema-d/1001_IEO_ANG_LO.wav|It's eleven o'clock.|crema-d-1001|angry|3|male|51|",
            "crema-d/1040_ITH_SAD_XX.wav|I think I have a doctor's appointment.|crema-d-1040|sad||female|42|neutral",
        ]
    );
    assert!(rows(&project, "callers", "licence")[0].starts_with("ODbL"));
    project.typed("corpus import CREMA-D --where heard_as=angry --into heard").exits(0).prints("1 clip added");
    project.typed("corpus import CREMA-D --where emotion=sad,angyr --into no").refuses("did you mean `angry`?");

    project.write("CREMA-D/AudioWAV/1002_DFA_NEU_XX.wav", "version https://git-lfs.github.com/spec/v1\nsize 72862\n");
    project.typed("corpus import CREMA-D --into no").refuses("git lfs pull");
    assert!(!project.path("no").exists());
}

#[test]
fn esd_is_read_in_each_of_its_encodings_and_both_layouts() {
    let project = with_clips(
        "ESD",
        &[
            "0001/Angry/train/0001_000351.wav",
            "0004/Surprise/0004_001401.wav",
            "0015/Neutral/evaluation/0015_000001.wav",
            "0015/Neutral/evaluation/0015_000002.wav",
            "0016/Sad/test/0016_001051.wav",
            "0017/Happy/0017_000701.wav",
        ],
    );
    let wide: Vec<u8> = "\u{FEFF}0004_001401\t快递到了！\t惊喜\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project
        .write_bytes("ESD/0001/0001.txt", &gbk("0001_000351\t我要退款。\t生气\r\n\r\n"))
        .write_bytes("ESD/0004/0004.txt", &wide)
        .write("ESD/0015/0015.txt", "0015_000001 Where is my parcel?\tNeutral \n")
        .write_bytes("ESD/0016/0016.txt", b"0016_001051\tIt\x92s\xA0late.\tSad\n")
        .write_bytes("ESD/0017/0017.txt", &gbk("0017_000701\tIt’s here！ Happy\n"));
    project.typed("corpus import ESD --into callers").exits(0).tells("0015.txt: it has no words for 0015_000002");
    assert_eq!(
        rows(&project, "callers", "text language speaker emotion anger sex split"),
        [
            "我要退款。|zh|esd-0001|angry|4|female|train",
            "快递到了！|zh|esd-0004|surprised||male|",
            "Where is my parcel?|en|esd-0015|neutral|1|female|evaluation",
            "It’s late.|en|esd-0016|sad||female|test",
            "It’s here！|en|esd-0017|happy||female|",
        ]
    );
    project.typed("corpus import ESD/0001/Angry --into callers").exits(0).prints("0 clips added");
    std::fs::remove_file(project.path("ESD/0001/0001.txt")).unwrap();
    project.typed("corpus import ESD --into no").refuses("0001.txt");
}

#[test]
fn casia_has_its_words_where_the_copy_kept_them() {
    let project = with_clips(
        "sets",
        &[
            "casia/ZhaoZuoxiang/fear/202.wav",
            "casia/liuchanhg/angry/201.wav",
            "casia/liuchanhg/angry/203.wav",
            "renamed/angry/201-angry-wangzhe.wav",
        ],
    );
    project.write_bytes("sets/casia/相同的文本201--250.txt", &gbk("201. 我要退款。 \n202. 快递没 到\n"));
    project.write("sets/casia/liuchanhg/angry/201.peak", "Peaks File");
    project.typed("corpus import sets/casia --into callers").exits(0).tells("203.wav: no list").tells("ChineseLDC");
    project.typed("corpus import sets/renamed --into callers").exits(0).tells("has no transcripts");
    assert_eq!(
        rows(&project, "callers", "file text language speaker anger sex"),
        [
            "casia/liuchanhg/angry-201.wav|我要退款。|zh|casia-liuchanhg|4|female",
            "casia/zhaozuoxiang/fearful-202.wav|快递没到|zh|casia-zhaozuoxiang||male",
            "casia/wangzhe/angry-201.wav||zh|casia-wangzhe|4|male",
        ]
    );
    project.copy_clip("en/late-parcel", "sets/Actor_07/03-01-05-02-01-01-07.wav");
    project.typed("corpus import sets --into no").refuses("several public sets");
    project.typed("corpus import sets --format ravdess --into one").exits(0).prints("1 clip added");
}

#[test]
fn common_voice_keeps_its_quotation_marks_and_can_be_sampled() {
    let project = with_clips("cv", &["en/clips/a.mp3", "en/clips/b.mp3", "zh-HK/clips/c.mp3"]);
    let header = "client_id\tpath\tsentence_id\tsentence\tsentence_domain\tup_votes\tdown_votes\tage\tgender\taccents\t\
                  variant\tlocale\tsegment\n";
    let row = |name: &str, sentence: &str, person: &str| {
        format!("{}\t{name}.mp3\t9f\t{sentence}\t\t2\t0\t{person}\t\ten\t\n", name.repeat(128))
    };
    let listed = [
        row("a", "\"Where is it, he asked.", "fourties\tfemale_feminine\tScottish English"),
        row("b", "It is \"late\".", "\t\t"),
        row("b", "Cut\tin two", "\t\t"),
        row("gone", "Its clip is missing.", "\t\t"),
    ];
    project.write("cv/en/test.tsv", &format!("{header}{}", listed.concat()));
    // As the first releases have it.
    let early = "client_id\tpath\tsentence\tup_votes\tdown_votes\tage\tgender\taccent\n";
    project.write("cv/zh-HK/test.tsv", early);
    project.write("cv/zh-HK/validated.tsv", &format!("{early}c1\tc\t唔該\t2\t0\tteens\tmale\t\n"));
    project.typed("corpus import cv --into callers").exits(0).tells("test.tsv:4: the row").tells("gone.mp3");
    assert_eq!(
        rows(&project, "callers", "text language speaker accent sex age licence"),
        [
            "\"Where is it, he asked.|en|common-voice-aaaaaaaaaaaaaaaa|Scottish English|female|fourties|CC0 1.0",
            "It is \"late\".|en|common-voice-bbbbbbbbbbbbbbbb||||CC0 1.0",
            "唔該|und|common-voice-c1||male|teens|CC0 1.0",
        ]
    );

    let names: Vec<String> = (10..50).map(|number| number.to_string()).collect();
    for name in &names {
        project.copy_clip("en/late-parcel", &format!("cv/en/clips/{name}.mp3"));
    }
    let many: String = names.iter().map(|name| row(name, "Hello.", "\t\t")).collect();
    project.write("cv/en/validated.tsv", &format!("{header}{many}"));
    project.typed("corpus import cv/en/validated.tsv --limit 5 --into sample").exits(0).prints("5 clips added");
    project.typed("corpus import cv/en/validated.tsv --limit 8 --into sample").exits(0).prints("3 clips added");
    let tens: BTreeSet<char> = rows(&project, "sample", "file").iter().map(|it| it.chars().nth(13).unwrap()).collect();
    assert!(tens.len() > 2, "the sample is only the start of the list: {tens:?}");
    std::fs::remove_dir_all(project.path("cv/en/clips")).unwrap();
    project.typed("corpus import cv/en --into no").refuses("no `clips` folder");
}

#[test]
fn picovoice_gives_each_phrase_and_no_speaker() {
    let random = "smart mirror/00000000-1111-2222-3333-444444444444.wav";
    let project = with_clips("benchmark/audio", &["alexa/0.flac", random, "multiple_keywords.wav"]);
    project.write("benchmark/audio/alexa/1.flac", "fLaC, and then nothing");
    project.typed("corpus import benchmark --into wake").exits(0).tells("left out 1 clip").tells("alexa/1.flac");
    assert_eq!(
        rows(&project, "wake", "text language speaker licence"),
        ["alexa|en||Apache-2.0", "smart mirror|en||Apache-2.0"]
    );
    project.typed("corpus import benchmark --where text=alexa --into one").exits(0).prints("1 clip added");

    project.copy_clip("en/late-parcel", "mine/audio/alexa/kitchen.wav");
    project.typed("corpus import mine --into no").refuses("none of the public sets");
    std::fs::remove_file(project.path("benchmark/audio/alexa/0.flac")).unwrap();
    project.typed("corpus import benchmark/audio/alexa --into no").refuses("nothing was imported");
}
