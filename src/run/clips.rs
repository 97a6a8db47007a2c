//! Tells one version of the cases' audio files from another.

use std::collections::HashMap;
use std::path::PathBuf;

use base::{Error, Result, checksum};
use format::case::{Case, CaseFile};
use format::target::Target;
use judge::Fingerprint;

/// By the id of each case that names audio. Empty for a target that takes text.
#[derive(Default)]
pub(crate) struct ClipDigests(HashMap<String, String>);

impl ClipDigests {
    pub(crate) fn of(cases: &[CaseFile], target: &Target) -> Result<Self> {
        let (mut digests, mut sums) = (Self::default(), HashMap::<PathBuf, String>::new());
        for CaseFile { case, .. } in cases.iter().filter(|_| !target.is_text()) {
            let mut own = Vec::new();
            for path in case.clone().paths_mut() {
                if !sums.contains_key(path) {
                    sums.insert(path.clone(), checksum::of_file(path).map_err(|cause| Error::bad_file(path, cause))?);
                }
                own.push(sums[path].clone());
            }
            digests.0.extend((!own.is_empty()).then(|| (case.id.clone(), Fingerprint::digest(&own))));
        }
        Ok(digests)
    }

    pub(crate) fn of_case(&self, case: &Case) -> Option<String> {
        self.0.get(&case.id).cloned()
    }

    /// Of these cases and their clips together.
    pub(crate) fn of_suite(&self, cases: &[CaseFile]) -> String {
        let each = cases.iter().map(|file| (Fingerprint::of_case(&file.case), self.of_case(&file.case)));
        Fingerprint::digest(&each.collect::<Vec<_>>())
    }
}
