//! The `metrics` and `tracing` features.
#![cfg(all(feature = "metrics", feature = "tracing"))]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

mod common;

use common::{fail, occupied, sized};
use juc::ExecutorService;
use metrics::{Counter, Gauge, Key, KeyName, Metadata, Recorder, SharedString, Unit};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Meters(Mutex<BTreeMap<String, Arc<AtomicU64>>>);

impl Meters {
    fn register(&self, key: &Key) -> Arc<AtomicU64> {
        assert!(key.labels().map(|label| (label.key(), label.value())).eq([("pool", "mail")]));
        Arc::clone(self.0.lock().unwrap().entry(key.name().to_owned()).or_default())
    }

    fn read(&self, name: &str) -> u64 {
        self.0.lock().unwrap()[name].load(SeqCst)
    }
}

impl Recorder for Meters {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        Counter::from_arc(self.register(key))
    }
    fn register_gauge(&self, key: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::from_arc(self.register(key))
    }
    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> metrics::Histogram {
        metrics::Histogram::noop()
    }
}

// One test, because workers see only the global subscriber.
#[test]
fn meters_and_events_follow_a_pools_life() {
    let (mut reader, writer) = io::pipe().unwrap();
    let writer = Arc::new(writer);
    let weak = Arc::downgrade(&writer);
    let logger = tracing_subscriber::fmt()
        .without_time()
        .with_ansi(false)
        .with_max_level(tracing::Level::DEBUG);
    logger.with_writer(move || weak.upgrade().unwrap().try_clone().unwrap()).init();
    let meters = Meters::default();
    let gauges = || {
        let names = ["juc_workers", "juc_tasks_active", "juc_tasks_queued", "juc_queue_usage"];
        names.map(|name| f64::from_bits(meters.read(name)))
    };

    let (pool, gate) =
        metrics::with_local_recorder(&meters, || occupied(sized(1, 1, 2).name("mail")));
    pool.execute(fail).unwrap();
    tracing::info_span!("request").in_scope(|| pool.submit(|| tracing::info!("inside")).unwrap());
    pool.execute(|| {}).unwrap_err();
    pool.publish_queue_metrics();
    assert_eq!(gauges(), [1.0, 1.0, 2.0, 1.0]);
    let handle = pool.handle();
    drop((gate, pool));
    handle.publish_queue_metrics();
    assert_eq!(gauges(), [0.0; 4]);
    let counters = ["tasks_completed", "tasks_rejected", "failures", "workers_started"];
    assert_eq!(counters.map(|name| meters.read(&format!("juc_{name}_total"))), [3, 1, 1, 2]);

    drop(writer);
    let mut log = String::new();
    reader.read_to_string(&mut log).unwrap();
    for (text, count) in [
        ("worker started pool=\"mail\"", 2),
        ("worker stopped", 2),
        ("WARN juc: task rejected", 1),
        ("panicked: planned", 1),
        ("request: telemetry: inside", 1),
        ("SHUTDOWN", 1),
        ("TIDYING", 1),
        ("TERMINATED", 1),
    ] {
        assert_eq!(log.matches(text).count(), count, "{text} in {log}");
    }
}
