//! Any text is a scenario or gets a diagnostic.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    juc_model::fuzz::read_scenario(bytes);
});
