//! The claims are built into the binary, and cargo cannot see that on its own.

fn main() {
    println!("cargo::rerun-if-changed=claims");
}
