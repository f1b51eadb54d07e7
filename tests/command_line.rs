//! The built command, as a user runs it. No Home Assistant is needed.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const HOUSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/homes/paper-house.toml");

fn steward(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_steward"));
    command.env_clear().current_dir(folder).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(folder: &TempDir, arguments: &[&str], input: &str) -> Output {
    let mut child = steward(folder, arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn stdout(folder: &TempDir, arguments: &[&str], input: &str) -> String {
    let output = run(folder, arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn one_line_error(folder: &TempDir, arguments: &[&str]) -> String {
    let output = run(folder, arguments, "");
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{error}");
    error
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn settings(home_assistant: u16, wyoming: u16, http: u16) -> TempDir {
    let folder = TempDir::new().unwrap();
    let text = format!(
        "home_assistant = {{ url = 'http://127.0.0.1:{home_assistant}', token = 'x' }}\n\
         wyoming.listen = '127.0.0.1:{wyoming}'\nhttp.listen = '127.0.0.1:{http}'"
    );
    std::fs::write(folder.path().join("steward.toml"), text).unwrap();
    folder
}

#[test]
fn the_demo_shows_a_reduction_and_takes_sentences_until_they_end() {
    let folder = TempDir::new().unwrap();
    let shown = stdout(&folder, &["demo"], "restore\r\n\nturn off the lights\nthe hall");
    let (panel, rest): (Vec<_>, Vec<_>) =
        shown.lines().partition(|line| line.starts_with("The panel is at http://127.0.0.1:"));
    assert_eq!(panel.len(), 1);
    insta::assert_snapshot!(rest.join("\n"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_plan_comes_as_json_and_as_pddl() {
    let folder = TempDir::new().unwrap();
    let json = stdout(&folder, &["plan", "475", "--tolerance", "3", "--home", HOUSE, "--json", "--pddl", "out"], "");
    let plan: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((plan["status"].as_str(), plan["cost"].as_u64()), (Some("met"), Some(11)));
    let read = |name: &str| std::fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert!(read("problem.pddl").contains("(:goal (and (>= (shifted) 4450) (<= (shifted) 5060)))"));
    assert_eq!(read("plan.txt").lines().count(), plan["steps"].as_array().unwrap().len());
}

#[test]
fn mistakes_get_one_clear_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = settings(free_port(), taken.local_addr().unwrap().port(), free_port());
    assert!(one_line_error(&folder, &["run"]).contains("`wyoming.listen`"));
    assert!(one_line_error(&folder, &["plan", "100"]).contains("cannot reach Home Assistant at http://127.0.0.1"));
    assert!(one_line_error(&folder, &["plan", "-5", "--home", HOUSE]).contains("watts"));
    assert!(one_line_error(&folder, &["run", "--config", "missing.toml"]).contains("missing.toml"));
    std::fs::write(folder.path().join("home.toml"), "[entities.'light.a']\nbrigtness = 3").unwrap();
    let error = one_line_error(&folder, &["plan", "5", "--home", "home.toml"]);
    assert!(error.contains("home.toml:2: unknown field `brigtness`; did you mean `brightness`?"), "{error}");
}

#[test]
fn an_unknown_environment_variable_is_named_in_a_warning_and_ignored() {
    let folder = TempDir::new().unwrap();
    let arguments = ["plan", "475", "--home", HOUSE];
    let output = steward(&folder, &arguments).env("STEWARD_PORT", "tcp://127.0.0.1:80").output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), log.lines().count()), (Some(0), 1), "{log}");
    assert!(log.contains("WARN") && log.contains("STEWARD_PORT names no setting, and is ignored"), "{log}");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), stdout(&folder, &arguments, ""));
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Sends the bytes, and reads until the other side closes.
fn exchange(port: u16, bytes: &[u8]) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let _ = stream.write_all(bytes);
    let mut answer = String::new();
    let closed = stream.read_to_string(&mut answer).map_err(|error| error.kind());
    assert!(matches!(closed, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)), "{closed:?}");
    answer
}

#[test]
fn without_home_assistant_it_is_healthy_and_bad_wyoming_input_closes_only_its_connection() {
    let (wyoming, http) = (free_port(), free_port());
    let folder = settings(free_port(), wyoming, http);
    let mut running = Running(steward(&folder, &["run"]).spawn().unwrap());
    let mut log = BufReader::new(running.0.stderr.take().unwrap()).lines();
    assert!(log.next().unwrap().unwrap().contains("cannot reach Home Assistant"));

    let get = |path| {
        exchange(http, format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n").as_bytes())
    };
    assert!(get("/health").starts_with("HTTP/1.1 200") && get("/ready").starts_with("HTTP/1.1 503"));

    let stalled = std::thread::spawn(move || exchange(wyoming, b"{\"type\":\"transcript\",\"data_length\":10}\n{"));
    for bad in [&b"hello\n"[..], &[b'x'; 200_000], b"{\"type\":\"transcript\",\"data_length\":9999999999}\n"] {
        assert_eq!(exchange(wyoming, bad), "");
    }
    assert!(stdout(&folder, &["chat", "restore"], "").contains("isn't connected"));
    assert_eq!(stalled.join().unwrap(), "");
}
