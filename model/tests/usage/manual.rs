//! The manual's commands print what it shows.

use crate::folder::{Folder, without_state_counts};

/// A `toml` block whose first line is `# NAME` is that file, and a `console` block is a command.
fn follow(page: &str) -> Folder {
    let (mut folder, mut commands) = (Folder::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(file) = block.strip_prefix("toml\n# ") {
            let (name, text) = file.split_once('\n').unwrap();
            folder = folder.with(name, text);
        } else if let Some(session) = block.strip_prefix("console\n$ juc ") {
            let (arguments, shown) = session.split_once('\n').unwrap();
            let printed = String::from_utf8(folder.command(arguments).output().unwrap().stdout);
            let [printed, shown] = [&printed.unwrap(), shown].map(without_state_counts);
            assert!(printed == shown, "juc {arguments} prints\n{printed}");
            commands += 1;
        }
    }
    assert!(commands > 1);
    folder
}

#[test]
fn the_tutorial_is_true() {
    let folder = follow(include_str!("../../../docs/tutorial.md"));
    assert!(folder.juc("check more.toml", 1).stdout.contains("no-deadlock"));
}

#[test]
fn the_page_on_commands_is_true() {
    follow(include_str!("../../../docs/commands.md"));
}
