//! The tables.

use crate::sample::Sample;
use crate::workload::{Contender, Rival, Unit, Workload};

/// How one contender did over all the rounds.
pub struct Standing {
    name: &'static str,
    pub median: Sample,
    least: f64,
    most: f64,
}

impl Standing {
    pub fn of(contender: &Contender, mut samples: Vec<Sample>) -> Self {
        let median = Sample::sort_for_median(&mut samples);
        let (least, most) = (samples[0].figure, samples[samples.len() - 1].figure);
        Self { name: contender.name, median, least, most }
    }

    fn is_other_crate(&self) -> bool {
        !self.name.starts_with("juc") && !self.name.starts_with("jdk")
    }
}

fn name_of(rival: &Rival, standings: &[Standing]) -> Option<&'static str> {
    match rival {
        Rival::Named(name) => Some(name),
        Rival::BestCrate => {
            let crates = standings.iter().filter(|standing| standing.is_other_crate());
            Some(crates.min_by(|a, b| a.median.figure.total_cmp(&b.median.figure))?.name)
        }
    }
}

/// Three significant digits, or all those before the point.
fn rounded(figure: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&limit| figure < limit).count();
    format!("{figure:.decimals$}")
}

fn print_row([workload, peer, median, spread, ratio, note]: [&str; 6]) {
    println!(
        "| {workload:32} | {peer:21} | {median:>11} | {spread:>17} | {ratio:>6} | {note:33} |"
    );
}

pub fn print_heading() {
    print_row(["workload", "peer", "median", "least to most", "ratio", "goal, and notes"]);
    print_row(["---"; 6]);
}

pub fn print_rows(workload: &Workload, standings: &[Standing]) {
    let ours = standings.iter().find(|standing| standing.name == "juc");
    let unit = match workload.unit {
        Unit::Nanoseconds => "ns",
        Unit::Bytes => "B",
    };
    for Standing { name, median, least, most } in standings {
        let ratio = ours.filter(|ours| ours.name != *name && ours.median.figure > 0.0);
        let ratio = ratio.map(|ours| median.figure / ours.median.figure);
        let goal = workload.goals.iter().find(|it| name_of(&it.rival, standings) == Some(name));
        let verdict = goal.zip(ratio).map(|(goal, ratio)| {
            format!("{} {}", goal.ratio, if ratio >= goal.ratio { "met" } else { "NOT MET" })
        });
        let on_caller = median.on_caller.map(|share| format!("{:.0}% on caller", share * 100.0));
        print_row([
            &workload.id,
            name,
            &format!("{} {unit}", rounded(median.figure)),
            &format!("{} to {}", rounded(*least), rounded(*most)),
            &ratio.map(rounded).unwrap_or_default(),
            &verdict.into_iter().chain(on_caller).collect::<Vec<_>>().join(", "),
        ]);
    }
}

pub fn print_tsv(workload: &Workload, standings: &[Standing]) {
    for Standing { name, median, .. } in standings {
        println!("{}\t{name}\t{:.3}", workload.id, median.figure);
    }
}

pub fn print_entry(workload: &Workload) {
    let names: Vec<_> = workload.contenders.iter().map(|contender| contender.name).collect();
    println!("{:32} {}", workload.id, names.join(","));
}
