//! Who the caller is to the bot: its credentials, and what it may have done.

use std::collections::BTreeMap;

use base::{Error, Result, closest};
use serde::Deserialize;

use super::{Options, Target};
use crate::case::Case;

/// These prove who is calling. A role that has one of them inherits none of the target's.
const CREDENTIALS: [&str; 4] = ["bearer_env", "password_env", "auth_user", "setup_bearer_env"];
const CREDENTIAL: &str = "proof";
/// These are `NAME: …`, and repeatable. A role replaces only those of the same name.
const NAMED: [&str; 5] = ["header", "query", "parameter", "setup_header", "attribute"];

/// One `[targets.NAME.roles.ROLE]` table of `voicerig.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Role {
    /// Options of the line, in place of the target's.
    options: BTreeMap<String, toml::Value>,
    /// The only tools that the bot may run for this caller. Unstated, that is not checked.
    pub may_call: Option<Vec<String>>,
    /// The most calls that start as this role.
    pub calls_per_minute: Option<f64>,
}

impl Role {
    pub fn has_options(&self) -> bool {
        !self.options.is_empty()
    }

    /// The target's `options`, with the role's in their place.
    pub fn laid_over(&self, mut options: Options) -> Options {
        let mut own = Options::default();
        own.add_table(self.options.clone());
        let mut replaced: Vec<String> = own.pairs().map(|(name, value)| purpose(name, value)).collect();
        // Another SIP user must not sign in with the target's password.
        replaced.extend(own.pairs().any(|(name, _)| name == "user").then(|| CREDENTIAL.into()));
        options.retain(|name, value| !replaced.contains(&purpose(name, value)));
        own.pairs().for_each(|(name, value)| options.add(name, value.into()));
        options
    }
}

/// Options with the same purpose replace each other, so that no call carries two callers' credentials.
fn purpose(option: &str, value: &str) -> String {
    let kind = option.trim_end_matches("_env");
    let name = value.split(':').next().unwrap_or_default().trim().to_lowercase();
    match NAMED.contains(&kind) {
        _ if CREDENTIALS.contains(&option) || (kind.ends_with("header") && name == "authorization") => {
            CREDENTIAL.into()
        }
        true => format!("{kind} {name}"),
        false if option == "secret_env" => format!("{option} {value}"),
        false => option.into(),
    }
}

impl Target {
    /// Refuses a likely misspelling of one of the target's roles. Any other unknown role only withholds the case.
    pub fn check_role(&self, case: &Case) -> Result<()> {
        let roles = &self.settings.roles;
        let Some(unknown) = case.role.as_ref().filter(|role| !roles.contains_key(*role)) else { return Ok(()) };
        let Some(name) = closest(unknown, roles.keys().map(String::as_str)) else { return Ok(()) };
        Err(Error::input(format!("the target has no role `{unknown}`; did you mean `{name}`?")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::Address;

    #[test]
    fn a_roles_credentials_replace_the_targets_and_all_else_stays() {
        let laid = |target: &str, role: &str| {
            let role: Role = toml::from_str(&format!("options = {{ {role} }}")).unwrap();
            let options = role.laid_over(Address::parse(&format!("ws://bot/#{target}")).unwrap().options);
            options.pairs().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" & ")
        };
        assert_eq!(laid("bearer_env=ADMIN&rate=8000", "bearer_env = 'OWN'"), "bearer_env=OWN & rate=8000");
        assert_eq!(
            laid("bearer_env=ADMIN&header=X-Team: a", "header_env = 'authorization: OWN'"),
            "header=X-Team: a & header_env=authorization: OWN"
        );
        assert_eq!(laid("query=key: a&query=v: 2", "query_env = ['key: OWN']"), "query=v: 2 & query_env=key: OWN");
        assert_eq!(
            laid("user=admin&auth_user=root&password_env=ADMIN", "user = 'desk', password_env = 'OWN'"),
            "password_env=OWN & user=desk"
        );
        assert_eq!(laid("user=admin&password_env=ADMIN", "user = 'guest'"), "user=guest");
    }
}
