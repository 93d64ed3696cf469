//! The `juc` command.

fn main() {}
