//! Opening a page in headless Chromium.

use crate::folder::{Folder, Output};
use serde_json::Value;
use std::env;
use std::process::Command;

/// Runs before the page's own script.
const HELPERS: &str = r#"
    const errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((element) => element.textContent);
    const press = (key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
"#;

/// Opens `page`, which may end in a `#` part, and gives what the function body `script` returns.
/// `None` if there is no Chromium, which `CHROMIUM` names or the `PATH` has.
pub fn ask(folder: &Folder, page: &str, width: u32, script: &str) -> Option<Value> {
    let chromium = env::var_os("CHROMIUM").unwrap_or("chromium".into());
    if Command::new(&chromium).arg("--version").output().is_err() {
        assert!(env::var("CI").as_deref() != Ok("true"), "CI needs Chromium");
        eprintln!("skipped: there is no Chromium");
        return None;
    }
    let (name, place) = page.split_once('#').unwrap_or((page, ""));
    let probe = format!(
        r#"<script>addEventListener("load", () => {{
            const answer = (() => {{ {script} }})();
            document.body.textContent = "@" + new TextEncoder().encode(JSON.stringify({{ errors, answer }}));
        }});</script>"#
    );
    let text = folder.read(name).replacen(
        "<body>",
        &format!("<body><script>{HELPERS}</script>{probe}"),
        1,
    );
    std::fs::write(folder.path("probed.html"), text).unwrap();

    let mut command = Command::new(chromium);
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--dump-dom",
        "--timeout=60000",
    ]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    command.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    command.arg(format!("--window-size={width},900"));
    if is_root(folder) {
        command.arg("--no-sandbox");
    }
    command.arg(format!("file://{}#{place}", folder.path("probed.html").display()));
    let dom = Output::of(&mut command, 0).stdout;
    let (_, encoded) =
        dom.split_once("<body>@").unwrap_or_else(|| panic!("no answer: {dom:.2000}"));
    // As a list of bytes, the answer needs none of HTML's escapes.
    let bytes =
        encoded.split('<').next().unwrap().split(',').map(|byte| byte.trim().parse().unwrap());
    let mut reply: Value = serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap();
    assert_eq!(reply["errors"], serde_json::json!([]));
    Some(reply["answer"].take())
}

/// Chromium's sandbox does not start for root.
#[cfg(unix)]
fn is_root(folder: &Folder) -> bool {
    std::os::unix::fs::MetadataExt::uid(&folder.path("").metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Folder) -> bool {
    false
}
