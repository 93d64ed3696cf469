//! Any text is a trace that replays, or is refused with a message.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    juc_model::fuzz::read_trace(bytes);
});
