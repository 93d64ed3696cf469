//! Throughput and waiting times of one long run.
