//! How the command behaves in a shell.

use crate::folder::{Folder, Output};
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};

#[test]
fn init_writes_a_scenario_that_does_what_its_comments_say() {
    let folder = Folder::new();
    assert!(folder.juc("init 'my pool.toml'", 0).stdout.contains("juc check 'my pool.toml'"));
    assert!(folder.juc("check 'my pool.toml'", 0).stdout.starts_with("verified"));
    let edited = folder.read("my pool.toml").replace("\nA = [\"sleep 10ms\"]", "");
    let folder = folder.with("scenario.toml", &edited.replace("# A = ", "A = "));
    assert!(folder.juc("check scenario.toml", 1).stdout.contains("no-deadlock"));
}

#[test]
fn init_writes_over_nothing() {
    let folder = Folder::new().with("scenario.toml", "mine");
    assert!(folder.juc("init", 2).stderr.contains("cannot make scenario.toml"));
    assert_eq!(folder.read("scenario.toml"), "mine");
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_an_option() {
    let folder = Folder::new();
    let script = folder.juc("completions bash", 0).stdout;
    let folder = folder.with("juc.bash", &script);
    let ask =
        "source $0; COMP_WORDS=(juc run --var); COMP_CWORD=2; _juc juc --var run; echo $COMPREPLY";
    let mut bash = Command::new("bash");
    assert_eq!(
        Output::of(bash.args(["-c", ask]).arg(folder.path("juc.bash")), 0).stdout,
        "--vary\n"
    );
}

#[test]
fn only_verified_has_its_colour_and_no_color_removes_all() {
    let folder = Folder::new();
    let style = |arguments: &str, verdict: &str| {
        let mut command = folder.command(arguments);
        let plain = Output::of(command.env("CLICOLOR_FORCE", "1"), 0).stdout;
        assert!(plain.starts_with(verdict) && !plain.contains('\u{1b}'), "{plain}");
        let coloured = Output::of(command.env_remove("NO_COLOR"), 0).stdout;
        coloured.split_once(verdict).unwrap().0.to_owned()
    };
    let green = "\u{1b}[32m";
    assert!(style("check ladder-1.toml", "verified").contains(green));
    assert!(!style("run ladder-1.toml", "sampled").contains(green));
    assert!(!style("check ladder-1.toml --engine loom --preemptions 1", "bounded").contains(green));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::new();
    for (arguments, status) in [
        ("check ladder-5.toml --semantics jdk", 1),
        ("run ladder-1.toml --json", 0),
        ("completions zsh", 0),
        ("schema", 0),
        ("--help", 0),
    ] {
        let (_, writer) = io::pipe().unwrap();
        let output = Output::of(folder.command(arguments).stdout(writer), status);
        assert!(!output.stderr.contains("pipe"), "{}", output.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Output::of(Folder::new().command("check ladder-1.toml").stdout(full), 2);
    assert!(output.stderr.contains("cannot print: No space left"), "{}", output.stderr);
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_was_covered() {
    let folder = Folder::new();
    let mut command =
        folder.command("check ladder-1.toml ladder-7.toml --semantics juc --timeout 60s");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // The first verdict shows that the handler is in place.
    assert!(lines.next().unwrap().starts_with("verified"));
    Output::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]), 0);
    let rest = lines.collect::<Vec<_>>().join("\n");
    assert_eq!(child.wait().unwrap().code(), Some(3), "{rest}");
    assert!(rest.contains("incomplete interrupted (juc)"), "{rest}");
    assert!(rest.contains("Nothing is violated in the first "), "{rest}");
}
