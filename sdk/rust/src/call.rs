//! Requests to a vendor, made through the host.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::wire::is_default;
use crate::{Error, Message, Reply, Result, Target};

/// One question to an authority.
pub struct Call {
    /// The URL in question.
    pub target: Target,
    /// Random, and the same throughout one check. It suits an idempotency key.
    pub id: String,
    /// When the check began, in Unix seconds.
    pub time: i64,
    responses: Vec<Response>, // of all rounds so far
    used: usize,
    pending: Vec<Request>,
}

impl Call {
    pub(crate) fn resume(message: Message) -> Result<Self> {
        let mut responses: Vec<Response> = match message.state.as_str() {
            "" => Vec::new(),
            state => serde_json::from_str(state)?,
        };
        responses.extend(message.responses);
        let Message {
            target, id, time, ..
        } = message;
        Ok(Self {
            target,
            id,
            time,
            responses,
            used: 0,
            pending: Vec::new(),
        })
    }

    /// The reply that asks for the pending requests, if there are any.
    pub(crate) fn suspend(self) -> Option<Result<Reply>> {
        (!self.pending.is_empty()).then(|| {
            let state = serde_json::to_string(&self.responses)?;
            Ok(Reply::Requests {
                requests: self.pending,
                state,
            })
        })
    }

    /// Sends a request to the vendor. It fails unless the status is 2xx or an expected one.
    ///
    /// A module never waits. The first time, this returns an error to pass on with `?`; the host
    /// makes the request and runs your method again from the top, and now this returns the
    /// response. So the method must make the same requests, in the same order, each time.
    pub fn send(&mut self, request: Request) -> Result<Response> {
        let expected = request.expect.clone();
        let response = self.exchange(request)?;
        if response.status / 100 == 2 || expected.contains(&response.status) {
            return Ok(response);
        }
        Err(Error {
            retry_after_seconds: response.retry_after(),
            ..Error::new(format!("the vendor answered HTTP {}", response.status))
        })
    }

    /// Like [`send`](Self::send), but also returns the response to a failed exchange, for you to
    /// explain. The host then accepts only an error.
    pub fn exchange(&mut self, request: Request) -> Result<Response> {
        let Some(response) = self.responses.get(self.used) else {
            self.pending.push(request);
            return Err(Error::new("waiting for the vendor"));
        };
        self.used += 1;
        Ok(response.clone())
    }
}

/// An HTTP call for the host to make. The host adds the endpoint and the key.
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct Request {
    method: String,
    path: String,
    #[serde(skip_serializing_if = "is_default")]
    headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    body: String,
    #[serde(skip_serializing_if = "is_default")]
    body_base64: String,
    #[serde(skip_serializing_if = "is_default")]
    expect: Vec<u16>,
}

impl Request {
    /// `path` begins with one slash and may carry a query: see [`escape`].
    pub fn new(method: &str, path: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            path: path.into(),
            ..Self::default()
        }
    }

    /// Sets a header.
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }

    /// Sets the body, text or binary.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        (self.body, self.body_base64) = match String::from_utf8(body.into()) {
            Ok(text) => (text, String::new()),
            Err(binary) => (String::new(), BASE64_STANDARD.encode(binary.as_bytes())),
        };
        self
    }

    /// Makes a status besides 2xx an answer, such as a 404 that means "never seen".
    pub fn expect(mut self, status: u16) -> Self {
        self.expect.push(status);
        self
    }
}

/// The vendor's answer to a [`Request`].
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The headers, by lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The body if it is valid UTF-8, else empty: see [`bytes`](Self::bytes).
    pub body: String,
    body_base64: String,
}

impl Response {
    /// The body, text or binary.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        if self.body_base64.is_empty() {
            return Ok(self.body.clone().into_bytes());
        }
        Ok(BASE64_STANDARD.decode(&self.body_base64)?)
    }

    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.body)
            .map_err(|e| Error::new(format!("the vendor's answer is unreadable: {e}")))
    }

    /// The seconds in the Retry-After header, or 0.
    pub fn retry_after(&self) -> f64 {
        let seconds = self
            .headers
            .get("retry-after")
            .and_then(|value| value.parse::<u32>().ok());
        seconds.map_or(0.0, f64::from)
    }
}

/// Percent-encodes `text` for a query, a form or a path segment.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            escaped.push(byte.into());
        } else {
            escaped += &format!("%{byte:02X}");
        }
    }
    escaped
}
