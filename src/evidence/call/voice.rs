//! Faults in the sound of a reply that any caller would hear.

use serde::Serialize;

use super::CallEvidence;
use super::gather::Call;
use crate::error::Result;

#[derive(Debug, Clone, Default, Serialize)]
pub struct VoiceFaults {}

pub(super) fn add(_call: &mut Call, _evidence: &mut CallEvidence) -> Result<()> {
    Ok(())
}
