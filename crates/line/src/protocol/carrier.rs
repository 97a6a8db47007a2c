//! A telephone call as a carrier tells a bot of it, and the XML in which the bot's webhook asks for a stream.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use ring::hmac;
use roxmltree::{Document, Node};
use url::{Position, Url};

use super::ids;

/// These are reserved for fiction.
pub(crate) const USUAL_NUMBERS: [&str; 2] = ["+12025550100", "+12025550199"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Carrier {
    Twilio,
    Telnyx,
    Plivo,
}

/// The webhook and the stream must name it alike.
#[derive(Debug, Clone)]
pub(crate) struct PhoneCall {
    pub carrier: Carrier,
    pub id: String,
    pub account: String,
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Stream {
    pub url: String,
    pub parameters: Vec<(String, String)>,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Instruction {
    Stream(Stream),
    Redirect { url: String, is_get: bool },
}

impl PhoneCall {
    pub(crate) fn new(carrier: Carrier) -> Self {
        let hex = |kind: &str| format!("{kind}{:032x}", fastrand::u128(..));
        let (id, account) = match carrier {
            Carrier::Twilio => (hex("CA"), hex("AC")),
            Carrier::Telnyx | Carrier::Plivo => (ids::uuid_text(ids::uuid()), ids::uuid_text(ids::uuid())),
        };
        let [from, to] = USUAL_NUMBERS.map(String::from);
        Self { carrier, id, account, from, to }
    }

    /// The webhook's parameters, in the order in which they are signed.
    pub(crate) fn form(&self) -> BTreeMap<&str, &str> {
        let Self { id, account, from, to, .. } = self;
        let mut form =
            BTreeMap::from([("From", &**from), ("To", to), ("Direction", "inbound"), ("CallStatus", "ringing")]);
        match self.carrier {
            Carrier::Plivo => form.extend([("CallUUID", &**id), ("Event", "StartApp")]),
            _ => form.extend([("CallSid", &**id), ("AccountSid", account), ("Caller", from), ("Called", to)]),
        }
        form.extend((self.carrier == Carrier::Twilio).then_some(("ApiVersion", "2010-04-01")));
        form
    }
}

impl Carrier {
    /// The headers that prove a request to come from the carrier. `form` is empty unless it is posted. Telnyx signs
    /// with a key that only it has.
    pub(crate) fn signature(self, token: &str, url: &Url, form: &BTreeMap<&str, &str>) -> Vec<(&'static str, String)> {
        let posted: String = form.iter().flat_map(|(name, value)| [*name, *value]).collect();
        let sign = |algorithm, text: String| {
            BASE64_STANDARD.encode(hmac::sign(&hmac::Key::new(algorithm, token.as_bytes()), text.as_bytes()))
        };
        match self {
            Self::Twilio => {
                vec![("x-twilio-signature", sign(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, format!("{url}{posted}")))]
            }
            Self::Plivo => {
                let query = url.query_pairs().sorted().map(|(name, value)| format!("{name}={value}")).join("&");
                let rest = match (query.is_empty(), posted.is_empty()) {
                    (true, true) => String::new(),
                    (false, false) => format!("?{query}.{posted}"),
                    _ => format!("?{query}{posted}"),
                };
                let nonce = fastrand::u64(..).to_string();
                let signature = sign(hmac::HMAC_SHA256, format!("{}{rest}.{nonce}", &url[..Position::AfterPath]));
                vec![("x-plivo-signature-v3", signature), ("x-plivo-signature-v3-nonce", nonce)]
            }
            Self::Telnyx => Vec::new(),
        }
    }

    /// The first verb that leads to the bot. What the carrier itself would say or play before it is passed over.
    /// Fails with what is wrong.
    pub(crate) fn instruction_in(self, xml: &str) -> Result<Instruction, String> {
        let document = Document::parse(xml.trim_start()).map_err(|cause| format!("its answer is not XML ({cause})"))?;
        let verbs: Vec<Node> = document.root_element().children().filter(Node::is_element).collect();
        let text = |node: &Node| node.text().unwrap_or_default().trim().to_owned();
        let mut is_one_way = false;
        for verb in &verbs {
            match verb.tag_name().name() {
                "Redirect" => {
                    let is_get = verb.attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("GET"));
                    return Ok(Instruction::Redirect { url: text(verb), is_get });
                }
                "Hangup" | "Reject" => break,
                _ => {}
            }
            let Some(stream) = verb.descendants().find(|node| node.has_tag_name("Stream")) else { continue };
            is_one_way = !match self {
                Self::Twilio => verb.has_tag_name("Connect"),
                Self::Telnyx => stream.attribute("bidirectionalMode") == Some("rtp"),
                Self::Plivo => stream.attribute("bidirectional") == Some("true"),
            };
            if !is_one_way {
                let pair =
                    |node: Node| Some((node.attribute("name")?.into(), node.attribute("value").unwrap_or("").into()));
                return Ok(Instruction::Stream(Stream {
                    url: stream.attribute("url").map_or_else(|| text(&stream), String::from),
                    parameters: stream
                        .children()
                        .filter(|node| node.has_tag_name("Parameter"))
                        .filter_map(pair)
                        .collect(),
                    attributes: stream.attributes().map(|it| (it.name().into(), it.value().into())).collect(),
                }));
            }
        }
        let needed = match self {
            Self::Twilio => "to stand in <Connect>",
            Self::Telnyx => "bidirectionalMode=\"rtp\"",
            Self::Plivo => "bidirectional=\"true\"",
        };
        let names = verbs.iter().map(|verb| format!("<{}>", verb.tag_name().name())).unique().take(8).join(" ");
        Err(match () {
            () if is_one_way => format!("its <Stream> cannot carry the bot's voice to the rig; it needs {needed}"),
            () if verbs.is_empty() => "its answer is empty, which ends the call".into(),
            () => format!("its answer leads to no <Stream>; it has {names}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(carrier: Carrier, verbs: &str) -> Result<Instruction, String> {
        carrier.instruction_in(&format!("\n<?xml version=\"1.0\"?><Response>{verbs}</Response>"))
    }

    #[test]
    fn the_stream_that_carries_both_ways_is_followed_with_its_parameters() {
        let tap = r#"<Say>Hello</Say><Start><Stream url="wss://tap"/></Start>"#;
        let both = r#"<Connect><Stream url="wss://bot?a=1&amp;b=2"><Parameter name="n" value="&lt;1&gt;"/></Stream></Connect>"#;
        let Ok(Instruction::Stream(stream)) = read(Carrier::Twilio, &format!("{tap}{both}")) else { panic!() };
        assert_eq!((&*stream.url, stream.parameters), ("wss://bot?a=1&b=2", vec![("n".into(), "<1>".into())]));
        let plivo = read(Carrier::Plivo, "<Stream bidirectional=\"true\">\n wss://bot </Stream>");
        assert!(matches!(plivo, Ok(Instruction::Stream(stream)) if stream.url == "wss://bot"));
        let redirect = read(Carrier::Twilio, &format!("<Redirect method=\"GET\">/next</Redirect>{both}"));
        assert_eq!(redirect, Ok(Instruction::Redirect { url: "/next".into(), is_get: true }));
        for (carrier, verbs, complaint) in [
            (Carrier::Twilio, tap, "in <Connect>"),
            (Carrier::Telnyx, both, "bidirectionalMode"),
            (Carrier::Twilio, &format!("<Reject/>{both}"), "it has <Reject>"),
            (Carrier::Twilio, "", "empty"),
            (Carrier::Twilio, "<Say>", "not XML"),
        ] {
            assert!(read(carrier, verbs).unwrap_err().contains(complaint), "{complaint}");
        }
    }
}
