//! Scenarios as people save, type and paste them.

use crate::folder::Folder;

const CLEAN: &str = r#"[pool]
core = 1
queue = "array"
capacity = 1
reject = "caller-runs"
[threads]
client = ["execute A x3", "shutdown-now"]
"#;

#[test]
fn other_spellings_give_the_same_report() {
    let run = |text: &str| Folder::new().with("a.toml", text).juc("run a.toml", 0).stdout;
    let clean = run(CLEAN);
    for text in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace("shutdown-now", "  SHUTDOWN_NOW ").replace("A x3", "A \u{3000} X3"),
        CLEAN.replace("array", "ａｒｒａｙ"),
        CLEAN.replace("array", "java.util.concurrent.ArrayBlockingQueue"),
        CLEAN.replace("caller-runs", "ThreadPoolExecutor.CallerRunsPolicy"),
    ] {
        assert_eq!(run(&text), clean, "{text}");
    }
}

#[test]
fn what_only_looks_like_toml_is_named() {
    for (text, help) in [
        (CLEAN.replace("core =", "core\u{a0}="), "(U+00A0); type a plain space"),
        (CLEAN.replace("core = ", "core =\u{a0}"), "(U+00A0); type a plain space"),
        (CLEAN.replace("\"array\"", "“array”"), "`“` (U+201C); type a straight quote"),
        (CLEAN.replace(", ", "，"), "`，` (U+FF0C); type `,`"),
        (format!("```toml\n{CLEAN}```\n"), "remove the lines of backticks"),
        (CLEAN.replace('\n', "\r"), "carriage return"),
    ] {
        let output = Folder::new().with("a.toml", &text).juc("run a.toml", 2);
        assert!(output.stderr.contains(help), "{}", output.stderr);
    }
}

#[test]
fn a_trace_past_the_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.json")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert!(folder.juc("replay huge.json", 2).stderr.contains("limit of 512 MiB"));
}
