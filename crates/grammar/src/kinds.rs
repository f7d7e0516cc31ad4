//! Kinds of token, and sets of them.

use std::ops::{BitAnd, BitOr, Sub};

/// An index into the vocabulary. Without a lexer it is the byte itself.
pub type Kind = u8;

/// The end of the text.
pub const END: Kind = 0;

#[derive(Clone, Copy, Debug, Default)]
pub enum Alphabet {
    #[default]
    Bytes,
    /// A general name or number has a lower kind than the marks, and those than the words that the lexer knows.
    Tokens,
}

impl Alphabet {
    /// The kind that stands for a set.
    pub fn typical(self, kinds: Kinds) -> Kind {
        match self {
            Self::Bytes => kinds.typical(),
            Self::Tokens => kinds.iter().next().unwrap_or(END),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kinds([u64; 4]);

impl Kinds {
    pub fn only(kind: Kind) -> Self {
        [kind].into_iter().collect()
    }

    pub fn contains(&self, kind: Kind) -> bool {
        self.0[usize::from(kind / 64)] >> (kind % 64) & 1 == 1
    }

    pub fn includes(&self, other: Self) -> bool {
        (other - *self).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Kind> + use<> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| (64 * index as u32 + rest.trailing_zeros()) as Kind)
        })
    }

    /// The byte that stands for a set of them. It is one that people can read.
    pub fn typical(&self) -> Kind {
        let readable = [b'a', b'1', b' '].into_iter().find(|&kind| self.contains(kind));
        readable
            .or_else(|| self.iter().find(u8::is_ascii_graphic))
            .or_else(|| self.iter().next())
            .unwrap_or(END)
    }

    pub fn any(&self, random: &mut fastrand::Rng) -> Kind {
        self.iter().nth(random.usize(..self.len().max(1))).unwrap_or(END)
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        let mut words = [0; 4];
        kinds.into_iter().for_each(|kind| words[usize::from(kind / 64)] |= 1 << (kind % 64));
        Self(words)
    }
}

impl BitAnd for Kinds {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl BitOr for Kinds {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl Sub for Kinds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}
