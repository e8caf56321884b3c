//! Moduli under which a count stays in one word at the cost of a shift and an add.

use num_bigint::BigUint;

/// A folded count has about this many bits, so that 31 of them add up within a word. A word is reached by fewer.
const BITS: u32 = 59;

/// 2^64, or 2^59 less a little.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    kept: u64,
    /// What each 2^59 is worth.
    carry: u32,
}

impl Modulus {
    /// Coprime ones, whose product has more than `bits` bits.
    pub fn enough_for(bits: usize) -> Vec<Self> {
        let wrapping = Self {
            kept: u64::MAX,
            carry: 0,
        };
        let (mut moduli, mut product) = (vec![wrapping], wrapping.value());
        for carry in 1.. {
            let candidate = Self {
                kept: (1 << BITS) - 1,
                carry,
            };
            if product.bits() > bits as u64 + 1 {
                break;
            } else if product.modinv(&candidate.value()).is_some() {
                moduli.push(candidate);
                product *= candidate.value();
            }
        }
        moduli
    }

    pub fn value(self) -> BigUint {
        BigUint::from(self.kept) + 1u8 - self.carry
    }

    /// A small number with the same residue, though not always the least.
    #[inline(always)]
    pub fn fold(self, sum: u64) -> u64 {
        (sum & self.kept) + (sum >> BITS) * u64::from(self.carry)
    }
}
