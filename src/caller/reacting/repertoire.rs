//! Lines, habits and personas: those that ship, and a team's own on top of them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use analysis::speech::Voice;
use base::{Error, Result, Source, read_file, suggestion};
use format::case::{self, Intensity};
use format::recording::Act;
use language::Language;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

const VERSION: u32 = 1;
/// The scenario whose lines stand in for those that another lacks.
const ANY: &str = "any";
pub(crate) const NUMBER: &str = "{number}";
pub(crate) const THING: &str = "{thing}";
const SHIPPED: [&str; 3] =
    [include_str!("data/personas.yaml"), include_str!("data/en.yaml"), include_str!("data/zh.yaml")];

type ByLanguage<T> = BTreeMap<Language, T>;
type Pools = BTreeMap<Intensity, Vec<Wording>>;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Repertoire {
    version: Option<u32>,
    habits: BTreeMap<String, Habit>,
    personas: BTreeMap<String, Persona>,
    /// What the call is about, by scenario.
    things: ByLanguage<BTreeMap<String, String>>,
    lines: ByLanguage<BTreeMap<String, BTreeMap<Act, Pools>>>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Habit {
    /// For a model that plays the caller.
    pub(crate) description: String,
    pub(crate) asks_for_number: Option<u8>,
    /// In place of the scenario's.
    pub(crate) thing: ByLanguage<String>,
    pub(crate) digits: ByLanguage<BTreeMap<String, String>>,
    /// Said before or after some of the lines.
    pub(crate) before: ByLanguage<Vec<String>>,
    pub(crate) after: ByLanguage<Vec<String>>,
    pub(crate) favours: BTreeMap<Act, u8>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Persona {
    pub(crate) description: String,
    pub(crate) habits: Vec<String>,
    pub(crate) voice: ByLanguage<String>,
    pub(crate) pace: Option<f32>,
}

/// One way to say something: its words alone, or all of this.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct Wording {
    pub(crate) user: String,
    pub(crate) audio: Option<PathBuf>,
    /// Only a caller with this habit says it.
    pub(crate) habit: Option<String>,
}

impl Repertoire {
    /// Whatever a file names takes the place of what had that name: a habit, a persona, or an act of a scenario.
    pub(crate) fn load(files: &[PathBuf]) -> Result<Self> {
        static BUILT_IN: LazyLock<Result<Repertoire>> = LazyLock::new(|| {
            SHIPPED.iter().try_fold(Repertoire::default(), |all, text| all.with(&Source { path: Path::new(""), text }))
        });
        files.iter().try_fold(BUILT_IN.clone()?, |all, path| all.with(&Source { path, text: &read_file(path)? }))
    }

    fn with(mut self, source: &Source) -> Result<Self> {
        let mut added: Self = case::parse_document(source)?;
        if added.version.is_some_and(|version| version > VERSION) {
            return Err(source.error_on("version", format!("this voicerig reads up to version {VERSION}; upgrade it")));
        }
        self.habits.append(&mut added.habits);
        for persona in added.personas.values() {
            self.check_persona(persona).map_err(|(typed, problem)| source.error_on(&typed, problem))?;
        }
        self.personas.append(&mut added.personas);
        added.things.into_iter().for_each(|(language, things)| self.things.entry(language).or_default().extend(things));
        for (language, scenarios) in added.lines {
            for (scenario, mut acts) in scenarios {
                for (&act, pools) in &mut acts {
                    for wording in pools.values_mut().flatten() {
                        let problem = self.problem(act, wording, source.path.parent().unwrap_or(source.path));
                        problem.map_or(Ok(()), |problem| Err(source.error_on(&wording.user, problem)))?;
                    }
                }
                self.lines.entry(language).or_default().entry(scenario).or_default().extend(acts);
            }
        }
        Ok(self)
    }

    /// The error is what was typed, and what is wrong with it.
    fn check_persona(&self, persona: &Persona) -> Result<(), (String, String)> {
        for name in &persona.habits {
            self.habit(name).map_err(|error| (name.clone(), error.to_string()))?;
        }
        for (&language, name) in &persona.voice {
            let voice: Voice = name.parse().map_err(|error: Error| (name.clone(), error.to_string()))?;
            if voice.language() != language {
                return Err((name.clone(), format!("`{name}` does not speak `{language}`")));
            }
        }
        let pace = persona.pace.filter(|pace| !(0.5..=2.0).contains(pace));
        pace.map_or(Ok(()), |pace| Err((pace.to_string(), "`pace` runs from 0.5 to 2".into())))
    }

    /// Also makes the path of its audio absolute.
    fn problem(&self, act: Act, wording: &mut Wording, folder: &Path) -> Option<String> {
        wording.audio = wording.audio.as_ref().map(|typed| case::resolve(folder, typed));
        let Wording { user, audio, habit } = &*wording;
        if !user.chars().any(char::is_alphanumeric) {
            Some("a line needs its words, in `user`".into())
        } else if user.replace(NUMBER, "").replace(THING, "").contains('{') {
            Some(format!("a line may hold {NUMBER} and {THING}, and no other gap"))
        } else if audio.is_some() && user.contains('{') {
            Some("a recorded line can have no gap; write the words as they are spoken".into())
        } else if audio.is_none() && gives_number(act) && !user.contains(NUMBER) {
            Some(format!("this line must give the order number: write {NUMBER}"))
        } else if let Some(path) = audio.as_ref().filter(|path| !path.is_file()) {
            Some(format!("there is no clip {}; paths are relative to this file", path.display()))
        } else {
            habit.as_ref().and_then(|name| self.habit(name).err()).map(|error| error.to_string())
        }
    }

    pub(crate) fn habit(&self, name: &str) -> Result<&Habit> {
        named("habit", name, &self.habits)
    }

    pub(crate) fn persona(&self, name: &str) -> Result<&Persona> {
        named("persona", name, &self.personas)
    }

    pub(crate) fn persona_names(&self) -> impl Iterator<Item = &str> {
        self.personas.keys().map(String::as_str)
    }

    /// Those that a caller can open a call about.
    pub(crate) fn scenarios(&self, language: Language) -> impl Iterator<Item = &str> {
        let can_open = |acts: &BTreeMap<Act, Pools>| acts.contains_key(&Act::Complain);
        let scenarios = self.lines.get(&language).into_iter().flatten();
        scenarios.filter(move |(name, acts)| *name != ANY && can_open(acts)).map(|(name, _)| name.as_str())
    }

    /// The scenario's own first.
    pub(crate) fn pools(&self, language: Language, scenario: &str, act: Act) -> impl Iterator<Item = &Pools> {
        [scenario, ANY].map(|scenario| self.lines.get(&language)?.get(scenario)?.get(&act)).into_iter().flatten()
    }

    pub(crate) fn thing(&self, language: Language, scenario: &str) -> &str {
        let things = self.things.get(&language);
        things.and_then(|things| things.get(scenario).or(things.get(ANY))).map_or("", String::as_str)
    }
}

pub(crate) fn gives_number(act: Act) -> bool {
    matches!(act, Act::GiveNumber | Act::RepeatNumber | Act::Correct)
}

fn named<'a, T>(kind: &str, name: &str, all: &'a BTreeMap<String, T>) -> Result<&'a T> {
    let hint = || suggestion(name, all.keys().map(String::as_str));
    all.get(name).ok_or_else(|| Error::input(format!("there is no {kind} `{name}`; {}", hint())))
}

impl<'de> Deserialize<'de> for Wording {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordingVisitor)
    }
}

struct WordingVisitor;

impl<'de> Visitor<'de> for WordingVisitor {
    type Value = Wording;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a line in quotes, or `user` with `audio` or `habit`")
    }

    fn visit_str<E: de::Error>(self, user: &str) -> Result<Wording, E> {
        Ok(Wording { user: user.into(), ..Wording::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Wording, A::Error> {
        Wording::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}
