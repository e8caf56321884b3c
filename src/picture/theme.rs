//! The colours of each theme.

use crate::format::answer::Theme;
use crate::format::{BACKGROUND, FLOOR, Rgb};

const WHITE: Rgb = Rgb::from_hex(0xffffff);

pub(super) struct Paints {
    pub ground: Rgb,
    pub floor: Rgb,
    /// Between a bridge's rails.
    pub deck: Rgb,
    pub grid: Rgb,
    pub outline: Rgb,
    /// For walls and words.
    pub ink: Rgb,
    /// For the cells to look at, a line of no colour yet, and what is supposed or ruled out.
    pub highlight: Rgb,
    pub pencil: Rgb,
    pub warning: Rgb,
    /// Whether dots and paths are pale within a dark edge, which survives printing in black and white.
    pub is_cased: bool,
}

impl Paints {
    pub fn of(theme: Theme) -> Self {
        let rgb = Rgb::from_hex;
        match theme {
            Theme::Dark => Self {
                ground: BACKGROUND,
                floor: FLOOR,
                deck: FLOOR,
                grid: rgb(0x414860),
                outline: rgb(0x7c86a8),
                ink: rgb(0xe6e9f2),
                highlight: rgb(0x5c5426),
                pencil: rgb(0x8890a8),
                warning: rgb(0xff8878),
                is_cased: false,
            },
            Theme::Light => Self {
                ground: WHITE,
                floor: WHITE,
                deck: rgb(0xd9dbe2),
                grid: rgb(0x989eae),
                outline: BACKGROUND,
                ink: BACKGROUND,
                highlight: rgb(0xffeb99),
                pencil: rgb(0xc4c8d4),
                warning: rgb(0xc81810),
                is_cased: true,
            },
        }
    }

    pub fn fill(&self, color: Rgb) -> Rgb {
        if self.is_cased { color.paler() } else { color }
    }

    /// For a label on `fill`.
    pub fn ink_on(&self, fill: Rgb) -> Rgb {
        if self.is_cased || fill.is_light() {
            BACKGROUND
        } else {
            WHITE
        }
    }
}
