//! A book's font, of which only the glyphs that are used are embedded.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId, name_id};
use unicode_bidi::{BidiClass, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::compressed;
use crate::format::RenderError;

const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};
/// PDF measures glyphs in thousandths of the type's size.
const EM: f32 = 1000.0;

/// The scripts from Devanagari to Myanmar, Hangul's parts, and Tagalog to Balinese. Their letters change shape or place.
const SHAPED: [RangeInclusive<char>; 3] = [
    '\u{900}'..='\u{109f}',
    '\u{1100}'..='\u{11ff}',
    '\u{1700}'..='\u{1c4f}',
];

pub(super) struct Font<'a> {
    file: &'a [u8],
    face: Face<'a>,
    numbers: GlyphRemapper,
    /// By a glyph's number in the subset: its character and its width.
    used: BTreeMap<u16, (char, f32)>,
}

impl<'a> Font<'a> {
    /// The first in `file`, or the one that is built in.
    pub fn new(file: Option<&'a [u8]>) -> Result<Self, RenderError> {
        let file = file.unwrap_or(dejavu::sans::bold());
        let refused = |why: &dyn Display| {
            RenderError::Lettering(format!(
                "the font cannot be used: {why}; it must be a TrueType or OpenType file"
            ))
        };
        let face = Face::parse(file, 0).map_err(|why| refused(&why))?;
        if face.tables().glyf.is_none() && face.tables().cff.is_none() {
            return Err(refused(&"it has no plain outlines"));
        }
        Ok(Self {
            file,
            face,
            numbers: GlyphRemapper::new(),
            used: BTreeMap::new(),
        })
    }

    fn glyph(&self, character: char) -> Option<GlyphId> {
        self.face.glyph_index(character).filter(|glyph| glyph.0 > 0)
    }

    pub fn has(&self, text: &str) -> bool {
        text.nfc().all(|character| self.glyph(character).is_some())
    }

    /// Whether one glyph after another, from left to right, shows `text` rightly.
    pub fn check(&self, text: &str) -> Result<(), RenderError> {
        let is_leftward = |character| {
            matches!(
                bidi_class(character),
                BidiClass::R | BidiClass::AL | BidiClass::RLE | BidiClass::RLO | BidiClass::RLI
            )
        };
        let why = if text.chars().any(is_leftward) {
            "it runs right to left, and flowsat sets only text that runs left to right".to_owned()
        } else if text
            .nfc()
            .any(|character| SHAPED.iter().any(|script| script.contains(&character)))
        {
            "its letters change with their neighbours, and flowsat sets them only one by one"
                .to_owned()
        } else if text.contains(char::is_control) {
            "it must be one line of plain text".to_owned()
        } else if let Some(lacking) = text
            .nfc()
            .find(|&character| self.glyph(character).is_none())
        {
            format!(
                "the font has no '{lacking}' (U+{:04X}); name one that has, with --font FILE",
                u32::from(lacking)
            )
        } else {
            return Ok(());
        };
        Err(RenderError::Lettering(format!(
            "cannot set \"{}\": {why}",
            text.replace(char::is_control, " ")
        )))
    }

    fn measure(&self, length: impl Into<f32>) -> f32 {
        length.into() * EM / f32::from(self.face.units_per_em())
    }

    /// The bytes that show `text`, and its width at size 1.
    pub fn encode(&mut self, text: &str) -> (Vec<u8>, f64) {
        let (mut bytes, mut width) = (Vec::new(), 0.0);
        for character in text.nfc() {
            let glyph = self.glyph(character).unwrap_or_default();
            let number = self.numbers.remap(glyph.0);
            let advance = self.measure(self.face.glyph_hor_advance(glyph).unwrap_or(0));
            self.used.insert(number, (character, advance));
            bytes.extend(number.to_be_bytes());
            width += f64::from(advance / EM);
        }
        (bytes, width)
    }

    pub fn embed(&self, pdf: &mut Pdf, id: Ref, next: &mut Ref) -> Result<(), RenderError> {
        let [glyphs, descriptor, file, characters] = [(); 4].map(|()| next.bump());
        // A subset's name starts with six capitals of its own.
        let names = self
            .face
            .names()
            .into_iter()
            .filter(|name| name.name_id == name_id::POST_SCRIPT_NAME);
        let name = names
            .filter_map(|name| name.to_string())
            .next()
            .unwrap_or_default();
        let name = format!("FLOWS{}+{name}", char::from(b'A' + (id.get() % 26) as u8));
        let (name, is_truetype) = (Name(name.as_bytes()), self.face.tables().glyf.is_some());
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(characters);
        let mut font = pdf.cid_font(glyphs);
        font.subtype(if is_truetype {
            CidFontType::Type2
        } else {
            CidFontType::Type0
        })
        .base_font(name)
        .system_info(IDENTITY)
        .font_descriptor(descriptor);
        if is_truetype {
            font.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        let mut widths = font.widths();
        let mut map = UnicodeCmap::new(Name(b"Characters"), IDENTITY);
        for (&number, &(character, width)) in &self.used {
            widths.consecutive(number, [width]);
            map.pair(number, character);
        }
        drop(widths);
        drop(font);
        pdf.cmap(characters, &map.finish());
        let (face, bounds) = (&self.face, self.face.global_bounding_box());
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(
                self.measure(bounds.x_min),
                self.measure(bounds.y_min),
                self.measure(bounds.x_max),
                self.measure(bounds.y_max),
            ))
            .italic_angle(0.0)
            .ascent(self.measure(face.ascender()))
            .descent(self.measure(face.descender()))
            .cap_height(self.measure(face.capital_height().unwrap_or(face.ascender())))
            .stem_v(160.0)
            .pair(
                Name(if is_truetype {
                    b"FontFile2"
                } else {
                    b"FontFile3"
                }),
                file,
            );
        let subset =
            subsetter::subset(self.file, 0, &self.numbers).map_err(RenderError::picture)?;
        let packed = compressed(&subset);
        let mut stream = pdf.stream(file, &packed);
        stream.filter(Filter::FlateDecode);
        if is_truetype {
            stream.pair(Name(b"Length1"), subset.len() as i32);
        } else {
            stream.pair(Name(b"Subtype"), Name(b"OpenType"));
        }
        Ok(())
    }
}
