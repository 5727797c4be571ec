//! Keeps other web sites, and other users of the machine, away from the server.
//!
//! The Host check stops DNS rebinding, the Origin check stops requests that other pages make, and
//! the token in the path stops whoever has not seen the address.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

const HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

#[derive(Clone)]
pub struct Guard {
    port: u16,
    pub token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::io(format!("no random numbers for the token: {cause}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn admits(&self, request: &Request) -> bool {
        let is_us = |host: &str| {
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
        };
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        let token = request.uri().path().split('/').nth(1).unwrap_or("");
        // Comparing digests takes no longer for a guess that is nearly right.
        Sha256::digest(token) == Sha256::digest(&self.token)
            && header(header::HOST).is_some_and(is_us)
            && header(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_us))
    }
}

pub async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.admits(&request) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "Open the address that `scoresheet review` printed.").into_response()
        }
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
