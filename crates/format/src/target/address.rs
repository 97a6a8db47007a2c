//! Where a bot is, and the options of the line that reaches it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use audio::Millis;
use base::{Error, Result, suggestion};
use itertools::Itertools;
use url::Url;

/// A URL with the rig's options split off. Those follow `#`, since a server's query string is its own, or follow `?`
/// where there is no server (`device:`, `demo:`, `command:`).
#[derive(Debug, Clone)]
pub struct Address {
    pub url: Url,
    pub options: Options,
}

/// What is at the other end, as far as anything but its line needs to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    SoundCard,
    Demo,
    /// A program that is run for each turn.
    Command,
    Http,
    /// Any line that carries audio over a network.
    Network,
}

impl Kind {
    fn of(url: &Url) -> Self {
        match url.scheme() {
            "device" => Self::SoundCard,
            "demo" => Self::Demo,
            "command" => Self::Command,
            "http" | "https" => Self::Http,
            _ => Self::Network,
        }
    }
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let mut url = Url::parse(text).map_err(|cause| Error::input(format!("the target is not a URL: {cause}")))?;
        let mut options = Options::default();
        if matches!(Kind::of(&url), Kind::SoundCard | Kind::Demo | Kind::Command) {
            if !url.path().is_empty() || url.has_host() {
                return Err(Error::input(format!("options follow a question mark: `{}:?name=value`", url.scheme())));
            }
            // Device names may hold `#`.
            options.extend(text.split_once('?').map_or("", |(_, query)| query));
        } else {
            options.extend(url.fragment().unwrap_or(""));
        }
        url.set_fragment(None);
        Ok(Self { url, options })
    }

    pub fn kind(&self) -> Kind {
        Kind::of(&self.url)
    }

    /// The host and TCP port, for a line that has them.
    pub fn server(&self) -> Option<String> {
        Some(format!("{}:{}", self.url.host_str()?, self.url.port_or_known_default()?))
    }
}

/// Without password and query, which may hold secrets.
impl Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut url = self.url.clone();
        url.set_query(None);
        let _ = url.set_password(None);
        // A URL with no `//`, such as SIP's, keeps its password in the path.
        let parts = url.path().rsplit_once('@').filter(|_| url.cannot_be_a_base());
        let Some((user, host)) = parts else { return url.fmt(formatter) };
        write!(formatter, "{}:{}@{host}", url.scheme(), user.split(':').next().unwrap_or(user))
    }
}

/// Each reader takes the options that it knows; [`Options::finish`] refuses the rest.
#[derive(Debug, Clone, Default)]
pub struct Options {
    values: BTreeMap<String, Vec<String>>,
    known: Vec<&'static str>,
    /// What paths are relative to.
    pub(super) folder: PathBuf,
}

impl Options {
    fn extend(&mut self, query: &str) {
        url::form_urlencoded::parse(query.as_bytes()).for_each(|(name, value)| self.add(&name, value.into()));
    }

    pub fn add(&mut self, name: &str, value: String) {
        self.values.entry(name.into()).or_default().push(value);
    }

    /// Adds an `options` table of `voicerig.toml`, in which a list repeats an option.
    pub(super) fn add_table(&mut self, table: BTreeMap<String, toml::Value>) {
        for (option, value) in table {
            for value in value.as_array().cloned().unwrap_or_else(|| vec![value]) {
                self.add(&option, value.as_str().map_or_else(|| value.to_string(), String::from));
            }
        }
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().flat_map(|(name, values)| values.iter().map(|value| (name.as_str(), value.as_str())))
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&str, &str) -> bool) {
        self.values.retain(|name, values| {
            values.retain(|value| keeps(name, value));
            !values.is_empty()
        });
    }

    /// Every value of an option that may be repeated.
    pub fn all(&mut self, name: &'static str) -> Vec<String> {
        self.known.push(name);
        self.values.remove(name).unwrap_or_default()
    }

    pub fn text(&mut self, name: &'static str) -> Option<String> {
        self.all(name).pop()
    }

    pub fn path(&mut self, name: &'static str) -> Option<PathBuf> {
        self.text(name).map(|typed| crate::case::resolve(&self.folder, typed.as_ref()))
    }

    /// The meaning of one of a few words.
    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&'static str, T)]) -> Result<Option<T>> {
        let Some(value) = self.text(name) else { return Ok(None) };
        let words = || choices.iter().map(|(word, _)| format!("`{word}`")).join(" or ");
        let chosen = choices.iter().find(|(word, _)| *word == value).map(|(_, meaning)| Some(*meaning));
        chosen.ok_or_else(|| Error::input(format!("option `{name}` is `{value}`; it takes {}", words())))
    }

    pub fn flag(&mut self, name: &'static str) -> Result<Option<bool>> {
        self.choice(name, &[("true", true), ("false", false)])
    }

    pub fn number(&mut self, name: &'static str, allowed: RangeInclusive<u32>) -> Result<Option<u32>> {
        let Some(value) = self.text(name) else { return Ok(None) };
        let (least, most) = (allowed.start(), allowed.end());
        let refusal =
            || Error::input(format!("option `{name}` is `{value}`; it takes a number from {least} to {most}"));
        value.trim().parse().ok().filter(|number| allowed.contains(number)).map(Some).ok_or_else(refusal)
    }

    pub fn time(&mut self, name: &'static str, allowed_ms: RangeInclusive<u32>) -> Result<Option<Millis>> {
        Ok(self.number(name, allowed_ms)?.map(|number| Millis(number.into())))
    }

    pub fn finish(self) -> Result<()> {
        let Some(name) = self.values.keys().next() else { return Ok(()) };
        Err(Error::input(format!("unknown option `{name}`; {}", suggestion(name, self.known))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_servers_query_is_left_alone_and_never_shown() {
        let mut address = Address::parse("ws://me:secret@bot.example/call?token=secret#rate=8000").unwrap();
        assert_eq!(address.url.query(), Some("token=secret"));
        assert_eq!(address.options.number("rate", 1..=9000), Ok(Some(8000)));
        assert_eq!(address.to_string(), "ws://me@bot.example/call");
        assert_eq!(Address::parse("sip:me:secret@bot.example:5060").unwrap().to_string(), "sip:me@bot.example:5060");
    }

    #[test]
    fn device_names_are_taken_as_typed() {
        let mut address = Address::parse("device:?input=USB Audio #2&output=hw:CARD=PCH,DEV=0").unwrap();
        assert_eq!(address.options.text("input").unwrap(), "USB Audio #2");
        assert_eq!(address.options.text("output").unwrap(), "hw:CARD=PCH,DEV=0");
    }

    #[test]
    fn a_mistyped_option_gets_a_suggestion() {
        let mut options = Address::parse("device:?inptu=a").unwrap().options;
        options.text("input");
        assert_eq!(options.finish(), Err(Error::input("unknown option `inptu`; did you mean `input`?")));
    }
}
