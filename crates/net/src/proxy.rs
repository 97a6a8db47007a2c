//! Connections through the proxy that the environment names, for what is not an HTTP request.

use base::innermost;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{HeaderMap, HeaderValue, USER_AGENT};
use tokio::net::TcpStream;
use tower_service::Service;
use url::Url;

use crate::http;

/// A connection to the host of a WebSocket's URL. With TLS it goes through the proxy that HTTPS would.
pub async fn connect(url: &Url) -> Result<TcpStream, String> {
    let (host, port) = url.host_str().zip(url.port_or_known_default()).ok_or("the address has no host")?;
    let destination = format!("https://{host}:{port}").parse().map_err(|_| "the address has no usable host")?;
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    let may_use_proxy = url.scheme() == "wss" && !http::is_local(url);
    let Some(proxy) = may_use_proxy.then(|| Matcher::from_system().intercept(&destination)).flatten() else {
        return connector.call(destination).await.map(|stream| stream.into_inner()).map_err(|cause| innermost(&cause));
    };
    if proxy.uri().scheme_str() != Some("http") {
        return Err(format!("a WebSocket goes only through an http:// proxy, and this is {}", proxy.uri()));
    }
    let agent = HeaderMap::from_iter([(USER_AGENT, HeaderValue::from_static(http::USER_AGENT))]);
    let mut tunnel = Tunnel::new(proxy.uri().clone(), connector).with_headers(agent);
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    let failed = |cause| format!("the proxy {} did not put it through: {}", proxy.uri(), innermost(&cause));
    tunnel.call(destination).await.map(|stream| stream.into_inner()).map_err(failed)
}
