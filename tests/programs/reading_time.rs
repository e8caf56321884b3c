//! Times the reading of each picture named against its decoding alone, in turns.

use std::hint::black_box;
use std::time::Instant;

const RUNS: usize = 21;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn main() -> std::io::Result<()> {
    println!("decoding ms\treading ms\tratio\tpicture");
    for path in std::env::args().skip(1) {
        let file = std::fs::read(&path)?;
        let turn = |_| {
            (
                milliseconds(|| drop(black_box(image::load_from_memory(&file)))),
                milliseconds(|| drop(black_box(flowsat::Collection::read(&file, None)))),
            )
        };
        let times: (Vec<_>, Vec<_>) = (0..RUNS).map(turn).unzip();
        let [decoding, reading] = [times.0, times.1]
            .map(|mut times| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
        println!(
            "{decoding:.1}\t{reading:.1}\t{:.2}\t{path}",
            reading / decoding
        );
    }
    Ok(())
}
