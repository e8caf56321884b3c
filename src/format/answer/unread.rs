//! The part of a program's output that is still to be read.

/// The lines that have not been read yet, trimmed, and without the blank ones.
#[derive(Clone)]
pub(super) struct Lines<'a>(pub &'a str);

impl<'a> Lines<'a> {
    /// A no-break space does not make a line blank here, since `box` draws an empty row so.
    pub fn untrimmed(&mut self) -> impl Iterator<Item = &'a str> {
        let next = || {
            let (line, rest) = self
                .0
                .split_once(['\r', '\n'])
                .or((!self.0.is_empty()).then_some((self.0, "")))?;
            self.0 = rest;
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
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.untrimmed()
            .map(str::trim)
            .find(|line| !line.is_empty())
    }
}
