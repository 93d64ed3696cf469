//! `juc` beside the JDK and other crates. `docs/performance.md` has the method and the figures.
//!
//! `cargo bench -p juc-bench --bench peers -- --help`

mod headline;
mod jdk;
mod report;
mod rust;
mod sample;
mod wide;
mod workload;

use clap::Parser;
use jdk::Jdk;
use report::Standing;
use sample::Sample;
use std::process::{Command, ExitCode};
use workload::{Contender, Program, Unit, Workload};

#[derive(Parser)]
struct Arguments {
    /// The ids of the workloads to run, or what they start with up to a `/`. Default: the headline ones
    workloads: Vec<String>,
    /// Default to the wide runs instead, which look for cliffs and have no goals
    #[arg(long)]
    wide: bool,
    /// Whom to run, such as `juc,jdk,rayon`. Default: all
    #[arg(long, value_delimiter = ',')]
    peers: Vec<String>,
    /// How many processes each contender gets for each workload
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print the workload, the peer and the median, with tabs between. By default, only for times
    #[arg(long)]
    tsv: bool,
    /// Print the workloads and their peers
    #[arg(long)]
    list: bool,
    /// Measure the first workload for the first peer in this process, as a profiler needs
    #[arg(long, requires_all = ["workloads", "peers"])]
    alone: bool,
    /// cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    /// The chosen workloads, each with the chosen contenders.
    fn selection(&self) -> Result<Vec<Workload>, String> {
        let mut workloads = if self.wide { wide::all() } else { headline::all() };
        if self.workloads.is_empty() {
            workloads.retain(|workload| !self.tsv || workload.unit == Unit::Nanoseconds);
        } else {
            workloads = headline::all().into_iter().chain(wide::all()).collect();
            let names_none = |id: &&String| !workloads.iter().any(|it| it.answers_to(id));
            if let Some(id) = self.workloads.iter().find(names_none) {
                return Err(format!("no workload is called `{id}`: see --list"));
            }
            workloads.retain(|workload| self.workloads.iter().any(|id| workload.answers_to(id)));
        }
        let contenders = || workloads.iter().flat_map(|workload| &workload.contenders);
        if let Some(peer) = self.peers.iter().find(|&peer| contenders().all(|it| it.name != peer)) {
            return Err(format!("`{peer}` runs none of these workloads: see --list"));
        }
        let is_chosen = |name| self.peers.is_empty() || self.peers.iter().any(|peer| peer == name);
        for workload in &mut workloads {
            workload.contenders.retain(|contender| is_chosen(contender.name));
        }
        workloads.retain(|workload| !workload.contenders.is_empty());
        Ok(workloads)
    }
}

/// One command for each way of running `contender`. The best of them counts.
fn commands(workload: &Workload, contender: &Contender, jdk: Option<&Jdk>) -> Vec<Command> {
    match &contender.program {
        Program::Java(arguments) => jdk.map(|jdk| jdk.commands(arguments)).unwrap_or_default(),
        Program::Rust(_) => {
            let mut command = Command::new(std::env::current_exe().expect("this program's path"));
            command.args([&workload.id, "--alone", "--peers", contender.name]);
            vec![command]
        }
    }
}

/// The contenders take turns, so that a slow spell of the machine falls on all of them.
fn contest(workload: &Workload, jdk: Option<&Jdk>, rounds: u32) -> Vec<Standing> {
    let entries_of = |contender| {
        let commands = commands(workload, contender, jdk).into_iter();
        commands.map(|command| (command, Vec::new())).collect::<Vec<_>>()
    };
    let mut entries: Vec<_> = workload.contenders.iter().map(entries_of).collect();
    for _ in 0..rounds {
        for (command, samples) in entries.iter_mut().flatten() {
            samples.push(Sample::printed_by(command));
        }
    }
    let best = |(contender, entries): (&Contender, Vec<_>)| {
        let standings = entries.into_iter().map(|(_, samples)| Standing::of(contender, samples));
        standings.min_by(|a, b| a.median.figure.total_cmp(&b.median.figure))
    };
    workload.contenders.iter().zip(entries).filter_map(best).collect()
}

fn compare(workloads: &[Workload], arguments: &Arguments) {
    let mut contenders = workloads.iter().flat_map(|workload| &workload.contenders);
    let needs_java = contenders.any(|contender| matches!(contender.program, Program::Java(_)));
    let jdk = needs_java.then(Jdk::prepare).flatten();
    if !arguments.tsv {
        report::print_heading();
    }
    for workload in workloads {
        let standings = contest(workload, jdk.as_ref(), arguments.rounds);
        match arguments.tsv {
            true => report::print_tsv(workload, &standings),
            false => report::print_rows(workload, &standings),
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), String> {
    let workloads = arguments.selection()?;
    if arguments.list {
        workloads.iter().for_each(report::print_entry);
    } else if arguments.alone {
        let (workload, contender) = (&workloads[0], &workloads[0].contenders[0]);
        let Program::Rust(repetition) = &contender.program else {
            return Err(format!("`{}` needs a process of its own", contender.name));
        };
        println!("{}", Sample::take(workload.unit, repetition));
    } else {
        compare(&workloads, arguments);
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(mistake) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {mistake}");
    ExitCode::from(2)
}
