//! Sends each request that comes in to its call, or answers it where it belongs to none.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rsipstack::dialog::dialog::DialogStateReceiver;
use rsipstack::dialog::invite_dialog::InviteDialog;
use rsipstack::sip::{Header, HeadersExt, Method, StatusCode};
use rsipstack::transaction::TransactionReceiver;
use rsipstack::transaction::transaction::Transaction;
use tokio::sync::{Semaphore, mpsc};

use super::Agent;

/// Requests beyond this many at once are a flood, and are dropped.
const MOST_AT_ONCE: usize = 256;
/// A request can follow the answer so closely that its dialog is not yet registered.
const DIALOG_WAIT: (usize, Duration) = (100, Duration::from_millis(5));

/// A call that rings until a line takes it.
pub(crate) struct IncomingCall {
    pub dialog: InviteDialog,
    pub(crate) states: DialogStateReceiver,
    pub peer: SocketAddr,
}

type CallQueue = mpsc::Sender<IncomingCall>;

pub(crate) fn allow_header() -> Header {
    Header::Allow("INVITE, ACK, CANCEL, BYE, OPTIONS, INFO, REFER, NOTIFY".into())
}

pub(crate) async fn serve(agent: Arc<Agent>, mut transactions: TransactionReceiver, ring: CallQueue) {
    let permits = Arc::new(Semaphore::new(MOST_AT_ONCE));
    while let Some(mut transaction) = transactions.recv().await {
        let Ok(permit) = permits.clone().try_acquire_owned() else { continue };
        let (agent, ring) = (agent.clone(), ring.clone());
        tokio::spawn(async move {
            // A request that is malformed, or cannot be answered, harms no call.
            let _ = handle(&agent, &mut transaction, &ring).await;
            drop(permit);
        });
    }
}

async fn handle(agent: &Agent, transaction: &mut Transaction, ring: &CallQueue) -> rsipstack::Result<()> {
    if transaction.original.to_header()?.tag()?.is_some() {
        for tries_left in (0..DIALOG_WAIT.0).rev() {
            match agent.dialogs.match_dialog(transaction) {
                Some(dialog) if dialog.state().is_terminated() => break,
                Some(mut dialog) if dialog.state().is_confirmed() || tries_left == 0 => {
                    return dialog.handle(transaction).await;
                }
                _ => tokio::time::sleep(DIALOG_WAIT.1).await,
            }
        }
        return transaction.reply(StatusCode::CallTransactionDoesNotExist).await;
    }
    let status = match transaction.original.method {
        Method::Invite if agent.spec.answers => return start_ringing(agent, transaction, ring).await,
        Method::Invite => StatusCode::BusyHere,
        Method::Options | Method::Notify => StatusCode::OK,
        _ => StatusCode::MethodNotAllowed,
    };
    transaction.reply_with(status, vec![allow_header()], None).await
}

async fn start_ringing(agent: &Agent, transaction: &mut Transaction, ring: &CallQueue) -> rsipstack::Result<()> {
    let source = transaction.connection.as_ref().and_then(|connection| connection.get_remote_addr());
    let Some(peer) = source.and_then(|source| source.get_socketaddr().ok()) else { return Ok(()) };
    // An account's calls come through its registrar. Anything else is likely a SIP scanner.
    if agent.peer.is_some_and(|registrar| registrar.ip() != peer.ip()) {
        return transaction.reply(StatusCode::Forbidden).await;
    }
    let Ok(place) = ring.try_reserve() else { return transaction.reply(StatusCode::BusyHere).await };
    let (state_sender, states) = agent.dialogs.new_dialog_state_channel();
    let (credential, contact) = (agent.spec.credential.clone(), Some(agent.contact(peer)));
    let Ok(mut dialog) = agent.dialogs.get_or_create_server_invite(transaction, state_sender, credential, contact)
    else {
        return transaction.reply(StatusCode::BadRequest).await;
    };
    dialog.ringing(None, None)?;
    place.send(IncomingCall { dialog: dialog.clone(), states, peer });
    let handled = dialog.handle(transaction).await;
    if dialog.state().is_terminated() {
        agent.dialogs.remove_dialog(&dialog.id());
    }
    handled
}
