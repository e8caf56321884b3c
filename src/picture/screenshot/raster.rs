//! Pixels, and the points and colours that they are sampled as.

use std::io::Cursor;
use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{MAX_PIXELS, PictureError, median};
use crate::budget::Budget;
use crate::format::{BACKGROUND, RULES_KEYWORD};
use crate::puzzle::Rules;

/// Pixel (0, 0) covers the square from (0, 0) to (1, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The unit vector this many turns clockwise of east.
    pub fn towards(turns: f32) -> Self {
        let (y, x) = (turns * std::f32::consts::TAU).sin_cos();
        Self { x, y }
    }

    /// Evenly spaced points on a circle round this one.
    pub fn ring(self, radius: f32) -> [Self; RING] {
        static DIRECTIONS: LazyLock<[Point; RING]> = LazyLock::new(|| {
            std::array::from_fn(|index| Point::towards(index as f32 / RING as f32))
        });
        DIRECTIONS.map(|direction| self + direction * radius)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Self {
        Self {
            x: -self.y,
            y: self.x,
        }
    }
}

pub(super) const RING: usize = 16;

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

/// Red, green and blue, from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shade(pub [f32; 3]);

impl Shade {
    pub fn of(channels: [u8; 3]) -> Self {
        Self(channels.map(f32::from))
    }

    /// The strongest channel, in which a dark blue disc is as plain as a grey one.
    pub fn value(self) -> f32 {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    /// Brightness, which JPEG keeps sharper than colour.
    pub fn luma(self) -> f32 {
        0.3 * self.0[0] + 0.59 * self.0[1] + 0.11 * self.0[2]
    }

    pub fn distance(self, other: Self) -> f32 {
        (0..3)
            .map(|channel| (self.0[channel] - other.0[channel]).powi(2))
            .sum::<f32>()
            .sqrt()
    }

    /// How far it is from a grey.
    pub fn chroma(self) -> f32 {
        self.distance(Self([self.luma(); 3]))
    }

    /// With this `share` of the `other`.
    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self(
            [0, 1, 2].map(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share),
        )
    }

    pub fn median(shades: &[Self]) -> Self {
        Self([0, 1, 2].map(|channel| median(shades.iter().map(|shade| shade.0[channel]))))
    }
}

/// How lines stand out from their ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Polarity {
    LightOnDark,
    DarkOnLight,
}

/// It has at least one pixel.
pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    /// Three bytes a pixel.
    pub bytes: Vec<u8>,
    /// Those that flowsat wrote into the file.
    pub rules: Option<Rules>,
}

fn damaged(why: impl ToString) -> PictureError {
    PictureError::Damaged(why.to_string().trim().to_owned())
}

fn make_room((width, height): (usize, usize), budget: &Budget) -> Result<(), PictureError> {
    // A progressive JPEG is held as coefficients as well.
    const BYTES_PER_PIXEL: usize = 10;
    match width.saturating_mul(height) {
        0 => Err(damaged("it has no pixels")),
        pixels @ ..=MAX_PIXELS => Ok(budget.reserve(pixels * BYTES_PER_PIXEL)?),
        _ => Err(PictureError::TooLarge(width, height)),
    }
}

fn stated_rules(file: &[u8]) -> Result<Option<Rules>, PictureError> {
    let Ok(png) = png::Decoder::new(Cursor::new(file)).read_info() else {
        return Ok(None);
    };
    let stated = png
        .info()
        .uncompressed_latin1_text
        .iter()
        .find(|text| text.keyword == RULES_KEYWORD);
    stated
        .map(|stated| stated.text.parse())
        .transpose()
        .map_err(damaged)
}

/// Lays pixels of four bytes on white, as a browser shows a drawing that has no ground.
fn on_paper(mut bytes: Vec<u8>) -> Vec<u8> {
    const BLOCK: usize = 1024;
    let (count, mut block) = (bytes.len() / 4, Vec::<[u8; 4]>::new());
    for first in (0..count).step_by(BLOCK) {
        block.clear();
        block.extend_from_slice(&bytes.as_chunks().0[first..count.min(first + BLOCK)]);
        if block.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) < u8::MAX {
            for pixel in &mut block {
                *pixel =
                    pixel.map(|channel| !((u16::from(!channel) * u16::from(pixel[3]) / 255) as u8));
            }
        }
        for (pixel, &[red, green, blue, _]) in
            bytes.as_chunks_mut().0[first..].iter_mut().zip(&block)
        {
            *pixel = [red, green, blue];
        }
    }
    bytes.truncate(3 * count);
    bytes
}

impl Raster {
    /// The picture as it is shown: turned as its EXIF data says.
    pub fn decode(file: &[u8], budget: &Budget) -> Result<Self, PictureError> {
        let mut reader = ImageReader::new(Cursor::new(file))
            .with_guessed_format()
            .map_err(damaged)?;
        reader.no_limits();
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        make_room((width as usize, height as usize), budget)?;
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        Ok(Self {
            width: image.width() as usize,
            height: image.height() as usize,
            bytes: if image.has_alpha() {
                on_paper(image.into_rgba8().into_raw())
            } else {
                image.into_rgb8().into_raw()
            },
            rules: stated_rules(file)?,
        })
    }

    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let at = (y * self.width + x) * 3;
        [self.bytes[at], self.bytes[at + 1], self.bytes[at + 2]]
    }

    /// Whether its corner has the colour that flowsat's own pictures have.
    pub fn has_own_ground(&self) -> bool {
        Shade::of(self.pixel(0, 0)).distance(Shade::of(BACKGROUND.channels())) < 12.0
    }

    /// How far inside the picture `point` is, which is negative outside.
    pub fn depth_of(&self, Point { x, y }: Point) -> f32 {
        x.min(y)
            .min(self.width as f32 - x)
            .min(self.height as f32 - y)
    }

    pub fn get(&self, Point { x, y }: Point) -> Option<Shade> {
        (x >= 0.0 && y >= 0.0 && (x as usize) < self.width && (y as usize) < self.height)
            .then(|| Shade::of(self.pixel(x as usize, y as usize)))
    }

    /// Black outside the picture.
    pub fn at(&self, point: Point) -> Shade {
        self.get(point).unwrap_or_default()
    }

    /// How much of the colour of a line there is at the pixel nearest `point`, from 0 to 255.
    pub fn ink(&self, Point { x, y }: Point, polarity: Polarity) -> f32 {
        let nearest = self.pixel(
            (x as usize).min(self.width - 1),
            (y as usize).min(self.height - 1),
        );
        match polarity {
            Polarity::LightOnDark => Shade::of(nearest).luma(),
            Polarity::DarkOnLight => 255.0 - Shade::of(nearest).luma(),
        }
    }

    /// Between the four nearest pixels.
    pub fn smooth(&self, Point { x, y }: Point) -> Shade {
        let between = |at: f32, size: usize| {
            let at = (at - 0.5).clamp(0.0, (size - 1) as f32);
            (at as usize, (at as usize + 1).min(size - 1), at.fract())
        };
        let ((left, right, across), (top, bottom, down)) =
            (between(x, self.width), between(y, self.height));
        let row = |y| Shade::of(self.pixel(left, y)).mixed(Shade::of(self.pixel(right, y)), across);
        row(top).mixed(row(bottom), down)
    }
}
