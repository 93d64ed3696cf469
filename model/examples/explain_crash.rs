//! Turns an input of the `pool` fuzzer into a scenario file and a trace, both beside it.

use juc::Semantics;
use juc_model::fuzz::PoolCase;
use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> ExitCode {
    let [_, input] = &env::args().collect::<Vec<_>>()[..] else {
        eprintln!("usage: explain_crash INPUT");
        return ExitCode::from(2);
    };
    match explain(input) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot explain {input}: {error}");
            ExitCode::from(2)
        }
    }
}

fn explain(input: &str) -> io::Result<()> {
    let (scenario_file, trace_file) = (format!("{input}.toml"), format!("{input}.trace.json"));
    let bytes = fs::read(input)?;
    let case = PoolCase::new(&scenario_file, &bytes);
    // First, so that there is a scenario to look at even if running it panics.
    fs::write(&scenario_file, &case.scenario.text)?;
    println!("scenario  {scenario_file}");
    fs::write(&trace_file, case.trace(Semantics::Juc).to_json())?;
    println!("failure   {}", case.failure(Semantics::Juc).as_deref().unwrap_or("none"));
    println!("replay    juc replay {}", shlex::try_quote(&trace_file).unwrap_or_default());
    Ok(())
}
