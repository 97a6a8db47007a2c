//! The edition of the team's policy that a case was written for, and the one that it was judged by.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyVersions {
    pub assumed: Option<String>,
    pub current: Option<String>,
}

impl PolicyVersions {
    pub fn is_stale(&self) -> bool {
        self.assumed.is_some() && self.current.is_some() && self.assumed != self.current
    }
}
