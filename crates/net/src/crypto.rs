//! TLS needs its ciphers chosen once for the process.

/// Does nothing if they are chosen already, as a program that embeds this one may have done.
pub fn install_provider() {
    #[expect(deprecated, reason = "ring lacks post-quantum ciphers, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
