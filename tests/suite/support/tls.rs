//! A proxy on loopback that takes TLS, and pipes the plain bytes both ways to another port.

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

/// How long one direction is listened to before the other has its turn.
const TURN: Duration = Duration::from_millis(5);

pub struct TlsProxy {
    pub url: String,
    /// Its self-signed certificate, for the file that `SSL_CERT_FILE` names.
    pub certificate_pem: String,
}

impl TlsProxy {
    /// `plain_url` is `http://127.0.0.1:PORT`.
    pub fn in_front_of(plain_url: &str) -> Self {
        let signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(signed.signing_key.serialize_der().into());
        #[expect(deprecated, reason = "it is the provider that the game uses")]
        let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(builder.with_single_cert(vec![signed.cert.der().clone()], key).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let target = plain_url.trim_start_matches("http://").to_owned();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (config, target) = (config.clone(), target.clone());
                std::thread::spawn(move || pipe(client, config, &target));
            }
        });
        Self { url, certificate_pem: signed.cert.pem() }
    }
}

fn pipe(mut client: TcpStream, config: Arc<ServerConfig>, target: &str) -> io::Result<()> {
    let mut connection = ServerConnection::new(config).map_err(io::Error::other)?;
    connection.complete_io(&mut client)?;
    let mut server = TcpStream::connect(target)?;
    client.set_read_timeout(Some(TURN))?;
    server.set_read_timeout(Some(TURN))?;
    let mut client = StreamOwned::new(connection, client);
    while pass_on(&mut client, &mut server)? && pass_on(&mut server, &mut client)? {}
    client.conn.send_close_notify();
    client.flush()
}

/// Returns whether `from` is still open.
fn pass_on(from: &mut impl Read, to: &mut impl Write) -> io::Result<bool> {
    let mut chunk = [0; 16 << 10];
    match from.read(&mut chunk) {
        Ok(0) => Ok(false),
        Ok(count) => to.write_all(&chunk[..count]).and_then(|()| to.flush()).map(|()| true),
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => Ok(true),
        Err(cause) => Err(cause),
    }
}
