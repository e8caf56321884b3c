//! puzz.link's file, which holds a puzzle and the lines that a player has drawn on it.

use itertools::Itertools;

use super::ReadError;
use super::error::{Cause, Position, excerpt};
use super::text::whole_number;
use crate::puzzle::PartialBoard;

pub(super) const OPENING: &str = "pzprv3";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Genre {
    Numberlink,
    /// Every cell is used, unless the puzzle says otherwise.
    Arukone,
}

impl Genre {
    /// The editor adds a suffix such as `_edit`.
    pub fn named(name: &str) -> Option<Self> {
        match name.split('_').next()? {
            "numlin" | "numberlink" => Some(Self::Numberlink),
            "arukone" => Some(Self::Arukone),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Arukone {
            "arukone"
        } else {
            "numlin"
        }
    }
}

pub(super) struct File {
    pub width: usize,
    pub height: usize,
    pub states_cover: bool,
    /// The words after the header, each with its line: the cells, and then the edges, if any.
    words: Vec<(usize, String)>,
}

/// The file's text, if `text` is that or a URL that holds it.
pub(super) fn contents(text: &str) -> Option<String> {
    let text = text.trim_start();
    let address = text.lines().next()?.split_once('?').and_then(|(_, query)| {
        query
            .find(OPENING)
            .filter(|&at| at == 0 || query[..at].ends_with('&'))
            .map(|at| &query[at..])
    });
    match address {
        Some(query) => Some(
            percent_encoding::percent_decode_str(query.trim())
                .decode_utf8_lossy()
                .into_owned(),
        ),
        None => text.starts_with(OPENING).then(|| text.to_owned()),
    }
}

impl File {
    /// `/` may stand for each line break.
    pub fn read(contents: &str) -> Result<Self, ReadError> {
        let lines = (1..).zip(contents.lines().flat_map(|line| line.split('\r')));
        let mut words = lines
            .flat_map(|(number, line)| {
                line.split(|c: char| c == '/' || c.is_whitespace())
                    .map(move |word| (number, word))
            })
            .filter(|word| !word.1.is_empty())
            .skip(1)
            .peekable();
        let at = |line| Position { line, column: 1 };
        let ((line, genre), height, width) = words
            .next_tuple()
            .ok_or(Cause::Expected("pzprv3, numlin, the height and the width").at(at(1)))?;
        let genre =
            Genre::named(genre).ok_or_else(|| Cause::OtherGenre(excerpt(genre)).at(at(line)))?;
        let [height, width] = [height, width].map(|(line, word)| {
            whole_number(word).ok_or(Cause::Expected("the height and then the width").at(at(line)))
        });
        let (height, width) = (height?, width?);
        PartialBoard::check_size(width, height).map_err(|error| Cause::from(error).at(at(line)))?;
        let rule = words
            .next_if(|word| word.1.ends_with("passallcell"))
            .map(|word| word.1);
        let (width, height) = (width as usize, height as usize);
        let words = words
            .take(3 * width * height)
            .map(|(line, word)| (line, word.to_owned()))
            .collect_vec();
        if words.len() < width * height {
            return Err(Cause::RowCount {
                promised: height as u64,
                found: words.len() / width,
            }
            .at(at(line)));
        }
        Ok(Self {
            width,
            height,
            states_cover: genre == Genre::Arukone && rule != Some("dontpassallcell"),
            words,
        })
    }

    /// Row by row, each with its line.
    pub fn cells(&self) -> &[(usize, String)] {
        &self.words[..self.width * self.height]
    }

    /// Whether each is drawn: the horizontal edges row by row, and then the vertical ones. None if some are missing or malformed.
    pub fn edges(&self) -> Option<Vec<bool>> {
        let count = 2 * self.width * self.height - self.width - self.height;
        let edges = self.words[self.width * self.height..].get(..count)?.iter();
        edges
            .map(|(_, word)| {
                ["0", "-1", "1"]
                    .iter()
                    .position(|known| known == word)
                    .map(|known| known == 2)
            })
            .collect()
    }
}
