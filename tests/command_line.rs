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
    // What starting at once would cost depends on the minute.
    let (before, rest) = shown.split_once("That is ").unwrap();
    let (saving, after) = rest.split_once(" euros less").unwrap();
    assert!((2.5..4.0).contains(&saving.parse::<f64>().unwrap()), "{saving}");
    let shown = format!("{before}That is … euros less{after}");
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
    assert_eq!(stdout(&folder, &["health"], ""), "ok\n");

    let stalled = std::thread::spawn(move || exchange(wyoming, b"{\"type\":\"transcript\",\"data_length\":10}\n{"));
    for bad in [&b"hello\n"[..], &[b'x'; 200_000], b"{\"type\":\"transcript\",\"data_length\":9999999999}\n"] {
        assert_eq!(exchange(wyoming, bad), "");
    }
    assert!(stdout(&folder, &["chat", "restore"], "").contains("isn't connected"));
    assert_eq!(stalled.join().unwrap(), "");
}

#[test]
fn the_health_check_fails_if_nothing_listens_or_the_answer_is_not_200() {
    let folder = settings(free_port(), free_port(), free_port());
    assert!(one_line_error(&folder, &["health"]).contains("does not answer at 127.0.0.1"));

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = settings(free_port(), free_port(), server.local_addr().unwrap().port());
    std::thread::spawn(move || {
        let (mut stream, _) = server.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n").unwrap();
    });
    assert!(one_line_error(&folder, &["health"]).contains("answers 503"));
}

#[test]
fn a_backups_hold_is_released_and_releasing_twice_is_no_error() {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("data");
    std::fs::create_dir(&data).unwrap();
    stdout(&folder, &["backup", "--hold"], "");
    assert_eq!(run(&folder, &["backup", "--hold", "--release"], "").status.code(), Some(2));
    assert!(data.join("backup.hold").exists());
    for _ in 0..2 {
        assert_eq!(stdout(&folder, &["backup", "--release"], ""), "");
        assert_eq!(std::fs::read_dir(&data).unwrap().count(), 0);
    }
    std::fs::create_dir(data.join("backup.hold")).unwrap();
    assert!(one_line_error(&folder, &["backup", "--release"]).contains("cannot remove"));
}

fn day_file(text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("day.json"), text).unwrap();
    folder
}

#[test]
fn a_day_is_scheduled_as_a_table_and_as_json() {
    let folder = day_file(
        "\u{feff}{\"minutes\": 60, \"price\": [0.1, 0.5, 0.2], \"base_watts\": [0, 1000, 0], \"limit_watts\": 3000,\r\n\
         \"runs\": [{\"watts\": 2000, \"slots\": 1}, {\"watts\": 4000, \"kwh\": 1.5, \"after\": 1}],\r\n\
         \"battery\": {\"kwh\": 5, \"watts\": 2000, \"level\": 10, \"efficiency\": 100}}",
    );
    let table = [
        "  Slot  Start   Price  Solar  Base  Run 0  Run 1  Battery  Grid",
        "     0   0:00  0.1000      -     -   2000      -    -1000  3000",
        "     1   1:00  0.5000      -  1000      -      -     1000     -",
        "     2   2:00  0.2000      -     -      -   1500        -  1500",
        "Power is in watts, and the battery's is positive when it discharges. The day costs 0.60.",
    ];
    assert_eq!(stdout(&folder, &["schedule", "day.json"], "").lines().collect::<Vec<_>>(), table);
    let plan: serde_json::Value =
        serde_json::from_str(&stdout(&folder, &["schedule", "day.json", "--json"], "")).unwrap();
    assert_eq!(plan["runs"], serde_json::json!([[2000.0, 0.0, 0.0], [0.0, 0.0, 1500.0]]));
    assert_eq!(plan["battery_watts"], serde_json::json!([-1000.0, 1000.0, 0.0]));
    assert!((plan["money"].as_f64().unwrap() - 0.6).abs() < 1e-9);
    assert!(plan["milliseconds"].is_f64());
}

#[test]
fn a_run_that_does_not_fit_gets_its_best_plan_and_an_error() {
    let folder = day_file(r#"{"minutes": 30, "price": [0.1, 0.2], "runs": [{"watts": 2000, "slots": 3}]}"#);
    let arguments = ["schedule", "day.json", "--json"];
    assert_eq!(
        one_line_error(&folder, &arguments),
        "steward: `runs[0]` doesn't fit: it lacks 1.000 of its 3.000 kWh\n"
    );
    let plan: serde_json::Value = serde_json::from_slice(&run(&folder, &arguments, "").stdout).unwrap();
    assert_eq!(plan["runs"], serde_json::json!([[2000.0, 2000.0]]));
}

#[test]
fn a_bad_day_is_refused_by_key_and_cause() {
    let day = |rest: &str| format!(r#"{{"minutes": 15, "price": [0.1, 0.2], {rest}}}"#);
    let one_run = |rest: &str| day(&format!(r#""runs": [{{"watts": 1000, {rest}}}]"#));
    let cases = [
        (String::new(), "this is not valid JSON"),
        ("[]".to_owned(), "the day must be a JSON object"),
        (r#"{"price": [1]}"#.to_owned(), "`minutes` is missing"),
        (r#"{"minutes": 15, "price": []}"#.to_owned(), "`price` must be a list"),
        (format!(r#"{{"minutes": 15, "price": {:?}}}"#, [1; 1001]), "`price` has 1001 slots, and the most is 1000"),
        (day(&format!(r#""runs": {:?}"#, [1; 65])), "`runs` has 65 runs, and the most is 64"),
        (day(r#""solar_wats": 1"#), "unknown key `solar_wats`; did you mean `solar_watts`?"),
        (day(r#""base_watts": [1]"#), "`base_watts` has a length of 1, but `price` has 2"),
        (day(r#""base_watts": [1, 1e30]"#), "`base_watts[1]` must be a number from 0 to 10000000"),
        (day(r#""battery": {"kwh": 5, "watts": 1, "level": 101}"#), "`battery.level` must be a number from 0 to 100"),
        (one_run(r#""by": 2"#), "`runs[0]` needs either `slots` or `kwh`"),
        (one_run(r#""slots": 1, "kwh": 1"#), "`runs[0]` has both `slots` and `kwh`"),
        (one_run(r#""slots": 1.5"#), "`runs[0].slots` must be a whole number"),
        (one_run(r#""slots": 1, "after": 2, "by": 1"#), "`runs[0].by` is 1, before `after` at 2"),
        (one_run(r#""slots": 1, "by": 3"#), "`runs[0].by` is 3, past the day's end at 2"),
        (one_run(r#""kwh": 1, "min_watts": 1001"#), "`runs[0].min_watts` must be a number from 0 to 1000"),
        (one_run(r#""kwh": 1, "unbroken": true"#), "`runs[0].unbroken` goes with `slots`, not with `kwh`"),
    ];
    for (text, cause) in cases {
        let error = one_line_error(&day_file(&text), &["schedule", "day.json"]);
        assert!(error.starts_with(&format!("steward: day.json: {cause}")), "{error}");
    }
}
