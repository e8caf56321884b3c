//! The options that say what kind of board to make.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use flowsat::generate::Request;
use flowsat::puzzle::Tiling;

#[derive(Args, Clone)]
pub(crate) struct Kind {
    /// The number of colours [default: as few as come readily]
    #[arg(long, alias = "colours", value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    colors: Option<usize>,
    /// The number of bridges
    #[arg(long, value_name = "N", default_value_t)]
    bridges: usize,
    /// The number of walls
    #[arg(long, value_name = "N", default_value_t)]
    walls: usize,
    /// The number of holes
    #[arg(long, value_name = "N", default_value_t)]
    holes: usize,
    /// The number of rows and columns that warp
    #[arg(long, value_name = "N", default_value_t)]
    warps: usize,
    /// Use hexagons
    #[arg(long, alias = "hex")]
    hexes: bool,
}

impl Kind {
    pub fn request(&self, (width, height): (u32, u32)) -> Request {
        let mut request = Request::new(width, height);
        request.tiling = if self.hexes {
            Tiling::Hex
        } else {
            Tiling::Square
        };
        request.colors = self.colors;
        (request.bridges, request.holes, request.walls, request.warps) =
            (self.bridges, self.holes, self.walls, self.warps);
        request
    }
}

pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width
        .parse()
        .ok()
        .zip(height.parse().ok())
        .ok_or_else(|| "expected a width and a height, as in 9x9".to_owned())
}
