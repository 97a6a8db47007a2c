//! The rig as a telephone carrier: it calls the bot's webhook if the target is one, and then opens the stream.

use std::collections::BTreeMap;

use base::{Error, Result};
use format::target::Address;
use reqwest::Method;
use url::Url;

use crate::Dialer;
use crate::network::destination::Destination;
use crate::network::server::Server;
use crate::network::websocket;
use crate::protocol::carrier::{Carrier, Instruction, PhoneCall, Stream, USUAL_NUMBERS};
use crate::protocol::dialect::Dialect;
use crate::protocol::plivo::Plivo;
use crate::protocol::telnyx::Telnyx;
use crate::protocol::twilio::Twilio;

const MOST_REDIRECTS: usize = 5;

pub(super) fn twilio(address: Address) -> Result<Box<dyn Dialer>> {
    dialer(Carrier::Twilio, address, |call, stream| Ok(Twilio::of_call(call, &stream.parameters)))
}

pub(super) fn telnyx(address: Address) -> Result<Box<dyn Dialer>> {
    dialer(Carrier::Telnyx, address, Telnyx::new)
}

pub(super) fn plivo(address: Address) -> Result<Box<dyn Dialer>> {
    dialer(Carrier::Plivo, address, Plivo::new)
}

struct Account {
    carrier: Carrier,
    token: Option<String>,
    id: Option<String>,
    numbers: [String; 2],
    is_get: bool,
    /// Where a tunnel or load balancer would put the bot: what it checks signatures against, and names in its XML.
    public: Option<Url>,
}

fn dialer<D: Dialect>(
    carrier: Carrier,
    mut address: Address,
    new_dialect: fn(PhoneCall, &Stream) -> Result<D, String>,
) -> Result<Box<dyn Dialer>> {
    let mut server = Server::new(&mut address)?;
    let (secrets, options) = (&mut server.destination.secrets, &mut address.options);
    let mut own = Stream { parameters: secrets.pairs(options, "parameter", "parameter_env")?, ..Stream::default() };
    if carrier == Carrier::Plivo {
        own.attributes.insert("contentType".into(), options.text("content_type").unwrap_or("audio/x-mulaw".into()));
    }
    let token = (carrier != Carrier::Telnyx).then(|| options.text("auth_token_env")).flatten();
    let public =
        options.text("public_url").map(|url| Url::parse(&url).ok().filter(|url| url.scheme().starts_with("http")));
    // After `#`, a number's leading plus has been read as a space.
    let mut number = |name, usual: &str| options.text(name).map_or(usual.into(), |typed| typed.replacen(' ', "+", 1));
    let account = Account {
        carrier,
        numbers: [number("from", USUAL_NUMBERS[0]), number("to", USUAL_NUMBERS[1])],
        token: token.map(|variable| secrets.read("auth_token_env", &variable)).transpose()?,
        id: options.text("account"),
        is_get: options.choice("method", &[("POST", false), ("GET", true)])?.unwrap_or(false),
        public: public
            .map(|url| url.ok_or_else(|| Error::input("option `public_url` is like https://bot.example")))
            .transpose()?,
    };
    websocket::dialer(server, address, &[], move |destination| {
        let ([from, to], call) = (account.numbers.clone(), PhoneCall::new(carrier));
        let call = PhoneCall { from, to, account: account.id.clone().unwrap_or(call.account.clone()), ..call };
        let mut stream = own.clone();
        if destination.url.scheme().starts_with("http") {
            stream = account.follow_webhook(&call, destination)?;
            stream.parameters.extend(own.parameters.iter().cloned());
        }
        if carrier == Carrier::Twilio {
            account.sign(destination, &BTreeMap::new());
        }
        new_dialect(call, &stream)
    })
}

impl Account {
    /// Leaves `destination` at the stream that the webhook names.
    fn follow_webhook(&self, call: &PhoneCall, destination: &mut Destination) -> Result<Stream, String> {
        let mut is_get = self.is_get;
        for _ in 0..=MOST_REDIRECTS {
            let xml = self.ask(call, destination.clone(), is_get);
            match xml
                .and_then(|xml| self.carrier.instruction_in(&xml))
                .map_err(|cause| format!("the webhook failed: {cause}"))?
            {
                Instruction::Stream(stream) => return self.follow(destination, &stream.url).map(|()| stream),
                Instruction::Redirect { url, is_get: next } => {
                    self.follow(destination, &url)?;
                    is_get = next;
                }
            }
        }
        Err(format!("the webhook redirected over {MOST_REDIRECTS} times"))
    }

    fn ask(&self, call: &PhoneCall, mut webhook: Destination, is_get: bool) -> Result<String, String> {
        let mut form = call.form();
        if is_get {
            webhook.url.query_pairs_mut().extend_pairs(std::mem::take(&mut form));
        }
        self.sign(&mut webhook, &form);
        let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
        let answer = webhook.request(
            if is_get { Method::GET } else { Method::POST },
            "application/x-www-form-urlencoded",
            &body,
        );
        let advice = |cause: String| match cause.contains("credentials") && self.carrier != Carrier::Telnyx {
            true => format!("{cause}; a signature needs `auth_token_env`, and `public_url` if the bot goes by another"),
            false => cause,
        };
        Ok(String::from_utf8_lossy(&answer.map_err(advice)?.body).into())
    }

    /// What the bot names at its public address is at the webhook's.
    fn follow(&self, destination: &mut Destination, named: &str) -> Result<(), String> {
        let webhook = destination.url.clone();
        let is_public = |url: &Url| self.public.as_ref().is_some_and(|public| public.authority() == url.authority());
        let local = Url::parse(named).ok().filter(is_public).map(|url| at_origin_of(&webhook, &url));
        destination.move_to(local.as_deref().unwrap_or(named), &webhook)
    }

    fn sign(&self, destination: &mut Destination, form: &BTreeMap<&str, &str>) {
        let public = self.public.as_ref().and_then(|public| Url::parse(&at_origin_of(public, &destination.url)).ok());
        let url = public.unwrap_or(destination.url.clone());
        for (name, value) in self.token.iter().flat_map(|token| self.carrier.signature(token, &url, form)) {
            destination.add_header(name, &value);
        }
    }
}

/// `url` with the host, port and encryption of the HTTP URL `origin`. A WebSocket's stays one.
fn at_origin_of(origin: &Url, url: &Url) -> String {
    let scheme =
        if url.scheme().starts_with("ws") { origin.scheme().replace("http", "ws") } else { origin.scheme().into() };
    format!("{scheme}://{}{}", origin.authority(), &url[url::Position::BeforePath..])
}
