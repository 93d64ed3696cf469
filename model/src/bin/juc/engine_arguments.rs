//! The arguments of `juc check` that pick an engine and set it up.

use crate::BadInput;
use clap::{Args, ValueEnum, value_parser};
use juc_model::engines::{Engine, Sampling, Shard, Strategy};

#[derive(Args)]
pub struct EngineArguments {
    /// What explores the schedules
    #[arg(long, value_enum, default_value_t = EngineName::Search)]
    engine: EngineName,
    /// loom: stop at this bound on preemptions [default: end with no bound]
    #[arg(long, value_name = "N")]
    preemptions: Option<u8>,
    /// shuttle, random: sample schedules in this way [default: mixed]
    #[arg(long, value_enum)]
    strategy: Option<StrategyName>,
    /// shuttle, random: sample this many schedules [default: 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    schedules: Option<u64>,
    /// shuttle, random: sample from this seed [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// random: take only this part of the schedules, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EngineName {
    /// Every interleaving, by juc's own search
    Search,
    /// Every interleaving, by loom: at most 5 threads
    Loom,
    /// Every interleaving on shuttle, or a sample with --strategy, --schedules or --seed
    Shuttle,
    /// A sample, on juc's own simulator
    Random,
}

#[derive(Clone, Copy, ValueEnum)]
enum StrategyName {
    /// Each of the other two in turn
    Mixed,
    /// By priorities that change at a few random steps
    Pct,
    /// Any thread that can move is as likely as any other
    Uniform,
}

impl EngineArguments {
    /// `None` is the search. A flag that the engine would ignore is refused.
    pub fn get(&self) -> Result<Option<Engine>, BadInput> {
        use EngineName::{Loom, Random, Search, Shuttle};
        const SAMPLERS: (&[EngineName], &str) = (&[Shuttle, Random], "shuttle or random");
        let flags = [
            ("--preemptions", self.preemptions.is_some(), (&[Loom][..], "loom")),
            ("--strategy", self.strategy.is_some(), SAMPLERS),
            ("--schedules", self.schedules.is_some(), SAMPLERS),
            ("--seed", self.seed.is_some(), SAMPLERS),
            ("--shard", self.shard.is_some(), (&[Random][..], "random")),
        ];
        for (flag, is_given, (engines, names)) in flags {
            if is_given && !engines.contains(&self.engine) {
                return Err(BadInput::new(format!("{flag} needs --engine {names}")));
            }
        }
        let (sampling, shard) = (self.sampling(), self.shard.unwrap_or(Shard::WHOLE));
        if shard.schedules(sampling.schedules).is_empty() {
            return Err(BadInput::new(format!("shard {shard} has no schedule: raise --schedules")));
        }
        let samples = self.strategy.is_some() || self.schedules.or(self.seed).is_some();
        Ok(match self.engine {
            Search => None,
            Loom => Some(Engine::Loom(self.preemptions)),
            Shuttle if samples => Some(Engine::ShuttleSampling(sampling)),
            Shuttle => Some(Engine::Shuttle),
            Random => Some(Engine::Random(sampling, shard)),
        })
    }

    fn sampling(&self) -> Sampling {
        let usual = Sampling::default();
        Sampling {
            strategy: self.strategy.map_or(usual.strategy, |name| match name {
                StrategyName::Mixed => Strategy::Mixed,
                StrategyName::Pct => Strategy::Pct,
                StrategyName::Uniform => Strategy::Uniform,
            }),
            seed: self.seed.unwrap_or(usual.seed),
            schedules: self.schedules.unwrap_or(usual.schedules),
        }
    }
}
