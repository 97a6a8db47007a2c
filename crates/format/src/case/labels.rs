//! What a case is filed under, and choosing cases by it.

use base::{Error, Result, suggestion};
use chrono::NaiveDate;
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Case, CaseFile};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Priority {
    #[serde(alias = "p0")]
    P0,
    #[serde(alias = "p1")]
    P1,
    #[serde(alias = "p2")]
    P2,
    #[serde(alias = "p3")]
    P3,
}

/// The smallest suite that a case belongs to. Each tier includes those before it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Smoke,
    #[default]
    Release,
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Intensity {
    Calm,
    Mild,
    Accusing,
    Furious,
}

impl Intensity {
    pub fn of_anger(anger: u8) -> Self {
        match anger {
            ..=1 => Self::Calm,
            2 => Self::Mild,
            3 | 4 => Self::Accusing,
            5.. => Self::Furious,
        }
    }
}

/// Why a case is kept but no longer played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retired {
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
}

/// A case must meet every flag that is given, and any one of a flag's values.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Choosing cases")]
pub struct Filter {
    /// Only cases with one of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// Only cases of these slices
    #[arg(long = "slice", value_name = "SLICE", value_delimiter = ',')]
    pub slices: Vec<String>,
    /// Only cases of these scenarios
    #[arg(long = "scenario", value_name = "SCENARIO", value_delimiter = ',')]
    pub scenarios: Vec<String>,
    /// Only the cases with these ids
    #[arg(long = "id", value_name = "ID")]
    pub ids: Vec<String>,
    /// Only cases of these priorities
    #[arg(long = "priority", value_name = "PRIORITY", value_delimiter = ',', ignore_case = true)]
    pub(crate) priorities: Vec<Priority>,
    /// Only cases of this tier and the smaller ones
    #[arg(long, ignore_case = true)]
    pub tier: Option<Tier>,
}

type Labels = for<'a> fn(&'a Case) -> Vec<&'a str>;

impl Filter {
    /// Leaves out retired cases too. A name that no case has is an error, or a typing slip would shrink a suite unseen.
    pub fn apply(&self, mut files: Vec<CaseFile>) -> Result<Vec<CaseFile>> {
        let named: [(&str, &[String], Labels); 4] = [
            ("tag", &self.tags, |case| case.tags.iter().map(String::as_str).collect()),
            ("slice", &self.slices, |case| case.slice().into_iter().collect()),
            ("scenario", &self.scenarios, |case| case.scenario.as_deref().into_iter().collect()),
            ("id", &self.ids, |case| vec![&case.id]),
        ];
        for (flag, wanted, labels) in named {
            let known: std::collections::BTreeSet<&str> = files.iter().flat_map(|file| labels(&file.case)).collect();
            if let Some(name) = wanted.iter().find(|name| !known.contains(name.as_str())) {
                return Err(Error::input(format!("no case has the {flag} `{name}`; {}", suggestion(name, known))));
            }
        }
        files.retain(|CaseFile { case, .. }| {
            let has = |(_, wanted, labels): &(&str, &[String], Labels)| {
                wanted.is_empty() || wanted.iter().any(|name| labels(case).contains(&name.as_str()))
            };
            case.retired.is_none()
                && named.iter().all(has)
                && self.tier.is_none_or(|tier| case.tier <= tier)
                && (self.priorities.is_empty() || case.priority.is_some_and(|own| self.priorities.contains(&own)))
        });
        let none_left = "no case is left: each is retired, or outside the chosen tier, tags or priorities";
        if files.is_empty() { Err(Error::input(none_left)) } else { Ok(files) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(filter: Filter) -> Result<String> {
        let cases = [
            "id: a\ntier: smoke\ntags: memory\npriority: P0\nscenario: returns",
            "id: b\ntags: [memory, tools]\nslice: vip\nscenario: returns",
            "id: c\ntier: full\npriority: p2",
            "id: d\ntier: smoke\nretired: {reason: the offer ended, date: 2026-03-31}",
        ];
        let case = |head| serde_saphyr::from_str(&format!("{head}\nturns: [{{user: hi}}]")).unwrap();
        let files = cases.map(|head| CaseFile { path: "a.yaml".into(), case: case(head) });
        Ok(filter.apply(files.into())?.into_iter().map(|file| file.case.id).collect())
    }

    #[test]
    fn flags_narrow_the_cases_and_retired_ones_are_never_played() {
        let none = Filter::default;
        for (filter, ids) in [
            (none(), "abc"),
            (Filter { tier: Some(Tier::Smoke), ..none() }, "a"),
            (Filter { tier: Some(Tier::Release), ..none() }, "ab"),
            (Filter { tags: vec!["memory".into()], slices: vec!["returns".into()], ..none() }, "a"),
            (Filter { scenarios: vec!["returns".into()], ..none() }, "ab"),
            (Filter { priorities: vec![Priority::P0, Priority::P2], ..none() }, "ac"),
        ] {
            assert_eq!(chosen(filter).unwrap(), ids);
        }
        let slip = chosen(Filter { tags: vec!["tools".into(), "memroy".into()], ..none() }).unwrap_err();
        assert!(slip.to_string().contains("did you mean `memory`?"), "{slip}");
        assert!(chosen(Filter { ids: vec!["d".into()], ..none() }).is_err());
    }
}
