//! The labels that have a fixed set of values, read as people type them.

use base::suggestion;
use clap::ValueEnum;
use itertools::Itertools;
use language::Language;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use unicode_normalization::UnicodeNormalization;

use crate::case::Cause;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum, Display, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Origin {
    Human,
    #[value(alias = "synthesized")]
    Synthesised,
}

/// Whom the anger is aimed at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Aim {
    Bot,
    Agent,
    CompanyPolicy,
    Unclear,
}

/// One spelling for "Fee dispute", "fee_dispute" and "fee-dispute", and for "4" and "4.0".
pub fn plain(typed: &str) -> String {
    let lower = typed.nfkc().collect::<String>().to_lowercase();
    match lower.trim().replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => number.to_string(),
        _ => lower.split([' ', '_', '-']).filter(|word| !word.is_empty()).join("-"),
    }
}

/// `others` are further names for each variant, separated by spaces.
fn one_of<T: Copy + ToString + VariantArray>(typed: &str, others: &[&str]) -> Result<T, String> {
    let (name, names) = (plain(typed), Vec::from_iter(T::VARIANTS.iter().map(T::to_string)));
    let found =
        (0..names.len()).find(|&index| names[index] == name || others[index].split(' ').any(|other| other == name));
    found.map(|index| T::VARIANTS[index]).ok_or_else(|| suggestion(&name, names.iter().map(String::as_str)))
}

pub fn cause(typed: &str) -> Result<Cause, String> {
    one_of(typed, &["delay 服务延迟", "quality 产品质量", "fee 费用争议", "态度 态度问题", "rule 规则不合理"])
}

pub fn aim(typed: &str) -> Result<Aim, String> {
    one_of(typed, &["机器人", "客服 人工客服", "policy company 公司政策", "不明确"])
}

/// With what follows "synthesised with", if anything does.
pub fn origin(typed: &str) -> Result<(Origin, Option<String>), String> {
    let (first, rest) = typed.split_once([' ', ',', ':', ';']).unwrap_or((typed, ""));
    let others = ["real recorded 真人", "synthesized synthetic tts 合成"];
    let rest = rest.trim();
    let source = Some(rest.strip_prefix("with ").unwrap_or(rest).to_owned()).filter(|rest| !rest.is_empty());
    Ok((one_of(first, &others)?, source))
}

pub fn language(typed: &str) -> Result<Language, String> {
    plain(typed).parse().map_err(|_| "give a code such as en, zh or es".into())
}

pub fn anger(typed: &str) -> Result<u8, String> {
    let level = plain(typed).parse().ok().filter(|level| (1..=5).contains(level));
    level.ok_or_else(|| "it runs from 1 (calm) to 5 (furious)".into())
}
