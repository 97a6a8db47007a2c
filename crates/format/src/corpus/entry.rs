//! One clip's row of a manifest.

use std::path::Path;
use std::sync::LazyLock;

use base::Result;
use itertools::Itertools;
use language::Language;
use regex::Regex;

use super::{Aim, Origin, VERSION, VERSION_COLUMN, labels};
use crate::case::Cause;
use crate::sheet::{Column, Row, Sheet};

/// Each column's name, and the others that a user's sheet may give it.
pub const COLUMNS: [&[&str]; 15] = [
    &[
        "file",
        "file_name",
        "path",
        "audio",
        "audio_filepath",
        "audio_file",
        "wav",
        "wav_filename",
        "clip",
        "文件",
        "文件名",
        "音频",
    ],
    &["text", "transcript", "transcription", "sentence", "line", "文本", "内容"],
    &["language", "lang", "locale", "语言"],
    &["speaker", "speaker_id", "client_id", "说话人"],
    &["accent", "accents", "dialect", "口音"],
    &["origin"],
    &["source"],
    &["licence", "license", "许可"],
    &["anger", "anger_level", "愤怒等级", "愤怒强度"],
    &["cause", "原因"],
    &["aimed_at", "aim", "anger_target", "指向"],
    &["emotion", "情绪"],
    &["scenario", "场景"],
    &["voice"],
    &["keywords", "keyword", "关键词"],
];

/// `None` is a label that nobody has given.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    /// Relative to the manifest, with forward slashes. Empty for a line that is yet to be named.
    pub file: String,
    /// Empty until someone has written down the words.
    pub text: String,
    pub language: Option<Language>,
    pub speaker: Option<String>,
    pub accent: Option<String>,
    pub origin: Option<Origin>,
    /// The data set, call or synthesiser that it came from.
    pub source: Option<String>,
    pub licence: Option<String>,
    pub anger: Option<u8>,
    pub cause: Option<Cause>,
    pub aimed_at: Option<Aim>,
    pub emotion: Option<String>,
    pub scenario: Option<String>,
    /// The synthesiser's.
    pub voice: Option<String>,
    /// Words that a recogniser must get right.
    pub keywords: Vec<String>,
    /// The user's own columns, by name.
    pub other: Vec<(String, String)>,
}

impl Entry {
    /// The stated language, or else the text's.
    pub fn language(&self) -> Language {
        self.language.unwrap_or_else(|| Language::detect(&self.text))
    }

    /// The text without marks such as `[noise]`, `<unk>` and `[name]`, which nobody says.
    pub fn words(&self) -> String {
        static MARK: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\[[^\]]*\]|<[^>]*>").expect("the pattern is valid"));
        MARK.replace_all(&self.text, " ").split_whitespace().join(" ")
    }

    /// A synthesised clip's speaker is its voice.
    pub fn speaker(&self) -> Option<String> {
        self.speaker.clone().or(self.voice.clone())
    }

    /// A column's cell, as a manifest has it.
    pub fn label(&self, column: &str) -> Option<String> {
        let label = match column {
            "file" => Some(self.file.clone()),
            "text" => Some(self.text.clone()),
            "language" => self.language.map(|language| language.to_string()),
            "speaker" => self.speaker.clone(),
            "accent" => self.accent.clone(),
            "origin" => self.origin.map(|origin| origin.to_string()),
            "source" => self.source.clone(),
            "licence" => self.licence.clone(),
            "anger" => self.anger.map(|anger| anger.to_string()),
            "cause" => self.cause.map(|cause| cause.to_string()),
            "aimed_at" => self.aimed_at.map(|aim| aim.to_string()),
            "emotion" => self.emotion.clone(),
            "scenario" => self.scenario.clone(),
            "voice" => self.voice.clone(),
            "keywords" => Some(self.keywords.join("|")),
            _ => self.other.iter().find(|(name, _)| name.eq_ignore_ascii_case(column)).map(|(_, cell)| cell.clone()),
        };
        label.filter(|label| !label.is_empty())
    }

    /// Takes a column's cell as a person typed it.
    pub fn set_label(&mut self, column: &str, typed: &str) -> Result<(), String> {
        let (text, refusal) = (Some(typed.to_owned()), |hint| format!("`{typed}` is no {column}; {hint}"));
        match column {
            "file" => self.file = typed.replace('\\', "/"),
            "text" => self.text = typed.into(),
            "language" => self.language = Some(labels::language(typed).map_err(refusal)?),
            "speaker" => self.speaker = text,
            "accent" => self.accent = text,
            "origin" => {
                let (origin, source) = labels::origin(typed).map_err(refusal)?;
                (self.origin, self.source) = (Some(origin), self.source.take().or(source));
            }
            "source" => self.source = text,
            "licence" => self.licence = text,
            "anger" => self.anger = Some(labels::anger(typed).map_err(refusal)?),
            "cause" => self.cause = Some(labels::cause(typed).map_err(refusal)?),
            "aimed_at" => self.aimed_at = Some(labels::aim(typed).map_err(refusal)?),
            "emotion" => self.emotion = Some(typed.to_lowercase()),
            "scenario" => self.scenario = text,
            "voice" => self.voice = text,
            "keywords" => {
                let keywords = typed.split(['|', ';', ',', '，', '、', '；']).map(str::trim);
                self.keywords = keywords.filter(|keyword| !keyword.is_empty()).map(String::from).collect();
            }
            _ => self.other.push((column.into(), typed.into())),
        }
        Ok(())
    }

    /// Gives the labels that it lacks from another.
    pub fn fill_from(&mut self, usual: &Self) {
        for (column, label) in COLUMNS.iter().filter_map(|names| Some((names[0], usual.label(names[0])?))) {
            if self.label(column).is_none() {
                self.set_label(column, &label).expect("a label reads as it is written");
            }
        }
    }
}

/// Reads a manifest, or a user's sheet of clips or of lines to say.
pub struct Reader {
    sheet: Sheet,
    /// By the name that a manifest gives each.
    columns: Vec<(String, Column)>,
    needed: &'static str,
    version: Option<Column>,
}

impl Reader {
    /// Every row must fill the column `needed`.
    pub fn open(path: &Path, needed: &'static str) -> Result<Self> {
        let sheet = Sheet::open(path, &COLUMNS.concat())?;
        let (mut columns, version) = (Vec::new(), sheet.column(&[VERSION_COLUMN])?);
        for names in COLUMNS {
            let column = if names[0] == needed { Some(sheet.require(names)?) } else { sheet.column(names)? };
            columns.extend(column.map(|column| (names[0].to_owned(), column)));
        }
        for (column, name) in sheet.columns().filter(|(column, name)| Some(*column) != version && !name.is_empty()) {
            if columns.iter().all(|(known, taken)| *taken != column && known != name) {
                columns.push((name.into(), column));
            }
        }
        Ok(Self { sheet, columns, needed, version })
    }

    pub fn entries(self) -> Result<Vec<Entry>> {
        let Self { sheet, columns, needed, version } = self;
        let entry = |row: Row| {
            if let Some(version) = row.number(version)?.filter(|&version| version > VERSION as f64) {
                return Err(row.error(format!("it has version {version}; this voicerig reads up to {VERSION}")));
            }
            let mut entry = Entry::default();
            for (name, typed) in columns.iter().filter_map(|(name, column)| Some((name, row.text(*column)?))) {
                entry.set_label(name, typed).map_err(|cause| row.error(cause))?;
            }
            entry.label(needed).map(|_| entry).ok_or_else(|| row.error(format!("its `{needed}` is empty")))
        };
        sheet.map(|row| entry(row?)).collect()
    }
}
