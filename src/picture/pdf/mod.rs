//! A book of puzzles as a PDF.

mod font;
mod layout;
mod page;
mod rules;

use std::num::NonZeroU8;

use itertools::Itertools;
use pdf_writer::{Filter, Pdf, Rect, Ref, TextStr};

use super::surface::Point;
use crate::budget::Budget;
use crate::format::RenderError;
use crate::format::answer::{Drawing, Theme};
use crate::puzzle::{Board, Rules, Solution};
use font::Font;
use layout::{Figure, MILLIMETRE, Part};
use page::{FONTS, Page};

const MOST_PER_PAGE: u8 = 24;
/// The memory for each cell of a page, before that is compressed.
const BYTES_PER_CELL: usize = 300;

/// How a [`Book`] shows the endpoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clues {
    /// Plain numbers, as in Numberlink.
    Numbers,
    /// Labelled discs, as in Flow Free.
    Discs,
}

/// The size of a [`Book`]'s pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

/// Numbered puzzles, several to a page, in sections that state their rules, with their solutions at the back. It is legible in black and white.
///
/// ```
/// use flowsat::{Board, Book, Rules, Solver};
/// use flowsat::picture::Paper;
///
/// let (board, solver): (Board, _) = ("A.A\nB.B".parse()?, Solver::new(Rules::FLOW_FREE));
/// let mut book = Book::new(Rules::FLOW_FREE).title("First Steps").paper(Paper::Letter);
/// book.add(board.clone(), solver.solve(&board)?, "easy");
/// assert!(book.render(&solver.budget())?.starts_with(b"%PDF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Book {
    /// In place of each board's own.
    rules: Option<Rules>,
    title: String,
    paper: Paper,
    per_page: Option<NonZeroU8>,
    clues: Option<Clues>,
    font: Option<Vec<u8>>,
    /// The first has no title.
    sections: Vec<String>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    board: Board,
    solution: Option<Solution>,
    remark: String,
    section: usize,
}

/// An empty book on A4, whose pages state the rules of their boards. Other rules start a new page.
impl Default for Book {
    fn default() -> Self {
        Self {
            rules: None,
            title: "Puzzles".to_owned(),
            paper: Paper::default(),
            per_page: None,
            clues: None,
            font: None,
            sections: vec![String::new()],
            entries: Vec::new(),
        }
    }
}

impl Book {
    /// An empty book on A4, whose pages state these rules, whatever the boards do.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules: Some(rules),
            ..Self::default()
        }
    }

    /// Sets the heading of the pages of puzzles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Sets the size of the pages.
    pub fn paper(self, paper: Paper) -> Self {
        Self { paper, ..self }
    }

    /// Sets the number of puzzles on a page, up to 24. It is otherwise as many as leave room for a pencil, up to six.
    pub fn per_page(self, puzzles: NonZeroU8) -> Self {
        Self {
            per_page: Some(puzzles),
            ..self
        }
    }

    /// Sets how endpoints look. They are otherwise discs under both rules, which are Flow Free's, and numbers under any other.
    pub fn clues(self, clues: Clues) -> Self {
        Self {
            clues: Some(clues),
            ..self
        }
    }

    /// Sets the titles in the font that this TrueType or OpenType file holds.
    pub fn font(self, file: Vec<u8>) -> Self {
        Self {
            font: Some(file),
            ..self
        }
    }

    /// Starts a section on a new page, with its own rules at the head.
    pub fn section(&mut self, title: impl Into<String>) {
        self.sections.push(title.into());
    }

    /// Adds a puzzle, with a `remark` such as its grade. One with no solution is shown bare at the back.
    pub fn add(&mut self, board: Board, solution: Option<Solution>, remark: impl Into<String>) {
        self.entries.push(Entry {
            board,
            solution,
            remark: remark.into(),
            section: self.sections.len() - 1,
        });
    }

    /// Finds out, before any puzzle is made, whether its own title and these can be set.
    ///
    /// # Errors
    /// If the font lacks a character, or a title runs right to left or is in a script whose letters change with their neighbours.
    pub fn check_titles<'a>(
        &'a self,
        titles: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), RenderError> {
        let font = Font::new(self.font.as_deref())?;
        titles
            .into_iter()
            .chain([&*self.title])
            .try_for_each(|title| font.check(title))
    }

    /// The bytes of the PDF.
    ///
    /// # Errors
    /// If the book is empty, a title or a remark cannot be [set](Self::check_titles), or a limit is reached.
    pub fn render(&self, budget: &Budget) -> Result<Vec<u8>, RenderError> {
        if self.entries.is_empty() {
            return Err(RenderError::picture("a book needs a puzzle"));
        }
        self.check_titles(self.sections.iter().map(String::as_str))?;
        let mut fonts = [Font::new(None)?, Font::new(self.font.as_deref())?];
        self.entries
            .iter()
            .try_for_each(|entry| fonts[0].check(&entry.remark))?;
        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, tree, info] = [(); 3].map(|()| next.bump());
        let font_ids = FONTS.map(|name| (name, next.bump()));
        let (size, mut pages) = (self.page_size(), Vec::new());
        for part in self.parts()? {
            let mut left = &part.figures[..];
            while !left.is_empty() {
                budget.check()?;
                let (frames, count) = part.divide(size, left);
                let (figures, rest) = left.split_at(count);
                let cells = |figure: &Figure| figure.drawing.board.cell_count();
                budget.reserve(figures.iter().map(cells).sum::<usize>() * BYTES_PER_CELL)?;
                let mut page = Page::new(size, &mut fonts);
                let (id, content) = (next.bump(), next.bump());
                pages.push(id);
                part.print(&mut page, figures, frames, pages.len())
                    .map_err(RenderError::picture)?;
                pdf.stream(content, &compressed(&page.finish()))
                    .filter(Filter::FlateDecode);
                let mut page = pdf.page(id);
                page.parent(tree)
                    .media_box(Rect::new(0.0, 0.0, size.0 as f32, size.1 as f32))
                    .contents(content);
                page.resources().fonts().pairs(font_ids);
                left = rest;
            }
        }
        for (font, (_, id)) in fonts.iter().zip(font_ids) {
            font.embed(&mut pdf, id, &mut next)?;
        }
        pdf.pages(tree).count(pages.len() as i32).kids(pages);
        pdf.catalog(catalog).pages(tree);
        pdf.document_info(info)
            .title(TextStr(&self.title))
            .producer(TextStr("flowsat"));
        Ok(pdf.finish())
    }

    fn page_size(&self) -> Point {
        match self.paper {
            Paper::A4 => Point(210.0 * MILLIMETRE, 297.0 * MILLIMETRE),
            Paper::Letter => Point(612.0, 792.0),
        }
    }

    fn parts(&self) -> Result<Vec<Part<'_>>, RenderError> {
        let (mut parts, mut solutions) = (Vec::new(), Vec::new());
        let rules_of = |entry: &Entry| self.rules.or(entry.board.rules()).unwrap_or_default();
        for run in self
            .entries
            .chunk_by(|one, other| (one.section, rules_of(one)) == (other.section, rules_of(other)))
        {
            let (rules, boards) = (
                rules_of(&run[0]),
                run.iter().map(|entry| &entry.board).collect_vec(),
            );
            let clues = self.clues.unwrap_or(if rules == Rules::FLOW_FREE {
                Clues::Discs
            } else {
                Clues::Numbers
            });
            let mut figures = Vec::new();
            for entry in run {
                let (bare, number) = (
                    Drawing::new(&entry.board).theme(Theme::Light),
                    solutions.len() + 1,
                );
                let figure = |drawing, remark: &str| Figure {
                    drawing,
                    clues,
                    caption: if remark.is_empty() {
                        number.to_string()
                    } else {
                        format!("{number} · {remark}")
                    },
                };
                figures.push(figure(bare, &entry.remark));
                solutions.push(match &entry.solution {
                    Some(solution) => figure(bare.with(solution), ""),
                    None => figure(bare, "no solution"),
                });
            }
            parts.push(Part {
                heading: &self.title,
                section: &self.sections[run[0].section],
                rules: rules::in_words(rules, clues, &boards),
                examples: rules::examples(rules, &boards).map_err(RenderError::picture)?,
                figures,
                counts: self.per_page.map_or(vec![6, 4, 2, 1], |count| {
                    vec![count.get().min(MOST_PER_PAGE).into()]
                }),
                smallest_cell: 6.0 * MILLIMETRE,
            });
        }
        parts.push(Part {
            heading: "Solutions",
            section: "",
            rules: String::new(),
            examples: Vec::new(),
            figures: solutions,
            counts: vec![12, 6, 4, 2, 1],
            smallest_cell: 3.5 * MILLIMETRE,
        });
        Ok(parts)
    }
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}
