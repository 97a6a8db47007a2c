//! All that a recording shows, turn by turn. It is saved as `evidence.json`, and the judge works from it alone.

mod apology;
mod call;
mod faults;
mod load;
mod network;
mod origin;
mod phrase;
mod prosody;
mod reading;
mod reference;
mod telemetry;
mod timing;
mod transcript;

pub use apology::*;
pub use call::*;
pub use faults::*;
pub use load::*;
pub use network::*;
pub use origin::*;
pub use phrase::*;
pub use prosody::*;
pub use reading::*;
pub use reference::*;
pub use telemetry::*;
pub use timing::*;
pub use transcript::*;
