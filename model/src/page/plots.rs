//! The data of a page's plots, which share one horizontal axis.

use crate::load::{Measure, Point, Series, rounded_time};
use indicatif::HumanCount;
use serde::Serialize;
use std::time::Duration;

/// However long a run is, its plots cut it into this many.
const SLICES: u64 = 400;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Plots {
    title: String,
    /// The places on the axis, which are evenly spaced.
    places: Vec<String>,
    /// The place of the first violation.
    violation: Option<usize>,
    curves: Vec<Curve>,
}

#[derive(Clone, Debug, Serialize)]
struct Curve {
    name: &'static str,
    /// The figure at each place, and how to show it.
    points: Vec<(Option<f64>, String)>,
}

impl Plots {
    /// `None` if no time passed. `violation` is in nanoseconds.
    pub(super) fn over_time(series: &Series, violation: Option<u64>) -> Option<Self> {
        let slices = series.slices(SLICES);
        let curve = |(level, name): (usize, _)| {
            let figures = slices.iter().map(|(_, levels)| levels[level]);
            let points = figures.map(|it| (Some(it as f64), HumanCount(it).to_string())).collect();
            Curve { name, points }
        };
        let place_of = |time: u64| slices.partition_point(|&(end, _)| end < time.min(series.end));
        let names = ["threads", "queue length", "rejections so far"];
        (series.end > 0).then(|| Self {
            title: "Over time".to_owned(),
            places: slices
                .iter()
                .map(|&(end, _)| rounded_time(Duration::from_nanos(end)))
                .collect(),
            violation: violation.map(place_of),
            curves: names.into_iter().enumerate().map(curve).collect(),
        })
    }

    pub(super) fn over_values(key: &str, points: &[Point]) -> Self {
        let curve = |measure: Measure| {
            let loads = points.iter().map(|point| &point.load);
            let points = loads.map(|load| (measure.of(load), measure.text(load))).collect();
            Curve { name: measure.name(), points }
        };
        let shown = [Measure::Throughput, Measure::LongWait, Measure::Threads, Measure::Rejections];
        Self {
            title: format!("For each value of {key}"),
            places: points.iter().map(|point| point.value.clone()).collect(),
            violation: points.iter().position(|point| !point.violations.is_empty()),
            curves: shown.map(curve).into(),
        }
    }
}
