//! Schedules per second of `--engine random` and of shuttle, under uniform random scheduling.
//!
//! `cargo bench -p juc-model --bench schedules`

use juc::Semantics;
use juc_model::engines::{Check, Engine, Sampling, Shard, Strategy};
use juc_model::{Scenario, Verdict};
use std::path::Path;

/// The engines take turns, and each one's best round counts, so that a busy machine matters less.
const ROUNDS: u64 = 5;

fn per_second(scenario: &Scenario, engine: Engine) -> f64 {
    let report = Check::new(scenario, Semantics::Juc, engine).run().expect("a ladder is supported");
    assert_eq!(report.verdict(), Verdict::Sampled);
    report.schedules as f64 / report.elapsed.as_secs_f64()
}

fn main() {
    println!("{:10} {:>10} {:>10} {:>6}", "scenario", "random/s", "shuttle/s", "ratio");
    for name in ["ladder-1", "ladder-2", "ladder-5", "ladder-7"] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenarios/{name}.toml"));
        let scenario = Scenario::load(&file).expect("the ladder is sound");
        let (mut random, mut shuttle) = (0f64, 0f64);
        for seed in 0..ROUNDS {
            let sampling = |schedules| Sampling { strategy: Strategy::Uniform, seed, schedules };
            random =
                random.max(per_second(&scenario, Engine::Random(sampling(10_000), Shard::WHOLE)));
            shuttle = shuttle.max(per_second(&scenario, Engine::ShuttleSampling(sampling(3_000))));
        }
        println!("{name:10} {random:10.0} {shuttle:10.0} {:6.1}", random / shuttle);
    }
}
