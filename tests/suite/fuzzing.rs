//! Replays what fuzzing has found.

#[path = "../fuzz/targets.rs"]
mod targets;

use targets::{answers, boards, models};

#[test]
fn kept_inputs_pass_every_target() {
    let findings = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/findings");
    let inputs: Vec<_> = findings
        .read_dir()
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
        .collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        [boards, answers, models]
            .iter()
            .for_each(|target| target(&input));
    }
}
