//! Write a Belay authority in Rust.
//!
//! An authority is a type that deserializes from its settings and implements [`Authority`].
//! Build it as a `cdylib` for `wasm32-unknown-unknown` or `wasm32-wasip1`.
//!
//! ```
//! use belay_sdk::{Assessment, Authority, Call, Info, Result, Verdict};
//!
//! #[derive(serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Https {}
//!
//! impl Authority for Https {
//!     fn describe(&self) -> Result<Info> {
//!         Ok(Info::new("https", "1.0.0", "Only https is safe."))
//!     }
//!
//!     fn check(&self, call: &mut Call) -> Result<Assessment> {
//!         Ok(match call.target.scheme.as_str() {
//!             "https" => Verdict::Safe.into(),
//!             _ => Verdict::Unsafe.because("not encrypted"),
//!         })
//!     }
//! }
//!
//! belay_sdk::export!(Https);
//!
//! // `handle` is the whole module, and runs natively in tests.
//! let reply = belay_sdk::handle::<Https>(br#"{"abi":1,"op":"check","target":{"scheme":"https"}}"#);
//! assert_eq!(reply, r#"{"abi":1,"result":{"verdict":"safe"}}"#);
//! ```

#![warn(missing_docs)]

mod call;
mod stdio;
mod wire;

pub use call::{Call, Request, Response, escape};
pub use wire::{Assessment, Error, Info, Page, Plan, Remote, Signal, Target, Verdict};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The protocol version that this crate speaks.
const ABI: u32 = 1;

/// An answer, or the reason why there is none.
pub type Result<T> = std::result::Result<T, Error>;

/// An authority, made from its settings for each message. Give the type
/// `#[serde(deny_unknown_fields)]`, so that a misspelt setting stops the host from starting.
pub trait Authority: DeserializeOwned {
    /// Runs when the module is loaded, and rejects bad settings.
    fn describe(&self) -> Result<Info>;

    /// Gives the verdict on `call.target`.
    fn check(&self, call: &mut Call) -> Result<Assessment>;

    /// Lists the pages known on `call.target`'s site. To offer it, put `"plan"` in [`Info::ops`].
    fn plan(&self, _call: &mut Call) -> Result<Plan> {
        Err(Error::new("this authority makes no plans"))
    }
}

/// Exports `belay_handle` for an [`Authority`], so that the host keeps the module running.
#[macro_export]
macro_rules! export {
    ($authority:ty) => {
        #[unsafe(no_mangle)]
        extern "C" fn belay_handle() {
            $crate::serve::<$authority>();
        }
    };
}

/// Answers the message on standard input. [`export!`] calls it, and so may a `main`.
pub fn serve<A: Authority>() {
    let reply = handle::<A>(&stdio::read_line()) + "\n";
    stdio::write(reply.as_bytes());
}

/// Answers one message.
pub fn handle<A: Authority>(line: &[u8]) -> String {
    #[derive(Serialize)]
    struct Envelope {
        abi: u32,
        #[serde(flatten)]
        reply: Reply,
    }
    let reply = answer::<A>(line).unwrap_or_else(|error| Reply::Error { error });
    serde_json::to_string(&Envelope { abi: ABI, reply })
        .or_else(|e| {
            let error = Error::from(e);
            let reply = Reply::Error { error };
            serde_json::to_string(&Envelope { abi: ABI, reply })
        })
        .expect("an error serializes")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    abi: u32,
    op: String,
    settings: Map<String, Value>,
    id: String,
    time: i64,
    target: Target,
    state: String,
    responses: Vec<Response>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Info {
        info: Info,
    },
    Requests {
        requests: Vec<Request>,
        state: String,
    },
    Result {
        result: Assessment,
    },
    Plan {
        plan: Plan,
    },
    Error {
        error: Error,
    },
}

fn answer<A: Authority>(line: &[u8]) -> Result<Reply> {
    let mut message: Message = serde_json::from_slice(line)?;
    if message.abi != ABI {
        let abi = message.abi;
        return Err(Error::new(format!(
            "the host speaks protocol {abi}, this module {ABI}"
        )));
    }
    let settings = Value::Object(std::mem::take(&mut message.settings));
    let authority =
        A::deserialize(settings).map_err(|e| Error::new(format!("bad settings: {e}")))?;
    let op = std::mem::take(&mut message.op);
    let mut call = Call::resume(message)?;
    let reply = match op.as_str() {
        "describe" => authority.describe().map(|info| Reply::Info { info }),
        "check" => authority
            .check(&mut call)
            .map(|result| Reply::Result { result }),
        "plan" => authority.plan(&mut call).map(|plan| Reply::Plan { plan }),
        _ => Err(Error::new(format!("unknown op {op:?}"))),
    };
    // A request outranks whatever was returned: the authority has not seen the answer yet.
    call.suspend().unwrap_or(reply)
}
