//! The example authority: it asks an imaginary vendor for a URL's score, and fetches the
//! evidence behind a bad one.
//!
//!     cargo build --release --target wasm32-unknown-unknown --example reputation

use belay_sdk::{
    Assessment, Authority, Call, Error, Info, Page, Plan, Remote, Request, Result, Signal, Verdict,
    escape,
};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reputation {
    max_score: Option<f64>,
}

belay_sdk::export!(Reputation);

impl Authority for Reputation {
    fn describe(&self) -> Result<Info> {
        let methodology = "Login pages are restricted. Any other URL is unsafe if the vendor scores it over max_score.";
        Ok(Info {
            ops: vec!["plan".into()],
            page_types: vec!["login".into()],
            remote: Some(Remote {
                endpoint: "https://vendor.example".into(),
                key_header: "X-Key".into(),
                requests_per_minute: 60,
                ..Remote::default()
            }),
            ..Info::new("reputation", "1.0.0", methodology)
        })
    }

    fn check(&self, call: &mut Call) -> Result<Assessment> {
        let url = call.target.url.clone();
        if call.target.path.starts_with("/login") {
            return Ok(Assessment {
                page_type: "login".into(),
                ..Verdict::Restricted.because(url)
            });
        }
        let response =
            call.send(Request::new("GET", format!("/v1/score?url={}", escape(&url))).expect(404))?;
        if response.status == 404 {
            return Ok(Verdict::Unknown.into());
        }
        let body: Value = response.json()?;
        let risk = body["score"]
            .as_f64()
            .ok_or(Error::new("the vendor sent no score"))?;
        if risk <= self.max_score.unwrap_or(0.5) {
            let signals = vec![Signal {
                weight: 1.0,
                ..Signal::new("vendor", body)
            }];
            return Ok(Assessment {
                risk,
                ttl_seconds: 3600,
                signals,
                ..Verdict::Safe.into()
            });
        }

        let request = Request::new("POST", "/v1/evidence")
            .header("X-Idempotency-Key", &call.id)
            .body([&[0xff], url.as_bytes()].concat()); // the vendor's own binary format
        let evidence = call.send(request)?.bytes()?;
        let signals = vec![Signal::new("evidence_bytes", evidence.len())];
        Ok(Assessment {
            risk,
            signals,
            ..Verdict::Unsafe.into()
        })
    }

    fn plan(&self, call: &mut Call) -> Result<Plan> {
        let url = format!("https://{}/login", call.target.host);
        let login = Page {
            page_type: "login".into(),
            url,
            verdict: Verdict::Restricted,
        };
        Ok(Plan {
            found: true,
            pages: vec![login],
            ..Plan::default()
        })
    }
}
