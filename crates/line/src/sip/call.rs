//! One call's signalling, from INVITE to BYE. It tells the media side what was agreed.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use audio::dtmf;
use base::Error;
use format::recording::{Cause, Event, NotConnected};
use rsipstack::dialog::dialog::{DialogState, DialogStateReceiver, TerminatedReason, TransactionHandle};
use rsipstack::dialog::invitation::InviteOption;
use rsipstack::dialog::invite_dialog::InviteDialog;
use rsipstack::platform::CancellationToken;
use rsipstack::sip::{Header, HeadersExt, Method, Request, StatusCode, Uri};
use tokio::net::UdpSocket;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::agent::{Agent, GOODBYE_TIMEOUT, IncomingCall, RESPONSE_TIMEOUT, allow_header};
use super::{refusal, sockets};
use crate::protocol::dialect::Incoming;
use crate::protocol::rtp::Agreement;
use crate::protocol::sdp::Negotiator;

const ASSERTED_IDENTITY: &str = "P-Asserted-Identity";
/// A registrar that has restarted knows the rig again after this long, while the rig waits for a call.
const LONGEST_REFRESH: Duration = Duration::from_secs(25);

pub(crate) enum Signal {
    /// For RTP and RTCP.
    Sockets([UdpSocket; 2]),
    /// With the host that the signalling comes from.
    Agreed(Box<Agreement>, IpAddr),
    Message(Incoming),
}

pub(crate) enum Opening {
    /// As this user.
    Dial(String),
    /// The next call to come in. With how long the registration lasts.
    Await(Option<Duration>),
    Answer(Box<IncomingCall>),
    Failed(NotConnected),
}

/// Why a call ended.
enum Ending {
    ByTheRig,
    ByTheBot,
    With(Event),
}

impl From<NotConnected> for Ending {
    fn from(refusal: NotConnected) -> Self {
        Self::With(Event::NotConnected(refusal))
    }
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::With(Event::RigFault { reason: error.to_string() })
    }
}

pub(crate) struct Call {
    agent: Arc<Agent>,
    signals: mpsc::Sender<Signal>,
    hang_up: CancellationToken,
    dialog: Option<InviteDialog>,
    is_answered: bool,
    /// When the current hold will have lasted too long.
    hold_deadline: Option<Instant>,
}

/// A dialog that has its media ports.
struct OpenDialog {
    dialog: InviteDialog,
    states: DialogStateReceiver,
    negotiator: Negotiator,
    peer: IpAddr,
    /// The number of the INVITE whose ACK owes an answer to the rig's offer.
    answer_due: Option<u32>,
}

impl Call {
    /// Runs until either end hangs up, and leaves no dialog open.
    pub(crate) async fn run(
        agent: Arc<Agent>,
        opening: Opening,
        signals: mpsc::Sender<Signal>,
        hang_up: CancellationToken,
    ) {
        let mut call = Self { agent, signals, hang_up, dialog: None, is_answered: false, hold_deadline: None };
        let ending = call.hang_up.clone().run_until_cancelled(call.converse(opening)).await;
        match ending.unwrap_or(Ending::ByTheRig) {
            Ending::ByTheRig => {}
            Ending::ByTheBot => call.tell(Incoming::HungUp).await,
            Ending::With(mut event) => {
                if let Event::Handoff { reason }
                | Event::PeerFault { reason }
                | Event::NotConnected(NotConnected { reason, .. }) = &mut event
                {
                    *reason = call.agent.spec.secrets.hide(reason);
                }
                call.tell(Incoming::End(event)).await;
            }
        }
        if let Some(dialog) = call.dialog {
            let _ = timeout(GOODBYE_TIMEOUT, dialog.hangup()).await;
            call.agent.dialogs.remove_dialog(&dialog.id());
        }
    }

    async fn converse(&mut self, opening: Opening) -> Ending {
        let opened = match opening {
            Opening::Dial(caller_id) => self.dial(&caller_id).await,
            Opening::Await(registered_for) => match self.await_call(registered_for).await {
                Ok(incoming) => self.answer(incoming).await,
                Err(refusal) => Err(refusal.into()),
            },
            Opening::Answer(incoming) => self.answer(*incoming).await,
            Opening::Failed(refusal) => Err(refusal.into()),
        };
        match opened {
            Ok(open) => self.follow(open).await,
            Err(ending) => ending,
        }
    }

    async fn dial(&mut self, caller_id: &str) -> Result<OpenDialog, Ending> {
        let agent = self.agent.clone();
        let (spec, peer) = (&agent.spec, agent.peer.unwrap_or(agent.local));
        let mut negotiator = self.open_media(peer).await?;
        let mut headers = [vec![allow_header()], spec.headers.clone()].concat();
        // A PBX finds an account by `From`, so there the caller's number goes beside it.
        let is_beside = spec.credential.is_some() && spec.caller_id_is_apart && caller_id != spec.user;
        if is_beside && !headers.iter().any(|header| header.name().eq_ignore_ascii_case(ASSERTED_IDENTITY)) {
            headers.push(Header::Other(ASSERTED_IDENTITY.into(), format!("<{}>", spec.address_of(Some(caller_id)))));
        }
        let invitation = InviteOption {
            caller: spec.address_of(Some(if is_beside { &spec.user } else { caller_id })),
            caller_display_name: is_beside.then(|| caller_id.into()),
            callee: spec.uri.clone(),
            contact: agent.contact(peer),
            offer: Some(negotiator.offer().into_bytes()),
            credential: spec.credential.clone(),
            headers: Some(headers),
            ..InviteOption::default()
        };
        let unreachable =
            |cause: String| NotConnected::new(Cause::Unreachable, format!("cannot reach {peer}: {cause}"));
        let (state_sender, mut states) = agent.dialogs.new_dialog_state_channel();
        let (dialog, mut inviting) =
            agent.dialogs.do_invite_async(invitation, state_sender).map_err(|cause| unreachable(cause.to_string()))?;
        self.dialog = Some(dialog.clone());

        let (started, ring_timeout) = (Instant::now(), spec.ring_timeout.to_duration());
        let (mut has_responded, mut has_media) = (false, false);
        let outcome = loop {
            let wait = if has_responded { ring_timeout } else { ring_timeout.min(RESPONSE_TIMEOUT) };
            tokio::select! {
                biased;
                Some(state) = states.recv() => match state {
                    DialogState::Confirmed(..) | DialogState::Terminated(..) => break inviting.await,
                    DialogState::Early(_, response) => {
                        has_responded = true;
                        if let Ok(agreement) = negotiator.accept(&response.body) {
                            has_media = true;
                            self.agree(agreement, peer.ip()).await;
                        }
                    }
                    other => has_responded |= matches!(other, DialogState::Trying(_)),
                },
                outcome = &mut inviting => break outcome,
                () = sleep_until(started + wait) => return Err(Ending::from(if has_responded {
                    NotConnected::new(Cause::Unanswered, format!("nobody answered in {}", spec.ring_timeout))
                } else {
                    unreachable(format!("no SIP response in {:.1} s", wait.as_secs_f64()))
                })),
            }
        };
        let response = match outcome {
            Ok(Ok((_, Some(response)))) if response.status_code == StatusCode::OK => response,
            Ok(Ok((_, Some(response)))) => return Err(refusal::of_call(&response).into()),
            Ok(Err(cause)) => return Err(unreachable(cause.to_string()).into()),
            _ => return Err(unreachable("the call was dropped".into()).into()),
        };
        // Some ends do not repeat the answer that their early media had.
        if !(has_media && response.body.is_empty()) {
            let agreement = negotiator.accept(&response.body).map_err(|flaw| self.bad_media(&flaw))?;
            self.agree(agreement, peer.ip()).await;
        }
        self.note_answer().await;
        Ok(OpenDialog { dialog, states, negotiator, peer: peer.ip(), answer_due: None })
    }

    async fn await_call(&self, mut registered_for: Option<Duration>) -> Result<IncomingCall, NotConnected> {
        let wait = self.agent.spec.ring_timeout;
        let waiting = async {
            loop {
                let refresh =
                    registered_for.map(|lasting| (lasting / 2).clamp(Duration::from_secs(1), LONGEST_REFRESH));
                tokio::select! {
                    Some(incoming) = super::next_call(&self.agent) => return Ok(incoming),
                    () = sleep(refresh.unwrap_or(LONGEST_REFRESH)) => registered_for = self.agent.get_ready().await?,
                }
            }
        };
        let nobody = || NotConnected::new(Cause::Unanswered, format!("nobody called in {wait}"));
        timeout(wait.to_duration(), waiting).await.unwrap_or_else(|_| Err(nobody()))
    }

    async fn answer(&mut self, incoming: IncomingCall) -> Result<OpenDialog, Ending> {
        let IncomingCall { dialog, states, peer } = incoming;
        let refuse = |status, ending| {
            let _ = dialog.reject(Some(status), None);
            ending
        };
        let negotiator =
            self.open_media(peer).await.map_err(|ending| refuse(StatusCode::ServiceUnavailable, ending))?;
        let mut open = OpenDialog { dialog: dialog.clone(), states, negotiator, peer: peer.ip(), answer_due: None };
        let described = self.describe(&mut open, &dialog.initial_request()).await;
        let description = described.map_err(|flaw| refuse(StatusCode::NotAcceptableHere, self.bad_media(&flaw)))?;
        let headers = [description_headers(), self.agent.spec.headers.clone()].concat();
        dialog.accept(Some(headers), Some(description)).map_err(Error::rig)?;
        self.dialog = Some(dialog);
        Ok(open)
    }

    async fn open_media(&self, peer: SocketAddr) -> Result<Negotiator, Ending> {
        let (spec, ip) = (&self.agent.spec, self.agent.local_towards(peer).ip());
        // Media may come by another interface than the signalling does.
        let bound = Some(self.agent.local.ip()).filter(IpAddr::is_unspecified).unwrap_or(ip);
        let pair = sockets::media_pair(bound, spec.rtp_ports.as_ref())?;
        let port = pair[0].local_addr().map_err(Error::rig)?.port();
        let public = SocketAddr::new(spec.advertise.map_or(ip, |address| address.ip()), port);
        let _ = self.signals.send(Signal::Sockets(pair)).await;
        Ok(Negotiator::new(spec.media.clone(), public, fastrand::u32(..))?)
    }

    /// Deals with the other end's requests, until the call ends.
    async fn follow(&mut self, mut open: OpenDialog) -> Ending {
        loop {
            let state = tokio::select! {
                state = open.states.recv() => state,
                () = sleep_until(self.hold_deadline.unwrap_or_else(Instant::now)), if self.hold_deadline.is_some() => {
                    let reason = format!("it kept the call on hold for over {}", self.agent.spec.longest_hold);
                    return Ending::With(Event::PeerFault { reason });
                }
            };
            match state {
                Some(DialogState::Confirmed(..)) => {
                    if let Err(ending) = self.confirm(&mut open).await {
                        return ending;
                    }
                }
                Some(DialogState::Updated(_, request, handle)) => self.renegotiate(&mut open, &request, handle).await,
                Some(DialogState::Refer(_, request, handle)) => {
                    let _ = handle.reply(StatusCode::Decline).await;
                    // The next state comes once the refusal has gone out, which must be before the BYE.
                    let _ = timeout(GOODBYE_TIMEOUT, open.states.recv()).await;
                    return Ending::With(Event::Handoff { reason: transfer_reason(&request) });
                }
                Some(DialogState::Info(_, request, handle)) => {
                    let _ = handle.reply(StatusCode::OK).await;
                    if let Some(key) = key_in_info(&request) {
                        self.tell(Incoming::Note(Event::Key { key })).await;
                    }
                }
                Some(
                    DialogState::Options(_, _, handle)
                    | DialogState::Notify(_, _, handle)
                    | DialogState::Message(_, _, handle),
                ) => drop(handle.reply(StatusCode::OK).await),
                Some(DialogState::Terminated(..)) | None if !self.is_answered => {
                    return NotConnected::new(Cause::Unanswered, "the bot gave up its call as the rig answered").into();
                }
                Some(DialogState::Terminated(_, TerminatedReason::Timeout)) => {
                    return Ending::With(Event::PeerFault { reason: "it never acknowledged its re-INVITE".into() });
                }
                Some(DialogState::Terminated(..)) | None => return Ending::ByTheBot,
                Some(_) => {}
            }
        }
    }

    async fn confirm(&mut self, open: &mut OpenDialog) -> Result<(), Ending> {
        if let Some(ack) = open.dialog.last_remote_ack()
            && open.answer_due.take_if(|due| Some(*due) == number_of(&ack)).is_some()
        {
            let agreement = open.negotiator.accept(&ack.body).map_err(|flaw| self.bad_media(&flaw))?;
            self.agree(agreement, open.peer).await;
        }
        self.note_answer().await;
        Ok(())
    }

    async fn renegotiate(&mut self, open: &mut OpenDialog, request: &Request, handle: TransactionHandle) {
        let _ = if request.method == Method::Update && request.body.is_empty() {
            handle.reply(StatusCode::OK).await
        } else {
            match self.describe(open, request).await {
                Ok(description) => handle.respond(StatusCode::OK, Some(description_headers()), Some(description)).await,
                // The call goes on as it was, as after an offer of fax.
                Err(_) => handle.reply(StatusCode::NotAcceptableHere).await,
            }
        };
    }

    /// The answer to the request's offer, or an offer if it has none.
    async fn describe(&mut self, open: &mut OpenDialog, request: &Request) -> Result<Vec<u8>, String> {
        if request.body.trim_ascii().is_empty() {
            open.answer_due = number_of(request);
            return Ok(open.negotiator.offer().into_bytes());
        }
        let (answer, agreement) = open.negotiator.answer(&request.body)?;
        self.agree(agreement, open.peer).await;
        Ok(answer.into_bytes())
    }

    async fn agree(&mut self, agreement: Agreement, peer: IpAddr) {
        let (was_held, is_held) = (self.hold_deadline.is_some(), !agreement.is_listening);
        let _ = self.signals.send(Signal::Agreed(Box::new(agreement), peer)).await;
        if is_held != was_held {
            self.hold_deadline = is_held.then(|| Instant::now() + self.agent.spec.longest_hold.to_duration());
            if self.is_answered {
                self.tell(Incoming::Note(if is_held { Event::Held } else { Event::Resumed })).await;
            }
        }
    }

    async fn note_answer(&mut self) {
        if !std::mem::replace(&mut self.is_answered, true) {
            if self.hold_deadline.is_some() {
                self.tell(Incoming::Note(Event::Held)).await;
            }
            self.tell(Incoming::Note(Event::Answered)).await;
        }
    }

    fn bad_media(&self, flaw: &str) -> Ending {
        if self.is_answered {
            return Ending::With(Event::PeerFault { reason: format!("its SDP {flaw}") });
        }
        NotConnected::new(Cause::OfferRejected, format!("no media could be agreed: the bot's SDP {flaw}")).into()
    }

    async fn tell(&self, message: Incoming) {
        // The media side may have gone already.
        let _ = self.signals.send(Signal::Message(message)).await;
    }
}

fn description_headers() -> Vec<Header> {
    vec![Header::ContentType("application/sdp".into()), allow_header()]
}

fn number_of(request: &Request) -> Option<u32> {
    request.cseq_header().and_then(|header| header.seq()).ok()
}

/// Names only the user and host, since the rest of a URI can hold secrets.
fn transfer_reason(refer: &Request) -> String {
    let value = refer.header_value("Refer-To").or_else(|| refer.header_value("r")).unwrap_or_default();
    let named = value.rsplit('<').next().and_then(|uri| Uri::try_from(uri.split(['>', ';', '?']).next()?).ok());
    let target = named.map(|uri| match uri.user() {
        Some(user) => format!("{user}@{}", uri.host_with_port),
        None => uri.host_with_port.to_string(),
    });
    match target.filter(|target| !target.is_empty()) {
        Some(target) => format!("the bot sent a REFER to {target:.100}"),
        None => "the bot sent a REFER".into(),
    }
}

/// From a body of `application/dtmf-relay`, in which some ends give `*` and `#` by their codes.
fn key_in_info(info: &Request) -> Option<char> {
    let body = String::from_utf8_lossy(&info.body).to_uppercase();
    match body.lines().find_map(|line| line.strip_prefix("SIGNAL"))?.trim_matches([' ', '=']) {
        "10" => Some('*'),
        "11" => Some('#'),
        key => key.parse().ok().filter(|&key: &char| dtmf::KEYS.contains(key)),
    }
}
