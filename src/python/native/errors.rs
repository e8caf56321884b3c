//! The library's errors as Python's exceptions, and its choices by name.

use flowsat::export::DecodeError;
use flowsat::{ExportError, RenderError, SolveError};
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

pyo3::import_exception!(flowsat._errors, NotDecided);
pyo3::import_exception!(flowsat._errors, ReadError);

/// What a question gives. Python's own errors come from signal handlers.
pub type Outcome<T> = Result<T, Error>;

pub struct Error(PyErr);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

pub fn bad_value(why: impl ToString) -> Error {
    Error(PyValueError::new_err(why.to_string()))
}

impl From<flowsat::Undecided> for Error {
    fn from(reason: flowsat::Undecided) -> Self {
        Self(NotDecided::new_err(reason.to_string()))
    }
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Undecided(reason) => reason.into(),
            _ => Self(PyRuntimeError::new_err(error.to_string())),
        }
    }
}

impl From<flowsat::ReadError> for Error {
    fn from(error: flowsat::ReadError) -> Self {
        match error.limit() {
            Some(reason) => reason.clone().into(),
            None => Self(ReadError::new_err((
                error.to_string(),
                error.line(),
                error.column(),
            ))),
        }
    }
}

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Solve(error) => error.into(),
            _ => Self(ReadError::new_err(error.to_string())),
        }
    }
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Limit(error) => error.into(),
            _ => Self(PyRuntimeError::new_err(error.to_string())),
        }
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Limit(reason) => reason.into(),
            _ => bad_value(error),
        }
    }
}

/// The one of the `choices` for `what` that has this name.
pub fn named<T>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Outcome<T> {
    let mut names = Vec::new();
    for (own, value) in choices {
        if own == name {
            return Ok(value);
        }
        names.push(own);
    }
    Err(bad_value(format!(
        "{what} must be one of {}, not {name:?}",
        names.join(", ")
    )))
}

/// What the program's JSON calls a choice.
pub fn name_of(choice: impl serde::Serialize) -> String {
    let value = serde_json::to_value(choice).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}
