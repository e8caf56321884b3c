//! Exit statuses, and errors that carry one.

use std::fmt::Display;

use crate::render::RenderError;
use crate::tasks::{ExportError, SolveError};

/// With several puzzles, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
    Disagreement = 4,
}

impl Status {
    pub fn answer(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: message.to_string() }
    }

    /// Puts the name of a file or a puzzle before the message.
    pub fn about(self, name: impl Display) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}

impl From<SolveError> for Failure {
    fn from(error: SolveError) -> Self {
        let status = match error {
            SolveError::Undecided(_) => Status::Undecided,
            SolveError::Unavailable(_) => Status::BadInput,
            SolveError::WrongAnswer(_) => Status::Disagreement,
        };
        Self { status, message: error.to_string() }
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Io(error) => error.into(),
            ExportError::Limit(error) => error.into(),
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        Self::usage(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::BrokenPipe {
            super::output::leave_quietly();
        }
        Self::usage(error)
    }
}
