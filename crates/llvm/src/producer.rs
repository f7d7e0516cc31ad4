//! Reads which LLVM wrote some bitcode. This is needed before any libLLVM is loaded.

const MAGIC: u32 = 0xdec0_4342;
const IDENTIFICATION_BLOCK: u32 = 13;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const PLAIN_RECORD: u32 = 3;
const SIX_BIT_CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// `None` when the bytes do not open as LLVM's own writer opens them.
pub fn major_version(bitcode: &[u8]) -> Option<u32> {
    let mut bits = Bits { bytes: bitcode, position: 0 };
    if bits.fixed(32)? != MAGIC || bits.fixed(2)? != ENTER_BLOCK || bits.variable(8)? != IDENTIFICATION_BLOCK
    {
        return None;
    }
    let id_width = bits.variable(4)?.min(32);
    // The block's length fills the next whole word.
    bits.position = bits.position.next_multiple_of(32) + 32;

    let mut id = bits.fixed(id_width)?;
    if id == DEFINE_ABBREVIATION {
        for _ in 0..bits.variable(5)? {
            let is_literal = bits.fixed(1)? == 1;
            if is_literal {
                bits.variable(8)?
            } else {
                bits.fixed(3)?
            };
        }
        id = bits.fixed(id_width)?;
    }
    if id == PLAIN_RECORD {
        bits.variable(6)?;
    }
    let length = bits.variable(6)?;
    let mut character = || match id {
        PLAIN_RECORD => char::from_u32(bits.variable(6)?),
        _ => Some(SIX_BIT_CHARACTERS[bits.fixed(6)? as usize].into()),
    };
    let name: String = (0..length).map(|_| character()).collect::<Option<_>>()?;
    name.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
}

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    fn fixed(&mut self, width: u32) -> Option<u32> {
        (0..width).try_fold(0, |value, index| {
            let bit = self.bytes.get(self.position / 8)? >> (self.position % 8) & 1;
            self.position += 1;
            Some(value | u32::from(bit) << index)
        })
    }

    /// A number in chunks of `width` bits, whose top bits say whether another follows.
    fn variable(&mut self, width: u32) -> Option<u32> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..32).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Some(value);
            }
        }
        None
    }
}
