//! The marks given so far, kept where a run that is stopped leaves them whole.

use std::collections::BTreeMap;

use flowsat::grading::{Doubt, GradeError, Mark};

use super::outlet::Outlet;
use crate::output::note;
use crate::progress::Meter;
use crate::status::Failure;

pub(super) struct Ledger {
    outlets: Vec<Outlet>,
    /// While the command may be mistyped, marks are held back.
    doubt: Option<Doubt>,
    held: Vec<(usize, Result<Vec<Mark>, GradeError>)>,
    unmarked: BTreeMap<usize, GradeError>,
    /// What ends the run.
    failure: Option<Failure>,
    finished: usize,
    submissions: usize,
    meter: Meter,
}

impl Ledger {
    pub fn new(outlets: Vec<Outlet>, submissions: usize, doubt: Option<Doubt>) -> Self {
        Self {
            outlets,
            doubt,
            held: Vec::new(),
            unmarked: BTreeMap::new(),
            failure: None,
            finished: 0,
            submissions,
            meter: Meter::new(submissions),
        }
    }

    pub fn is_open(&self) -> bool {
        self.failure.is_none() && !self.outlets.is_empty()
    }

    pub fn enter(&mut self, index: usize, marks: Result<Vec<Mark>, GradeError>) {
        match &marks {
            Ok(marks) => self.doubt.iter_mut().for_each(|doubt| doubt.hear(marks)),
            Err(error @ GradeError::Setup(_)) => {
                self.failure.get_or_insert(error.clone().into());
                return;
            }
            Err(error) => _ = self.unmarked.insert(index, error.clone()),
        }
        self.finished += 1;
        self.held.push((index, marks));
        if self.doubt.as_ref().is_none_or(Doubt::is_cleared) {
            self.release();
        }
    }

    fn release(&mut self) {
        for (index, marks) in std::mem::take(&mut self.held) {
            self.write(|outlet| outlet.enter(index, &marks));
        }
    }

    fn write(&mut self, write: impl Fn(&mut Outlet) -> Result<(), Failure>) {
        for outlet in &mut self.outlets {
            if let Err(failure) = self.meter.suspend(|| write(outlet)) {
                self.failure
                    .get_or_insert(failure.about("cannot write the marks"));
            }
        }
    }

    pub fn tick(&mut self) {
        if self.is_open() {
            self.meter.update(self.finished);
            self.write(Outlet::save);
        }
    }

    /// Gives the submissions that have no marks, by index.
    pub fn close(&mut self) -> Result<BTreeMap<usize, GradeError>, Failure> {
        self.meter.clear();
        match self.doubt.as_ref().and_then(Doubt::mistake) {
            Some(why) => {
                _ = self.failure.get_or_insert(Failure::usage(format!(
                    "no submission ran, so none is marked: {why}. Check --against and --build"
                )))
            }
            None if self.failure.is_none() => self.release(),
            None => {}
        }
        let is_whole = self.failure.is_none() && self.finished == self.submissions;
        let closed: Vec<_> = self
            .outlets
            .drain(..)
            .map(|outlet| outlet.close(is_whole))
            .collect();
        self.failure
            .take()
            .into_iter()
            .map(Err)
            .chain(closed)
            .collect::<Result<(), _>>()?;
        Ok(std::mem::take(&mut self.unmarked))
    }

    /// Closes it because of a signal.
    pub fn stop(&mut self) {
        let kept = format!(
            "stopped; the marks of {} of {} submission(s) are kept",
            self.finished - self.unmarked.len(),
            self.submissions
        );
        let message = self
            .close()
            .map_or_else(|failure| failure.message, |_| kept);
        note(&format!("flowsat: {message}"));
    }
}
