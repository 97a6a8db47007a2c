//! A SIP target's address and options, checked. `docs/lines.md#sip` is the reference.

use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use audio::{Codec, Millis};
use base::{Error, Result, suggestion};
use format::target::{Address, Options};
use net::Secrets;
use rsipstack::dialog::authenticate::Credential;
use rsipstack::sip::uri::ParamsExt;
use rsipstack::sip::{Auth, Header, Host, HostWithPort, Param, Scheme, Transport, Uri};

use crate::protocol::sdp::Preferences;

const OWN_NAME: &str = "voicerig";
const RING_TIMEOUT: Millis = Millis(30_000.0);
const WAIT_FOR_CALL: Millis = Millis(120_000.0);
const LONGEST_HOLD: Millis = Millis(60_000.0);
/// Many a NAT forgets a UDP binding after 30 s.
const KEEPALIVE: Millis = Millis(15_000.0);
const TRANSPORTS: [(&str, Transport); 3] = [("udp", Transport::Udp), ("tcp", Transport::Tcp), ("tls", Transport::Tls)];
/// Headers that the rig writes itself, with their compact forms.
const RESERVED_HEADERS: &str =
    "via v from f to t call-id i cseq contact m content-length l content-type c authorization proxy-authorization";

/// It holds the password, and so has no `Debug`.
pub(crate) struct Spec {
    /// Whom to call. When answering: the account to register, or else the address to listen on.
    pub uri: Uri,
    pub transport: Transport,
    pub answers: bool,
    pub(crate) registers: bool,
    /// The rig's own user name.
    pub user: String,
    pub(crate) credential: Option<Credential>,
    pub(crate) caller_ids: Vec<String>,
    /// Whether a call that signs in keeps `user` in `From`.
    pub(crate) caller_id_is_apart: bool,
    /// How often a NAT is reminded of the rig. `None` if never.
    pub(crate) keepalive: Option<Millis>,
    pub headers: Vec<Header>,
    pub proxy: Option<HostWithPort>,
    /// In these two, port 0 stands for none given.
    pub bind: Option<SocketAddr>,
    pub(crate) advertise: Option<SocketAddr>,
    pub(crate) rtp_ports: Option<RangeInclusive<u16>>,
    pub media: Preferences,
    pub secrets: Secrets,
    pub(crate) authorities: Option<PathBuf>,
    /// In PEM.
    pub(crate) certificate_and_key: Option<(Vec<u8>, Vec<u8>)>,
    /// How long to wait for an answer, or for a call.
    pub(crate) ring_timeout: Millis,
    pub(crate) longest_hold: Millis,
}

impl Spec {
    pub(crate) fn new(address: Address) -> Result<Self> {
        let Address { url, mut options } = address;
        let mut uri = parse_uri(url.as_str())?;
        let transport = transport(&uri, options.choice("transport", &TRANSPORTS)?)?;
        if transport != Transport::Udp && uri.scheme != Some(Scheme::Sips) && uri.transport().is_none() {
            uri.params.push(Param::Transport(transport));
        }
        let (answers, registers) = (options.flag("answer")? == Some(true), options.flag("register")? == Some(true));
        let account = uri.user().filter(|_| answers).map(String::from);
        let user = options.text("user").map(|user| user_part("user", user)).transpose()?.or(account);
        if registers && user.is_none() {
            return Err(Error::input("option `register` needs a `user`"));
        }
        let user = user.unwrap_or(OWN_NAME.into());
        let auth_username = options.text("auth_user").map(auth_name).transpose()?;
        let mut secrets = Secrets::default();
        let password = options.text("password_env").map(|name| secrets.read("password_env", &name)).transpose()?;
        let credential =
            password.map(|password| Credential { username: user.clone(), password, realm: None, auth_username });
        let headers = secrets.pairs(&mut options, "header", "header_env")?;
        let caller_ids = options.all("caller_id").into_iter().map(|id| user_part("caller_id", id));
        let default_ring_timeout = if answers { WAIT_FOR_CALL } else { RING_TIMEOUT };
        let spec = Self {
            caller_ids: caller_ids.collect::<Result<_>>()?,
            caller_id_is_apart: options.choice("caller_id_in", &[("identity", true), ("from", false)])? != Some(false),
            keepalive: Some(options.time("keepalive_ms", 0..=600_000)?.unwrap_or(KEEPALIVE))
                .filter(|it| *it > Millis::ZERO),
            headers: headers.into_iter().map(header).collect::<Result<_>>()?,
            proxy: options.text("proxy").map(|proxy| parse_proxy(&proxy)).transpose()?,
            bind: socket_address(&mut options, "bind")?,
            advertise: socket_address(&mut options, "advertise")?,
            rtp_ports: options.text("rtp_ports").map(|range| port_range(&range)).transpose()?,
            media: Preferences {
                codecs: codecs(&mut options)?,
                requires_srtp: options.flag("srtp")? == Some(true),
                signals_keys: options.choice("dtmf", &[("events", true), ("tones", false)])? != Some(false),
            },
            authorities: options.path("ca"),
            certificate_and_key: match (file(&mut options, "cert")?, file(&mut options, "key")?) {
                (Some(certificate), Some(key)) => Some((certificate, key)),
                (None, None) => None,
                _ => return Err(Error::input("options `cert` and `key` go together")),
            },
            ring_timeout: options.time("ring_timeout_ms", 100..=3_600_000)?.unwrap_or(default_ring_timeout),
            longest_hold: options.time("longest_hold_ms", 100..=3_600_000)?.unwrap_or(LONGEST_HOLD),
            uri,
            transport,
            answers,
            registers,
            user,
            credential,
            secrets,
        };
        options.finish()?;
        spec.problem().map_or(Ok(spec), |problem| Err(Error::input(problem)))
    }

    /// Whether the address is the rig's own, with no peer known until one calls.
    pub(crate) fn listens(&self) -> bool {
        self.answers && !self.registers
    }

    /// `user` at the target's domain.
    pub(crate) fn address_of(&self, user: Option<&str>) -> Uri {
        let (scheme, host_with_port) = (self.uri.scheme.clone(), self.uri.host_with_port.clone());
        Uri { scheme, auth: user.map(Auth::from), host_with_port, ..Uri::default() }
    }

    fn problem(&self) -> Option<&'static str> {
        let is_tls = self.transport == Transport::Tls;
        if !is_tls && (self.authorities.is_some() || self.certificate_and_key.is_some()) {
            Some("certificates are for TLS: use `sips:` or `transport=tls`")
        } else if is_tls && self.listens() && self.certificate_and_key.is_none() {
            Some("answering over TLS needs `cert` and `key`")
        } else if self.listens() && (self.bind.is_some() || self.proxy.is_some() || self.authorities.is_some()) {
            Some("when answering without `register`, the URL says where to listen; drop `bind`, `proxy` and `ca`")
        } else if self.answers && !self.caller_ids.is_empty() {
            Some("option `caller_id` is for calling out")
        } else if self.advertise.is_some_and(|address| address.ip().is_unspecified()) {
            Some("option `advertise` needs an address that the bot can reach")
        } else {
            None
        }
    }
}

fn parse_uri(text: &str) -> Result<Uri> {
    // The text is never quoted, since it may hold a password.
    let refusal = || Error::input("a SIP address looks like sip:user@host:5060, with the rig's options after `#`");
    let uri = Uri::try_from(text).map_err(|_| refusal())?;
    if uri.auth.as_ref().is_some_and(|auth| auth.password.is_some()) {
        return Err(Error::input("put the password in an environment variable, and name that in `password_env`"));
    }
    let is_plain = !text.contains(|character: char| character.is_whitespace() || "<>\"?".contains(character));
    (is_plain && is_host(&uri.host_with_port) && !text.contains("://")).then_some(uri).ok_or_else(refusal)
}

fn parse_proxy(text: &str) -> Result<HostWithPort> {
    let proxy = HostWithPort::try_from(text).ok().filter(is_host);
    proxy.ok_or_else(|| Error::input("option `proxy` takes a host, or host:port"))
}

fn is_host(address: &HostWithPort) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter))
    };
    !matches!(&address.host, Host::Domain(name) if !is_name(&name.0))
}

fn transport(uri: &Uri, chosen: Option<Transport>) -> Result<Transport> {
    match (uri.scheme == Some(Scheme::Sips), uri.transport().copied().or(chosen)) {
        (_, named) if chosen.is_some() && named != chosen => Err(Error::input("the target names two transports")),
        (true, None | Some(Transport::Tcp | Transport::Tls)) => Ok(Transport::Tls),
        (true, _) => Err(Error::input("`sips:` goes over TLS")),
        (false, None) => Ok(Transport::Udp),
        (false, Some(known @ (Transport::Udp | Transport::Tcp | Transport::Tls))) => Ok(known),
        (false, Some(other)) => Err(Error::input(format!("the rig has no SIP over {other}; use udp, tcp or tls"))),
    }
}

fn codecs(options: &mut Options) -> Result<Vec<Codec>> {
    let mut codecs = Vec::new();
    for name in options.all("codec").iter().flat_map(|list| list.split(',')).map(str::trim) {
        let hint = || suggestion(name, ["pcmu", "pcma", "g722", "opus"]);
        let codec =
            Codec::named(name).ok_or_else(|| Error::input(format!("no codec is called `{name}`; {}", hint())))?;
        if !codecs.contains(&codec) {
            codecs.push(codec);
        }
    }
    Ok(if codecs.is_empty() { Codec::ALL.into() } else { codecs })
}

fn user_part(option: &str, text: String) -> Result<String> {
    // After `#`, a number's leading plus has been read as a space.
    let text = text.strip_prefix(' ').map_or(text.clone(), |number| format!("+{number}"));
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-_.!~*'()+%".contains(character);
    if text.is_empty() || !text.chars().all(is_allowed) {
        return Err(Error::input(format!("option `{option}` is {text:?}; it takes a number or a plain user name")));
    }
    Ok(text)
}

fn auth_name(text: String) -> Result<String> {
    let is_quotable = text.chars().all(|character| character.is_ascii_graphic() && !"\"\\".contains(character));
    is_quotable.then_some(text).ok_or_else(|| Error::input("option `auth_user` takes no space, quote or backslash"))
}

fn header((name, value): (String, String)) -> Result<Header> {
    if !name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character)) {
        return Err(Error::input("a header's name may hold only letters, digits and dashes"));
    }
    if value.contains(char::is_control) {
        return Err(Error::input(format!("header `{name}` holds a line break or another control character")));
    }
    if RESERVED_HEADERS.split(' ').any(|reserved| reserved.eq_ignore_ascii_case(&name)) {
        return Err(Error::input(format!("header `{name}` is the rig's to write")));
    }
    Ok(Header::Other(name, value))
}

fn socket_address(options: &mut Options, name: &'static str) -> Result<Option<SocketAddr>> {
    let Some(text) = options.text(name) else { return Ok(None) };
    let address = text.parse().or_else(|_| text.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, 0)));
    let refusal = |_| Error::input(format!("option `{name}` is `{text}`; it takes an IP address, or IP:port"));
    address.map(Some).map_err(refusal)
}

fn port_range(text: &str) -> Result<RangeInclusive<u16>> {
    let range =
        text.split_once('-').and_then(|(first, last)| Some(first.trim().parse().ok()?..=last.trim().parse().ok()?));
    let holds_a_pair = |range: &RangeInclusive<u16>| {
        *range.start() > 0 && u32::from(*range.start()).next_multiple_of(2) < u32::from(*range.end())
    };
    let refusal = || Error::input(format!("option `rtp_ports` is `{text}`; it takes a range such as 10000-10019"));
    range.filter(holds_a_pair).ok_or_else(refusal)
}

fn file(options: &mut Options, name: &'static str) -> Result<Option<Vec<u8>>> {
    let read = |path: PathBuf| std::fs::read(&path).map_err(|cause| Error::bad_file(&path, cause));
    options.path(name).map(read).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(url: &str) -> Result<Spec> {
        Spec::new(Address::parse(url)?)
    }

    #[test]
    fn the_transport_comes_from_the_scheme_the_uri_or_an_option() {
        for (url, expected) in [
            ("sip:bot@[::1]:5070", Transport::Udp),
            ("sip:bot@pbx.example;transport=tcp", Transport::Tcp),
            ("sip:bot@pbx.example#transport=tls", Transport::Tls),
            ("sips:bot@pbx.example", Transport::Tls),
        ] {
            assert_eq!(spec(url).unwrap().transport, expected, "{url}");
        }
    }

    #[test]
    fn a_numbers_plus_survives_the_url() {
        let spec = spec("sip:+15550100@pbx.example#caller_id=+15550111&caller_id=%2B15550122").unwrap();
        assert_eq!(spec.caller_ids, ["+15550111", "+15550122"]);
        assert_eq!(spec.uri.user(), Some("+15550100"));
    }

    #[test]
    fn a_mistake_is_named_and_no_secret_is_quoted() {
        for (url, expected) in [
            ("sip:bot:s3cret@pbx.example", "password_env"),
            ("sip:bot@pbx.example#password_env=s3cret", "is not set"),
            ("sip:bot@pbx.example#password=s3cret", "unknown option `password`"),
            ("sip:bot@pbx.example#header=X-Key: s3cret%0D%0AVia: x", "line break"),
            ("sip:bot@pbx.example#header=X-A%0AB: s3cret", "a header's name"),
            ("sip:bot@pbx.example#header=s3cret", "NAME: VALUE"),
            ("sip:bot@pbx.example#header=from: me", "the rig's to write"),
            ("sip:bot@pbx.example#caller_id=a%0D%0Ab", "plain user name"),
            ("sip:bot@pbx.example#user=a>b", "plain user name"),
            ("sip:bot@pbx.example#auth_user=a%22b", "no space"),
            ("sip:bot@pbx.example#codec=pcmu,g723", "did you mean `g722`"),
            ("sip:bot@pbx.example#srtp=maybe", "`true` or `false`"),
            ("sip:bot@pbx.example#register=true", "needs a `user`"),
            ("sip:bot@pbx.example#rtp_ports=11-12", "a range"),
            ("sip:bot@pbx.example#advertise=pbx.example", "an IP address"),
            ("sip:bot@pbx.example;transport=tcp#transport=udp", "two transports"),
            ("sip:bot@pbx.example;transport=ws", "no SIP over"),
            ("sips:bot@127.0.0.1#answer=true", "cert"),
            ("sips:bot@pbx.example#cert=missing.pem", "missing.pem"),
            ("sip:bot@pbx.example?codec=pcmu", "after `#`"),
            ("sip://bot@pbx.example", "looks like"),
            ("sip:", "looks like"),
            ("sip:bot@pbx.example:port", "looks like"),
        ] {
            let message = spec(url).err().unwrap_or_else(|| panic!("{url} was taken")).to_string();
            assert!(message.contains(expected) && !message.contains("s3cret"), "{url}: {message}");
        }
    }
}
