//! The search beside loom and shuttle, with no bound, on each rung of the ladder under `juc`.
//!
//! `cargo bench -p juc-bench --bench search`

use clap::{Parser, ValueEnum};
use juc::Semantics;
use juc_model::engines::{Check, Engine};
use juc_model::{Limits, Scenario, Search, Verdict};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

#[derive(Parser)]
struct Arguments {
    /// Which rungs to take
    #[arg(default_values_t = 1..=7, value_parser = clap::value_parser!(u8).range(1..=7))]
    rungs: Vec<u8>,
    /// How long each contender has for each rung
    #[arg(long, default_value = "1m")]
    timeout: humantime::Duration,
    /// Give loom longer if it needs that to show this ratio
    #[arg(long, default_value_t = 0)]
    ratio: u32,
    /// Measure this one on the first rung, in this process
    #[arg(long, hide = true)]
    alone: Option<Contender>,
    /// cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Contender {
    Search,
    Loom,
    Shuttle,
}

#[derive(Serialize, Deserialize)]
struct Measurement {
    is_finished: bool,
    /// States, or for loom, which keeps none, schedules.
    work: String,
    elapsed: Duration,
    peak_megabytes: Option<u64>,
}

impl Contender {
    fn name(self) -> String {
        self.to_possible_value().expect("none is skipped").get_name().to_owned()
    }

    fn measure(self, rung: u8, timeout: Duration) -> Measurement {
        let file = format!("../model/scenarios/ladder-{rung}.toml");
        let scenario = Scenario::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
        let limits = Limits { time: Some(timeout), memory: None };
        let check = |engine| Check::new(&scenario, Semantics::Juc, engine).limits(limits).run();
        let (verdict, work, elapsed) = match self {
            Self::Search => {
                let report = Search::new(&scenario, Semantics::Juc).limits(limits).run();
                (report.verdict(), format!("{} states", report.states), report.elapsed)
            }
            Self::Loom => {
                let report = check(Engine::Loom(None)).unwrap();
                (report.verdict(), format!("{} schedules", report.schedules), report.elapsed)
            }
            Self::Shuttle => {
                let report = check(Engine::Shuttle).unwrap();
                (report.verdict(), format!("{} states", report.states), report.elapsed)
            }
        };
        assert_ne!(verdict, Verdict::Violated);
        let is_finished = verdict == Verdict::Verified;
        Measurement { is_finished, work, elapsed, peak_megabytes: peak_megabytes() }
    }

    /// A fresh process, so that the peak of memory is its own.
    fn measure_apart(self, rung: u8, timeout: humantime::Duration) -> Measurement {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([
            &rung.to_string(),
            "--alone",
            &self.name(),
            "--timeout",
            &timeout.to_string(),
        ]);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

/// Only Linux tells.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = peak.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}

fn print_row(rung: u8, contender: Contender, measured: &Measurement, search: &Measurement) {
    let over = if measured.is_finished { "" } else { "over " };
    let seconds = measured.elapsed.as_secs_f64();
    let ratio = match search.is_finished {
        true => format!("{over}{:.0}", (seconds / search.elapsed.as_secs_f64()).floor()),
        false => String::new(),
    };
    let memory = measured.peak_megabytes.map(|peak| peak.to_string()).unwrap_or_default();
    let (name, work) = (contender.name(), &measured.work);
    println!("| ladder-{rung} | {name} | {over}{work} | {over}{seconds:.3} | {memory} | {ratio} |");
}

fn main() {
    let Arguments { rungs, timeout, ratio, alone, .. } = Arguments::parse();
    if let Some(contender) = alone {
        let measured = contender.measure(rungs[0], timeout.into());
        return println!("{}", serde_json::to_string(&measured).unwrap());
    }
    println!("| scenario | engine | covers | seconds | MB | times the search's time |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for rung in rungs {
        let search = Contender::Search.measure_apart(rung, timeout);
        print_row(rung, Contender::Search, &search, &search);
        let for_loom =
            (search.elapsed * ratio * u32::from(search.is_finished)).max(*timeout).into();
        for (peer, timeout) in [(Contender::Loom, for_loom), (Contender::Shuttle, timeout)] {
            print_row(rung, peer, &peer.measure_apart(rung, timeout), &search);
        }
    }
}
