//! The part of a program's output that is still to be read.

use crate::format::text::{offset, split_line};

/// The lines that have not been read yet, trimmed, and without the blank ones.
#[derive(Clone)]
pub(super) struct Lines<'a>(pub &'a str);

impl<'a> Lines<'a> {
    /// A no-break space does not make a line blank here, since `box` draws an empty row so.
    pub fn untrimmed(&mut self) -> impl Iterator<Item = &'a str> {
        let next = || {
            let line;
            (line, self.0) = split_line(Some(self.0).filter(|rest| !rest.is_empty())?);
            Some(line)
        };
        std::iter::from_fn(next).filter(|line| !line.trim_ascii().is_empty())
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        self.peek()
            .filter(|line| is_wanted(line))
            .and_then(|_| self.next())
    }

    /// Where an answer might start if the next line opens with a prompt, after which nobody pressed Enter.
    pub fn after_a_prompt(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (text, line) = (self.0, self.peek().unwrap_or_default());
        let marks: [&[char]; 2] = [&[':', '?', '>'], &[' ']];
        marks.into_iter().filter_map(move |marks| {
            let answer = line.rsplit_once(marks)?.1.trim_start();
            (!answer.is_empty()).then(|| Self(&text[offset(text, answer)..]))
        })
    }

    /// Whether a blank line or the end comes next.
    pub fn is_at_a_gap(&self) -> bool {
        split_line(self.0).0.trim_ascii().is_empty()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.untrimmed()
            .map(str::trim)
            .find(|line| !line.is_empty())
    }
}
