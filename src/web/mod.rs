//! The HTTP client that downloads and boards share, and the certificate authorities that it trusts.

mod trust;

pub(crate) use trust::{certificate_hint, socket_connector};

use trust::{crypto_provider, trusted_roots};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// What every request of the game's has in common. It follows no redirect, and takes no status for an error.
pub(crate) fn web_client() -> ureq::config::ConfigBuilder<ureq::typestate::AgentScope> {
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto_provider());
    let roots = match trusted_roots() {
        Some(roots) => RootCerts::from(roots.iter().map(|root| Certificate::from_der(root))),
        None => RootCerts::WebPki,
    };
    ureq::Agent::config_builder()
        .tls_config(tls.root_certs(roots).build())
        .user_agent(concat!("wishdir/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
}
