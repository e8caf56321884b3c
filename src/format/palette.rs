//! The colour that each label is drawn in.

use std::fmt;

use crate::puzzle::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgb([u8; 3]);

/// Letters that name a colour, the most distinct first.
const NAMED: [(char, u32); 16] = [
    ('R', 0xF03030), // red
    ('B', 0x3868FF), // blue
    ('Y', 0xF2E020), // yellow
    ('G', 0x20B040), // green
    ('O', 0xFF7A00), // orange
    ('C', 0x28E4F0), // cyan
    ('M', 0xF030D0), // magenta
    ('P', 0x9448D8), // purple
    ('W', 0xF4F4F4), // white
    ('L', 0xA0F030), // lime
    ('K', 0xFFA0C0), // pink
    ('T', 0x109890), // teal
    ('N', 0xA86838), // brown
    ('S', 0xA0A4AC), // silver
    ('A', 0xFFC078), // apricot
    ('V', 0xC8A0FF), // violet
];

/// A picture's ground, and the floor of its cells.
pub(crate) const BACKGROUND: Rgb = Rgb::from_hex(0x101218);
pub(crate) const FLOOR: Rgb = Rgb::from_hex(0x232733);

pub(crate) fn named_colors() -> [(char, Rgb); 16] {
    NAMED.map(|(letter, hex)| (letter, Rgb::from_hex(hex)))
}

impl Rgb {
    pub fn channels(self) -> [u8; 3] {
        self.0
    }

    pub const fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue])
    }

    /// Steps of the golden angle keep any run of hues well apart.
    fn spread(index: usize) -> Self {
        let hue = (index as f64 * 0.618_033_988_75).fract() * 6.0;
        let (low, high) = [(150.0, 250.0), (40.0, 190.0), (90.0, 225.0)][index % 3];
        let channel = |offset: f64| {
            (((hue + offset) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0) * (high - low) + low
        };
        Self([0.0, 4.0, 2.0].map(|offset| channel(offset) as u8))
    }

    /// The nearest of the 216 colours that nearly every terminal has.
    pub fn ansi_code(self) -> u8 {
        16 + self.0.iter().fold(0, |code, &channel| {
            code * 6 + channel.saturating_sub(35) / 40
        })
    }

    /// Halfway to white.
    pub fn paler(self) -> Self {
        Self(self.0.map(|channel| channel.midpoint(u8::MAX)))
    }

    pub fn is_light(self) -> bool {
        let [red, green, blue] = self.channels().map(u32::from);
        3 * red + 6 * green + blue > 1300
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// A colour for each of the board's, by index. A capital has first claim on the colour it names.
pub(crate) fn palette(board: &Board) -> Vec<Rgb> {
    let mut chosen = vec![None; board.colors().len()];
    let mut spare = Vec::new();
    for (letter, named) in named_colors() {
        match board.color(letter.encode_utf8(&mut [0; 4])) {
            Some(color) => chosen[color.index()] = Some(named),
            None => spare.push(named),
        }
    }
    let mut spare = spare.into_iter().chain((0..).map(Rgb::spread));
    chosen
        .into_iter()
        .filter_map(|named| named.or_else(|| spare.next()))
        .collect()
}
