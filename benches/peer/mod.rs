use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::Value;

/// What a Python script in `benches/` answers. `None` unless `scripts/bench` has named a Python with HiGHS.
pub fn ask<T: DeserializeOwned>(script: &str, question: &Value) -> Option<T> {
    let mut peer = Command::new(std::env::var_os("PEER_PYTHON")?)
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(script))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    peer.stdin.take().unwrap().write_all(question.to_string().as_bytes()).unwrap();
    Some(serde_json::from_slice(&peer.wait_with_output().unwrap().stdout).expect("the peer answers"))
}
