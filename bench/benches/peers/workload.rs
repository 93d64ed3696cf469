//! What a workload is, and who runs it.

use crate::sample::Sample;
use std::time::Duration;

pub struct Workload {
    pub id: String,
    pub unit: Unit,
    /// Ours is first.
    pub contenders: Vec<Contender>,
    pub goals: Vec<Goal>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nanoseconds,
    Bytes,
}

pub struct Contender {
    pub name: &'static str,
    pub program: Program,
}

pub enum Program {
    /// One repetition.
    Rust(Box<dyn Fn() -> Sample>),
    /// The arguments of `Peers.java`.
    Java(Vec<String>),
}

/// The rival's figure is to be at least `ratio` times ours.
pub struct Goal {
    pub rival: Rival,
    pub ratio: f64,
}

pub enum Rival {
    Named(&'static str),
    BestCrate,
}

/// The size and shape of one repetition. `Load.java` is the same.
#[derive(Clone, Copy)]
pub struct Load {
    pub tasks: u64,
    pub workers: usize,
    pub producers: u64,
    /// How long each task computes.
    pub work: Duration,
}

impl Load {
    pub const fn of(tasks: u64) -> Self {
        Self { tasks, workers: 2, producers: 1, work: Duration::ZERO }
    }
}

impl Workload {
    pub fn timed(id: impl Into<String>, contenders: Vec<Contender>) -> Self {
        Self { id: id.into(), unit: Unit::Nanoseconds, contenders, goals: Vec::new() }
    }

    pub fn goal(mut self, rival: Rival, ratio: f64) -> Self {
        self.goals.push(Goal { rival, ratio });
        self
    }

    pub fn answers_to(&self, id: &str) -> bool {
        self.id.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// The general-purpose pools, for a repetition that is generic over the pool.
macro_rules! every_pool {
    ($module:ident::$repetition:ident, $java:expr, $load:expr) => {{
        use $crate::rust::pools::{Juc, Threadpool, TokioBlocking};
        vec![
            Contender::rust("juc", $module::$repetition::<Juc>, $load),
            Contender::java("jdk", $java, "fixed", $load),
            Contender::java("jdk-fork-join", $java, "fork-join", $load),
            Contender::rust("rusty_pool", $module::$repetition::<rusty_pool::ThreadPool>, $load),
            Contender::rust("threadpool", $module::$repetition::<Threadpool>, $load),
            Contender::rust("threadfin", $module::$repetition::<threadfin::ThreadPool>, $load),
            Contender::rust("rayon", $module::$repetition::<rayon::ThreadPool>, $load),
            Contender::rust("tokio-blocking", $module::$repetition::<TokioBlocking>, $load),
        ]
    }};
}
pub(crate) use every_pool;

impl Contender {
    pub fn rust(
        name: &'static str,
        repetition: impl Fn(Load) -> Sample + 'static,
        load: Load,
    ) -> Self {
        Self { name, program: Program::Rust(Box::new(move || repetition(load))) }
    }

    /// `Peers.java` has the names of the repetitions, and `Pools.java` those of the pools.
    pub fn java(name: &'static str, repetition: &str, pool: &str, load: Load) -> Self {
        let Load { tasks, workers, producers, work } = load;
        let line = format!("{repetition} {pool} {tasks} {workers} {producers} {}", work.as_nanos());
        Self { name, program: Program::Java(line.split(' ').map(String::from).collect()) }
    }
}
