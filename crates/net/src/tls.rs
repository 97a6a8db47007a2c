//! The ciphers and certificate authorities for TLS.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use base::{Error, Result};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

static SYSTEM: LazyLock<Vec<CertificateDer>> = LazyLock::new(|| rustls_native_certs::load_native_certs().certs);

/// Trusts the authorities in the PEM file `ca`, or without one, the system's.
pub fn client_config(ca: Option<&Path>) -> Result<Arc<ClientConfig>> {
    let mut roots = RootCertStore::empty();
    match ca {
        Some(path) => {
            for certificate in CertificateDer::pem_file_iter(path).map_err(|cause| Error::bad_file(path, cause))? {
                let certificate = certificate.map_err(|cause| Error::bad_file(path, cause))?;
                roots.add(certificate).map_err(|cause| Error::bad_file(path, cause))?;
            }
            if roots.is_empty() {
                return Err(Error::bad_file(path, "it holds no certificate in PEM form"));
            }
        }
        None => drop(roots.add_parsable_certificates(SYSTEM.iter().cloned())),
    }
    let builder = ClientConfig::builder_with_provider(Arc::new(provider())).with_safe_default_protocol_versions();
    Ok(Arc::new(builder.map_err(Error::rig)?.with_root_certificates(roots).with_no_client_auth()))
}

/// Chooses the ciphers for the process, unless that has been done, as by a program that embeds this one.
pub fn install_provider() {
    let _ = provider().install_default();
}

#[expect(deprecated, reason = "ring lacks post-quantum ciphers, but builds with a C compiler alone")]
fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
