//! Harnesses for published crates.
#![cfg(everypath)]

use base64::prelude::{BASE64_STANDARD, Engine};
use everypath_sdk::{any, any_string, any_vec, any_where, harness};
use smallvec::SmallVec;

mod insert_many;

#[harness]
fn base64_round_trip() {
    let bytes: Vec<u8> = any_vec(6);
    assert_eq!(BASE64_STANDARD.decode(BASE64_STANDARD.encode(&bytes)).unwrap(), bytes);
}

#[harness]
fn base64_accepts_one_spelling() {
    let text: [u8; 4] = any();
    if let Ok(bytes) = BASE64_STANDARD.decode(text) {
        assert_eq!(BASE64_STANDARD.encode(bytes).as_bytes(), text);
    }
}

/// It is long enough for the crate's vector code.
#[harness]
fn httparse_request() {
    let mut text = *b"GET /a/path/that/fills/a/whole/vector/register HTTP/1.1\r\n\
        Name: a value that fills a whole vector register\r\n\r\n";
    for place in [7, 58, 70] {
        text[place] = any();
    }
    let mut headers = [httparse::EMPTY_HEADER; 2];
    let mut request = httparse::Request::new(&mut headers);
    if let Ok(httparse::Status::Complete(length)) = request.parse(&text) {
        assert!(length <= text.len() && request.path.is_some());
    }
}

#[harness]
fn httparse_chunk_size() {
    let text: [u8; 4] = any();
    if let Ok(httparse::Status::Complete((length, _))) = httparse::parse_chunk_size(&text) {
        assert!(text[..length].ends_with(b"\r\n"));
    }
}

#[harness]
fn itoa_round_trip() {
    let number: i16 = any();
    assert_eq!(itoa::Buffer::new().format(number).parse(), Ok(number));
}

#[harness]
fn semver_prints_what_it_parsed() {
    let text = format!("1.2.{}", any_string(3));
    if let Ok(version) = semver::Version::parse(&text) {
        assert_eq!(version.to_string(), text);
    }
}

#[harness]
fn semver_requirement() {
    if let Ok(requirement) = semver::VersionReq::parse(&any_string(2)) {
        requirement.matches(&semver::Version::new(any(), 0, 0));
    }
}

#[harness]
fn smallvec_acts_like_a_vector() {
    let (mut small, mut plain) = (SmallVec::<[u8; 2]>::new(), Vec::new());
    for _ in 0..4 {
        let (value, place) = (any(), any_where(|&place: &usize| place <= plain.len()));
        if any() {
            small.insert(place, value);
            plain.insert(place, value);
        } else if place < plain.len() {
            assert_eq!(small.remove(place), plain.remove(place));
            small.shrink_to_fit();
        }
    }
    assert_eq!(small[..], plain[..]);
}
