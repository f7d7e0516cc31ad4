//! Asks a server that speaks OpenAI's chat-completions protocol.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use everypath_artifacts::wording::printable;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Answer, Message};

/// It has no `Debug`, which would print the key.
pub struct Endpoint {
    agent: Agent,
    url: Uri,
    key: Option<String>,
    retries: u32,
    /// Some models know the cap on an answer by a newer name.
    cap_name: &'static str,
    is_greedy: bool,
}

pub struct Patience {
    /// For each try.
    pub timeout: Duration,
    pub retries: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum EndpointError {
    #[error("--endpoint takes a URL that starts with http:// or https://, and usually ends in /v1")]
    BadUrl,
    #[error("--endpoint takes no user name or password; put the key in {KEY_VARIABLE}")]
    SecretInUrl,
    #[error("{KEY_VARIABLE} has characters that a key cannot have; set it to the key alone")]
    BadKey,
    /// Other questions may still get an answer.
    #[error("{0}")]
    Question(String),
    #[error("{0}")]
    Server(String),
}

/// Not a provider's own variable, whose key would then go to any URL that is tried.
pub const KEY_VARIABLE: &str = "EVERYPATH_API_KEY";

const LARGEST_REPLY: u64 = 16 << 20;
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
const LONGEST_QUOTE: usize = 300;
/// A shorter one is a dummy for a local server, and may well be part of an honest answer.
const SHORTEST_SECRET: usize = 8;

enum Failure {
    Lasting(EndpointError),
    Passing { error: EndpointError, retry_after: Option<Duration> },
}

impl Endpoint {
    /// Takes the key from the environment.
    pub fn new(base: &str, patience: &Patience) -> Result<Self, EndpointError> {
        let url = completions_url(base)?;
        let key = match std::env::var(KEY_VARIABLE) {
            Ok(key) if key.trim().bytes().all(|byte| byte.is_ascii_graphic()) => key.trim().to_owned(),
            Err(std::env::VarError::NotPresent) => String::new(),
            _ => return Err(EndpointError::BadKey),
        };
        #[allow(
            deprecated,
            reason = "the post-quantum provider is a large C library, and takes minutes to build"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(patience.timeout))
            .user_agent(concat!("everypath/", env!("CARGO_PKG_VERSION")));
        if is_loopback(&url) {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().new_agent(),
            url,
            key: Some(key).filter(|key| !key.is_empty()),
            retries: patience.retries,
            cap_name: "max_tokens",
            is_greedy: true,
        })
    }

    /// The host, and any port.
    pub fn authority(&self) -> &str {
        self.url.authority().map_or("", |authority| authority.as_str())
    }

    /// Without the query, which may hold a secret.
    pub fn path(&self) -> &str {
        self.url.path()
    }

    pub fn sends_key_unencrypted(&self) -> bool {
        self.key.is_some() && self.url.scheme_str() == Some("http") && !is_loopback(&self.url)
    }

    /// Calls `warn` before each pause, and when the server forces a change of settings.
    pub fn ask(
        &mut self,
        model: &str,
        question: &[Message],
        max_answer_tokens: u32,
        warn: impl Fn(&str),
    ) -> Result<Answer, EndpointError> {
        let mut retries_left = self.retries;
        let mut back_off = Duration::from_secs(1);
        loop {
            let mut request = json!({ "model": model, "messages": question, "stream": false });
            request[self.cap_name] = max_answer_tokens.into();
            if self.is_greedy {
                request["temperature"] = 0.into();
            }
            let started = Instant::now();
            let (error, retry_after) = match self.try_once(&request) {
                Ok(text) => return Ok(Answer { text, seconds: started.elapsed().as_secs_f64() }),
                Err(Failure::Lasting(EndpointError::Question(why))) if self.adapt(&why, &warn) => continue,
                Err(Failure::Lasting(error)) => return Err(error),
                Err(Failure::Passing { error, retry_after }) => (error, retry_after),
            };
            let pause = retry_after.unwrap_or(back_off);
            if pause > LONGEST_PAUSE {
                return Err(EndpointError::Server(format!(
                    "{error}, and asks to wait {} s",
                    pause.as_secs()
                )));
            }
            if retries_left == 0 {
                return Err(error);
            }
            warn(&format!("{error}; trying again in {} s", pause.as_secs()));
            std::thread::sleep(pause);
            retries_left -= 1;
            back_off = (back_off * 2).min(LONGEST_BACK_OFF);
        }
    }

    /// Whether the complaint is about a setting that could be changed.
    fn adapt(&mut self, complaint: &str, warn: impl Fn(&str)) -> bool {
        let newer_name = "max_completion_tokens";
        let complaint = complaint.to_lowercase();
        if !complaint.contains("unsupported") && !complaint.contains("not support") {
            false
        } else if self.cap_name != newer_name && complaint.contains(newer_name) {
            self.cap_name = newer_name;
            true
        } else if self.is_greedy && complaint.contains("temperature") {
            warn("the model refuses a temperature of 0, so its answers may not repeat");
            self.is_greedy = false;
            true
        } else {
            false
        }
    }

    fn try_once(&self, request: &Value) -> Result<String, Failure> {
        let mut post = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = post.send(request.to_string()).map_err(|cause| self.broken(cause))?;
        let body = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec();
        let body = body.map_err(|cause| self.broken(cause))?;
        let body = String::from_utf8_lossy(&body);
        if !response.status().is_success() {
            return Err(self.refused(&response, &body));
        }
        let Some(text) = answer_in(&body) else {
            let why = format!("the endpoint's reply is not a chat completion{}", self.quote(&body));
            return Err(Failure::Lasting(EndpointError::Question(why)));
        };
        Ok(match &self.key {
            Some(key) if key.len() >= SHORTEST_SECRET => text.replace(key, "[key]"),
            _ => text,
        })
    }

    fn broken(&self, cause: ureq::Error) -> Failure {
        use ureq::Error::{BodyExceedsLimit, Io, Rustls, Timeout, Tls};
        let is_tls = match &cause {
            Io(cause) => cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()),
            other => matches!(other, Rustls(_) | Tls(_)),
        };
        let quote = self.quote(&cause.to_string());
        let why = match cause {
            BodyExceedsLimit(_) => {
                let why = format!("the endpoint's reply is over {} MiB", LARGEST_REPLY >> 20);
                return Failure::Lasting(EndpointError::Question(why));
            }
            _ if is_tls => {
                let why = format!("no secure connection{quote}; check the URL, or set SSL_CERT_FILE");
                return Failure::Lasting(EndpointError::Server(why));
            }
            Timeout(_) => "the endpoint gave no answer within --timeout".into(),
            _ => format!("cannot reach {}{quote}", self.authority()),
        };
        Failure::Passing { error: EndpointError::Server(why), retry_after: None }
    }

    fn refused<Body>(&self, response: &Response<Body>, body: &str) -> Failure {
        use EndpointError::{Question, Server};
        let status = response.status();
        let said = format!("the endpoint replied {status}{}", self.quote(body));
        let retry_after = response.headers().get("retry-after").and_then(|value| pause(value.to_str().ok()?));
        match status.as_u16() {
            // Such a reply often quotes a part of the key.
            401 | 403 => {
                let fix = if self.key.is_some() { "check the key in" } else { "put a key in" };
                Failure::Lasting(Server(format!("the endpoint replied {status}; {fix} {KEY_VARIABLE}")))
            }
            400 | 413 | 422 => Failure::Lasting(Question(said)),
            _ if status == StatusCode::INTERNAL_SERVER_ERROR => {
                Failure::Passing { error: Question(said), retry_after }
            }
            408 | 409 | 429 | 502.. => Failure::Passing { error: Server(said), retry_after },
            _ => Failure::Lasting(Server(format!("{said}; check --model, and that the URL ends as in /v1"))),
        }
    }

    /// What a server said, in brackets: short, harmless to a terminal, and without the key.
    fn quote(&self, body: &str) -> String {
        let reply = serde_json::from_str::<Value>(body).ok();
        let places = ["/error/message", "/error", "/message", "/detail"];
        let message = places.iter().find_map(|place| Some(reply.as_ref()?.pointer(place)?.as_str()?.into()));
        let mut text: String = message.or(reply.as_ref().map(Value::to_string)).unwrap_or(body.into());
        if let Some(key) = &self.key {
            text = text.replace(key, "[key]");
        }
        let text: String = text.trim().chars().take(LONGEST_QUOTE).collect();
        if text.is_empty() { text } else { format!(" ({})", printable(&text)) }
    }
}

fn completions_url(base: &str) -> Result<Uri, EndpointError> {
    let base: Uri = base.trim().parse().map_err(|_| EndpointError::BadUrl)?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (base.scheme_str(), base.authority()) else {
        return Err(EndpointError::BadUrl);
    };
    if authority.as_str().contains('@') {
        return Err(EndpointError::SecretInUrl);
    }
    // A port that is no number would silently become the default one.
    if authority.host().is_empty() || (authority.port().is_none() && authority.as_str() != authority.host()) {
        return Err(EndpointError::BadUrl);
    }
    let path = base.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    let query = base.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{scheme}://{authority}{path}/chat/completions{query}").parse().map_err(|_| EndpointError::BadUrl)
}

fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// A model that declines, or spends its tokens on thought, has given an empty answer.
fn answer_in(body: &str) -> Option<String> {
    let reply: Value = serde_json::from_str(body.trim_start_matches('\u{feff}')).ok()?;
    match reply.pointer("/choices/0/message")?.as_object()?.get("content") {
        None | Some(Value::Null) => Some(String::new()),
        Some(Value::String(text)) => Some(text.clone()),
        Some(Value::Array(parts)) => Some(parts.iter().filter_map(|part| part["text"].as_str()).collect()),
        Some(_) => None,
    }
}

/// `Retry-After` is a number of seconds, or a date.
fn pause(retry_after: &str) -> Option<Duration> {
    match retry_after.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let date = httpdate::parse_http_date(retry_after).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        }
    }
}
