//! Which certificate authorities the game trusts, for downloads, boards and rooms alike.

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use std::sync::{Arc, LazyLock};
use tungstenite::Connector;

const VARIABLE: &str = "SSL_CERT_FILE";

/// The certificates in the PEM file that `SSL_CERT_FILE` names. As with curl, they take the place of the built-in
/// authorities. Nothing if there are none, and then the built-in ones hold.
pub(super) fn trusted_roots() -> Option<&'static [CertificateDer<'static>]> {
    static ROOTS: LazyLock<Option<Vec<CertificateDer<'static>>>> = LazyLock::new(|| {
        let certificates = CertificateDer::pem_file_iter(std::env::var_os(VARIABLE)?).ok()?;
        let roots: Vec<_> = certificates.map_while(Result::ok).collect();
        (!roots.is_empty()).then_some(roots)
    });
    ROOTS.as_deref()
}

#[expect(deprecated, reason = "the other provider needs CMake to build, and nothing secret is ever sent")]
pub(super) fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Gives a WebSocket the trusted roots. Nothing where the built-in ones hold.
pub(crate) fn socket_connector() -> Option<Connector> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted_roots()?.iter().cloned());
    let versions = ClientConfig::builder_with_provider(crypto_provider()).with_safe_default_protocol_versions();
    let config = versions.expect("ring has TLS 1.2 and 1.3").with_root_certificates(roots).with_no_client_auth();
    Some(Connector::Rustls(Arc::new(config)))
}

/// For a host whose certificate was refused.
pub(crate) fn certificate_hint() -> String {
    match (std::env::var_os(VARIABLE), trusted_roots()) {
        (None, _) => format!("to trust a private authority, name its PEM file in {VARIABLE}"),
        (Some(file), None) => format!("{VARIABLE} names {}, from which no certificate can be read", file.display()),
        (Some(file), Some(_)) => format!("only the authorities in {} ({VARIABLE}) are trusted", file.display()),
    }
}
