//! The JSON schema, against the scenarios of the repository and against the parser.

use crate::folder::Folder;
use juc_model::Scenario;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const SMALL: &str = "pool = { core = 1, capacity = 1 }\nthreads.main = []\n";

fn schema() -> Value {
    Folder::new().juc("schema", 0).json()
}

/// Gives the schema's complaint about the text of a scenario.
fn validator() -> impl Fn(&str) -> Option<String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:juc:scenario", schema()).unwrap();
    let index = compiler.compile("urn:juc:scenario", &mut schemas).unwrap();
    move |text| {
        let value: Value = toml::from_str(text).unwrap();
        schemas.validate(&value, index).err().map(|error| format!("{error:#}"))
    }
}

/// The words that the parser lists when it meets `qqqqqqqq` in `text`.
fn expected_words(text: &str) -> BTreeSet<String> {
    let message = Scenario::parse("test.toml", text).unwrap_err().to_string();
    let (_, list) = message.split_once("help: expected").unwrap_or_else(|| panic!("{message}"));
    list.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn every_scenario_in_the_repository_is_valid() {
    let (validate, root) = (validator(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let mut paths = ["model/scenarios", "model/claims", "planted"].map(|it| root.join(it)).to_vec();
    let mut valid = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "toml") && Scenario::load(&path).is_ok() {
            assert_eq!(validate(&fs::read_to_string(&path).unwrap()), None, "{}", path.display());
            valid += 1;
        }
    }
    assert!(valid > 150, "{valid}");
}

#[test]
fn its_keys_are_the_parsers() {
    let schema = schema();
    let keys = |table: &Value| table["properties"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(expected_words("qqqqqqqq = 1"), keys(&schema));
    for (table, before) in [("pool", ""), ("hooks", SMALL), ("check", SMALL)] {
        let parsers = expected_words(&format!("{before}{table}.qqqqqqqq = 1"));
        assert_eq!(parsers, keys(&schema["properties"][table]), "{table}");
    }
}

#[test]
fn its_values_and_steps_are_the_parsers() {
    let schema = schema();
    let (top, pool) = (&schema["properties"], &schema["properties"]["pool"]["properties"]);
    let in_pool = |key: &str| format!("pool = {{ core = 1, capacity = 1, {key} = 'qqqqqqqq' }}");
    for (choice, text) in [
        (&top["semantics"], "semantics = 'qqqqqqqq'".to_owned()),
        (&top["clock"], "clock = 'qqqqqqqq'".to_owned()),
        (&top["check"]["properties"]["skip"]["items"], format!("{SMALL}check.skip = ['qqqqqqqq']")),
        (&pool["kind"], in_pool("kind")),
        (&pool["queue"], in_pool("queue")),
        (&pool["reject"], in_pool("reject")),
    ] {
        let words = choice["enum"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let (javas, own): (Vec<_>, _) =
            words.partition(|word| word.starts_with(char::is_uppercase));
        assert_eq!(expected_words(&text), own.into_iter().map(str::to_owned).collect());
        for name in javas {
            let error = Scenario::parse("test.toml", &text.replace("qqqqqqqq", name)).unwrap_err();
            assert!(!error.message().starts_with("unknown"), "{error}");
        }
    }
    let pattern = schema["definitions"]["steps"]["items"]["pattern"].as_str().unwrap();
    let verbs = pattern.split(['(', ')']).nth(3).unwrap().split('|').map(str::to_owned);
    assert_eq!(expected_words(&SMALL.replace("[]", "['qqqqqqqq']")), verbs.collect());
}

#[test]
fn it_refuses_what_the_parser_refuses() {
    let validate = validator();
    assert_eq!(validate(SMALL), None);
    for (sound, mistake) in [
        ("core = 1,", ""),
        ("capacity = 1", "capacity = 0"),
        ("capacity = 1", "capacity = 1, kind = 'scheduled'"),
        ("capacity = 1", "capacity = 1, remove-on-cancel = true"),
        ("capacity = 1", "capacity = 1, keep-alive = '60'"),
        ("[]", "['shutdwon']"),
        ("threads", "thread"),
    ] {
        let text = SMALL.replace(sound, mistake);
        assert!(
            validate(&text).is_some() && Scenario::parse("test.toml", &text).is_err(),
            "{text}"
        );
    }
}
