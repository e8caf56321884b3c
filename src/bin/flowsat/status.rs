//! Exit statuses, and errors that carry one.

use std::fmt::Display;

use flowsat::export::DecodeError;
use flowsat::grading::GradeError;
use flowsat::puzzle::{Closing, Ending};
use flowsat::{ExportError, ReadError, RenderError, SolveError, Undecided};

/// With several puzzles, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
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

/// How a command, or its work on one puzzle, ends.
pub(crate) type Done = Result<Status, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: Status,
    pub message: String,
    /// Set if the question was left open, which most commands say on standard output.
    pub limit: Option<Undecided>,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self {
            status,
            message: message.to_string(),
            limit: None,
        }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Status::BadInput, message)
    }

    /// Puts the name of a file or a puzzle before the message.
    pub fn about(self, name: impl Display) -> Self {
        Self {
            message: format!("{name}: {}", self.message),
            ..self
        }
    }

    /// How the puzzle's answers end because of this.
    pub fn closing(&self) -> Closing {
        match &self.limit {
            Some(limit) => Closing::new(0, Ending::Undecided(limit.clone())),
            None => Closing::new(0, Ending::Failed(self.message.clone())),
        }
    }
}

impl From<Undecided> for Failure {
    fn from(reason: Undecided) -> Self {
        Self {
            limit: Some(reason.clone()),
            ..Self::new(Status::Undecided, SolveError::from(reason))
        }
    }
}

impl From<SolveError> for Failure {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Undecided(reason) => reason.into(),
            SolveError::WrongAnswer(_) => Self::new(Status::Disagreement, error),
            _ => Self::usage(error),
        }
    }
}

impl From<GradeError> for Failure {
    fn from(error: GradeError) -> Self {
        match error {
            GradeError::Unchecked(error) => Self {
                limit: None,
                ..error.into()
            },
            _ => Self::usage(error),
        }
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        if let ExportError::Limit(error) = error {
            error.into()
        } else {
            Self::usage(error)
        }
    }
}

impl From<DecodeError> for Failure {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Solve(error) => error.into(),
            // A true model with a loop is a wrong answer; anything else is bad input.
            DecodeError::Loop(_) => Self::new(Status::No, error),
            _ => Self::usage(error),
        }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        error
            .limit()
            .cloned()
            .map_or_else(|| Self::usage(error), Self::from)
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        if let RenderError::Limit(reason) = error {
            reason.into()
        } else {
            Self::usage(error)
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::usage(error)
    }
}
