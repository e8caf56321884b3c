//! Only Linux offers a confinement that flowsat uses.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::external::Program;

#[derive(Debug)]
pub(crate) enum Confinement {}

pub(super) enum Cell {}

impl Confinement {
    pub fn new(_: &[PathBuf], _: &[PathBuf]) -> io::Result<Self> {
        Err(io::Error::other("this system is not Linux"))
    }

    pub(super) fn cell(&self, _: &Path, _: &[Program]) -> io::Result<Cell> {
        match *self {}
    }
}

impl Cell {
    pub fn hand_over(&self, _: &Path) -> io::Result<()> {
        match *self {}
    }

    pub fn set_environment(&self, _: &mut Command, _: &Path) {}

    pub fn within<T>(&self, _: impl FnOnce() -> T) -> io::Result<T> {
        match *self {}
    }
}
