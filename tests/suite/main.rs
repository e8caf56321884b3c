//! Every test that uses flowsat from outside, in one program so that it links once.

#[cfg(feature = "grading")]
mod answers;
mod basics;
mod boards;
#[cfg(all(feature = "cli", feature = "pdf", feature = "png"))]
mod books;
mod conformance;
#[cfg(feature = "grading")]
mod fuzzing;
#[cfg(feature = "grading")]
mod library;
mod reading;
mod surroundings;

#[cfg(all(feature = "cli", unix))]
mod assignments;
#[cfg(feature = "cli")]
mod batches;
#[cfg(feature = "cli")]
mod checkers;
#[cfg(feature = "cli")]
mod checking;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod classes;
#[cfg(feature = "cli")]
mod deciding;
#[cfg(feature = "cli")]
mod decoding;
#[cfg(all(feature = "cli", unix))]
mod documents;
#[cfg(feature = "cli")]
mod explaining;
#[cfg(feature = "cli")]
mod exporting;
#[cfg(feature = "cli")]
mod forms;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod grading;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod guards;
#[cfg(feature = "cli")]
mod hinting;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
#[cfg(all(feature = "cli", feature = "png", feature = "screenshots"))]
mod painting;
#[cfg(all(
    feature = "cli",
    feature = "pdf",
    feature = "png",
    feature = "screenshots"
))]
mod printed;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod proving;
#[cfg(feature = "cli")]
mod records;
#[cfg(feature = "cli")]
mod repairing;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod rosters;
#[cfg(feature = "cli")]
mod rules;
#[cfg(all(feature = "cli", feature = "png", feature = "screenshots"))]
mod screenshots;
#[cfg(feature = "cli")]
mod setting;
#[cfg(feature = "cli")]
mod solving;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod stored;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod suites;
#[cfg(all(
    feature = "cli",
    feature = "pdf",
    feature = "png",
    feature = "screenshots"
))]
mod typesetting;
#[cfg(feature = "cli")]
mod verifying;
