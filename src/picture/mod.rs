//! Pictures: SVG, PNG and books of puzzles, all drawn from one scene of shapes, and reading screenshots.

#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "png")]
mod png;
mod scene;
#[cfg(feature = "screenshots")]
pub(crate) mod screenshot;
mod sheet;
mod surface;
mod svg;
mod theme;

use crate::budget::Budget;
use crate::format::RenderError;
use crate::format::answer::{Drawing, Format};

pub use crate::format::answer::Theme;
#[cfg(feature = "pdf")]
pub use pdf::{Book, Clues, Paper};

impl Drawing<'_> {
    /// The bytes of the drawing. Every format but PNG is UTF-8 and ends in a newline.
    ///
    /// # Errors
    /// If a PNG cannot be made, or a [limit](Self::within) is reached.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, RenderError> {
        let budget = &self.budget.cloned().unwrap_or_else(Budget::unlimited);
        match self.to_text(format, budget) {
            Some(text) => Ok(text?.into_bytes()),
            None => Self::render_sheet(&[*self], format, budget),
        }
    }

    /// Several drawings side by side in one picture, on the ground of the first: PNG if that is the `format`, and otherwise SVG.
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn render_sheet(
        drawings: &[Self],
        format: Format,
        budget: &Budget,
    ) -> Result<Vec<u8>, RenderError> {
        let sheet = sheet::Sheet::new(drawings);
        match format {
            #[cfg(feature = "png")]
            Format::Png => png::rasterize(&sheet, budget),
            #[cfg(not(feature = "png"))]
            Format::Png => Err(RenderError::NoPngSupport),
            _ => Ok(svg::write(&sheet, budget)?.into_bytes()),
        }
    }
}
