//! The page: one file, which may load nothing and may run only its own script.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::Report;

const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("page/parts.js"),
    include_str!("page/overview.js"),
    include_str!("page/source.js"),
    include_str!("page/paths.js"),
    include_str!("page/schedule.js"),
    include_str!("page/events.js"),
    include_str!("page/tree.js"),
    include_str!("page/charts.js"),
    include_str!("page/main.js"),
);

pub fn page(report: &Report) -> String {
    // Without `<`, no text in the data can end its element or open a comment.
    let data =
        serde_json::to_string(report).expect("a report is strings and numbers").replace('<', r"\u003c");
    // A browser hashes the text after it has made each line end in a line feed.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    let [style_hash, script_hash] =
        [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        include_str!("page/page.html"),
        style = style,
        style_hash = style_hash,
        script = script,
        script_hash = script_hash,
        data = data,
        word = report.verdict.word,
        sentence = report.verdict.sentence,
        version = env!("CARGO_PKG_VERSION"),
    )
}
