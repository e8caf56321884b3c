//! From a drawing to its bytes: text by its format's writer, and one file here for each kind of picture.

#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "png")]
mod png;
mod scene;
mod surface;
mod svg;
mod theme;

use crate::budget::Budget;
use crate::format::RenderError;
use crate::format::answer::{Drawing, Format};

#[cfg(feature = "pdf")]
pub use pdf::{Book, Paper};

impl Drawing<'_> {
    /// The bytes of the drawing. Every format but PNG is UTF-8 and ends in a newline.
    ///
    /// # Errors
    /// If a PNG cannot be made, or the drawing needs more memory than the process is allowed.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, RenderError> {
        self.render_within(format, &Budget::unlimited())
    }

    /// As [`render`](Self::render), keeping the limits of `budget`. A small drawing is made even
    /// if the time is up, so that an answer found at the last moment is not lost.
    ///
    /// # Errors
    /// Also if a limit is reached.
    pub fn render_within(&self, format: Format, budget: &Budget) -> Result<Vec<u8>, RenderError> {
        match self.to_text(format, budget) {
            Some(text) => Ok(text?.into_bytes()),
            None => Self::render_sheet(&[*self], format, budget),
        }
    }

    /// Several drawings side by side in one picture, on the ground of the first: PNG if that is the `format`, and otherwise SVG.
    ///
    /// # Errors
    /// As [`render_within`](Self::render_within).
    pub fn render_sheet(
        drawings: &[Self],
        format: Format,
        budget: &Budget,
    ) -> Result<Vec<u8>, RenderError> {
        let sheet = svg::Sheet::new(drawings);
        match format {
            #[cfg(feature = "png")]
            Format::Png => png::rasterize(&sheet, budget),
            #[cfg(not(feature = "png"))]
            Format::Png => Err(RenderError::NoPngSupport),
            _ => Ok(sheet.to_svg(0.0..sheet.height, budget)?.into_bytes()),
        }
    }
}
