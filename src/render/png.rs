//! The `png` format: the SVG picture, rasterised with a built-in font so that labels always show.

use resvg::{tiny_skia, usvg};

use super::RenderError;

/// Pixels to an SVG unit, unless the picture would pass one of the limits below.
const SCALE: f32 = 2.0;
const MAX_PIXELS: f32 = 32e6;
const MAX_SIDE: f32 = 16_000.0;

pub(super) fn rasterize(svg: &str) -> Result<Vec<u8>, RenderError> {
    let failed = |cause: &dyn std::fmt::Display| RenderError::Picture(cause.to_string());
    let font = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::bold().to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers { font: &font, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min((MAX_PIXELS / (width * height)).sqrt()).min(MAX_SIDE / width.max(height));
    if scale < 0.1 {
        return Err(failed(&"a cell would be under 4 pixels wide; use SVG"));
    }
    let pixels = tiny_skia::Pixmap::new((width * scale) as u32, (height * scale) as u32);
    let mut pixels = pixels.ok_or_else(|| failed(&"it has no area"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| failed(&error))
}
