//! The protocol's types.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// JSON would turn NaN into null, which the host reads as "no risk".
fn finite<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if !number.is_finite() {
        return Err(serde::ser::Error::custom(format!(
            "the result holds {number}"
        )));
    }
    serializer.serialize_f64(*number)
}

/// The URL in question, already parsed as a browser would.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Target {
    /// The whole URL, as far as this authority may see it.
    pub url: String,
    /// `http` or `https`.
    pub scheme: String,
    /// Lower-case ASCII, with no port, brackets or final dot.
    pub host: String,
    /// The host as a person reads it. Empty unless it has Punycode labels.
    pub unicode_host: String,
    /// Empty for the scheme's default.
    pub port: String,
    /// The registrable domain by the Public Suffix List, or the host where there is none.
    pub site: String,
    /// Percent-encoded, from its first slash.
    pub path: String,
    /// Without its `?`.
    pub query: String,
    /// Without its `#`. For offline authorities only.
    pub fragment: String,
    /// For offline authorities only.
    pub userinfo: String,
    /// The HTTP method that the agent means to use.
    pub method: String,
    /// What the agent is doing, such as `fetch` or `click`.
    pub action: String,
}

/// What an authority says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Info {
    /// Letters, digits, dots, hyphens and underscores.
    pub name: String,
    /// Any text with no spaces.
    pub version: String,
    /// Its sources, weights and limits.
    pub methodology: String,
    /// The optional operations that it answers.
    #[serde(skip_serializing_if = "is_default")]
    pub ops: Vec<String>,
    /// The ids that its restricted verdicts can carry.
    #[serde(skip_serializing_if = "is_default")]
    pub page_types: Vec<String>,
    /// `None` for an offline authority.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: Option<Remote>,
}

impl Info {
    /// Describes an offline authority.
    pub fn new(name: &str, version: &str, methodology: &str) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            methodology: methodology.into(),
            ..Self::default()
        }
    }
}

/// Advice to the host on calling a vendor. The user's configuration has the last word.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Remote {
    /// The vendor's base URL.
    #[serde(skip_serializing_if = "is_default")]
    pub endpoint: String,
    /// The header that carries the key. Empty if the vendor needs none.
    #[serde(skip_serializing_if = "is_default")]
    pub key_header: String,
    /// What comes before the key, such as `"Bearer "`.
    #[serde(skip_serializing_if = "is_default")]
    pub key_prefix: String,
    /// A name to suggest for the key's environment variable.
    #[serde(skip_serializing_if = "is_default")]
    pub key_env: String,
    /// The vendor's rate limit.
    #[serde(skip_serializing_if = "is_default")]
    pub requests_per_minute: u32,
    /// The time for a whole answer, retries included.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout_seconds: f64,
}

/// What an authority makes of a URL. All but `Safe` flag it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Go ahead.
    Safe,
    /// A threat.
    Unsafe,
    /// Too little is known. It is the default, so that a forgotten verdict stops the agent.
    #[default]
    Unknown,
    /// A page for people, such as a login or a checkout.
    Restricted,
}

impl Verdict {
    /// This verdict with a reason.
    pub fn because(self, reason: impl Into<String>) -> Assessment {
        Assessment {
            reason: reason.into(),
            ..self.into()
        }
    }
}

/// A verdict and its evidence: the protocol's `result`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Assessment {
    /// The one field that is required.
    pub verdict: Verdict,
    /// What kind of restricted page it is.
    #[serde(skip_serializing_if = "is_default")]
    pub page_type: String,
    /// For a person. The host never shows it to a model.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: String,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_default", serialize_with = "finite")]
    pub risk: f64,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_default", serialize_with = "finite")]
    pub confidence: f64,
    /// Shortens the day for which a safe verdict is cached. Negative means not at all.
    #[serde(skip_serializing_if = "is_default")]
    pub ttl_seconds: i32,
    /// The evidence.
    #[serde(skip_serializing_if = "is_default")]
    pub signals: Vec<Signal>,
}

impl From<Verdict> for Assessment {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            ..Self::default()
        }
    }
}

/// One piece of evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Signal {
    /// What thresholds call it.
    pub name: String,
    /// `ok`, `error` or `skipped`. Empty means `ok`.
    #[serde(skip_serializing_if = "is_default")]
    pub status: String,
    /// How bad it looks, from 0 to 1.
    #[serde(skip_serializing_if = "is_default", serialize_with = "finite")]
    pub score: f64,
    /// How much it counts. A negative weight speaks for the URL.
    #[serde(skip_serializing_if = "is_default", serialize_with = "finite")]
    pub weight: f64,
    /// The evidence itself.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Value,
    /// For a person.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: String,
}

impl Signal {
    /// A signal with a value, and no score or weight.
    pub fn new(name: &str, value: impl Into<Value>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            ..Self::default()
        }
    }
}

/// The pages that an authority knows on a site.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Plan {
    /// Whether it knows the site.
    pub found: bool,
    /// A tag such as `en`.
    #[serde(skip_serializing_if = "is_default")]
    pub language: String,
    /// The pages.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Vec<Page>,
}

/// One entry of a [`Plan`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Page {
    /// Such as `login`.
    #[serde(rename = "type")]
    pub page_type: String,
    /// Where the page is.
    pub url: String,
    /// What the authority expects to say of it.
    pub verdict: Verdict,
}

/// Why there is no answer. `?` makes one from any standard error.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Error {
    /// For a person.
    pub message: String,
    /// A vendor's requested wait. The host pauses the authority for that long.
    #[serde(skip_serializing_if = "is_default")]
    pub retry_after_seconds: f64,
    /// The fault lies with this URL, and does not count against the authority's health.
    #[serde(skip_serializing_if = "is_default")]
    pub url_only: bool,
}

impl Error {
    /// An error with only a message.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}
