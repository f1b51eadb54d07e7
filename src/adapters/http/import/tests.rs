use super::*;

const PREFIXES: &str = "@prefix c: <https://purl.org/cashmere#> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n";
const SIGNIFIER: &str = r#"[] a c:Signifier ; c:signifies </api/artifacts/light.desk> ; c:recommendsContext <c> ;
    c:hasIntentionDescription [ c:hasStructuredDescription '{"intent": "increase brightness", "payload": {}}' ] .
"#;

#[track_caller]
fn refused(turtle: &str, line: usize, words: &str) {
    let (found, why) = read(format!("{PREFIXES}{turtle}")).err().expect("it is refused");
    assert!(found == line && why.contains(words), "line {found}: {why}");
}

#[test]
fn nesting_is_limited() {
    refused(&"(".repeat(1_000_000), 2, "nest at most 64 deep");
    refused(&format!("<a> <b>\n{}", "[ <b>\n".repeat(100)), 67, "nest at most 64 deep");
    assert!(read(format!("{PREFIXES}{SIGNIFIER}<a> <b> {}{} .", "(".repeat(64), ")".repeat(64))).is_ok());
}

#[test]
fn iris_are_limited_however_they_grow() {
    let long = |bytes| "a".repeat(bytes);
    refused(&format!("@prefix p: <urn:{}> .", long(50_000)), 2, "an IRI has at most 2 KiB");
    refused(&format!("@prefix p: <urn:{0}> .\n<a> <b> p:{0} .", long(1_500)), 3, "with its prefix or base");
    refused(&format!("@base <{}/> .\n", long(1_000)).repeat(9), 4, "with its prefix or base");
    refused(&(0..2_000).map(|number| format!("@prefix p{number}: <a> . ")).collect::<String>(), 2, "1000 prefixes");
    let prefix = format!("@prefix p: <urn:{}> .\n", long(2_000));
    refused(&format!("{prefix}p:a p:b {}1 .", "1,".repeat(40_000)), 3, "128 MiB with its IRIs written out");
    refused(&format!("{prefix}<a> c:b {}1 .", "p:a,".repeat(20_000)), 3, "24 MiB of text");
}

#[test]
fn a_string_that_never_ends_is_refused_where_it_starts() {
    refused(&format!("<a> <b> '''{}", "\n".repeat(2 << 20)), 2, "a string has at most 1024 KiB");
    refused(&format!("<a> <b> '''{}", "\n".repeat(100_000)), 2, "end of file");
}

#[test]
fn shared_nodes_count_at_each_use() {
    let context = format!("<c> <remark> {}1 .\n", "1,".repeat(5_000));
    assert_eq!(read(format!("{PREFIXES}{context}{}", SIGNIFIER.repeat(100))).ok().unwrap().signifiers.len(), 100);
    refused(&format!("{context}{}", SIGNIFIER.repeat(300)), 2, "counting a shared one at each use");
}

#[test]
fn brackets_in_strings_comments_iris_and_names_are_no_nesting_and_lines_are_counted() {
    let (open, escaped) = ("(".repeat(99), r"\(".repeat(99));
    let text = format!("# {open} '\n<a#{open}> c:x{escaped}\\' \"\\\"{open}\", '', '''\n'{open}\n'''@en . # \"\n");
    assert!(read(format!("{PREFIXES}{text}{SIGNIFIER}")).is_ok());
    refused(&format!("{text}\n<a> nowhere:b 1 ."), 7, "nowhere");
}

#[test]
fn a_file_on_one_line_is_read_whole() {
    let line = SIGNIFIER.replace('\n', " ").repeat(500);
    assert_eq!(read(format!("{PREFIXES}{line}")).ok().unwrap().signifiers.len(), 500);
}
