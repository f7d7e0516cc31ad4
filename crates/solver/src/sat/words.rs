//! Circuits for operations on whole values. A word lists its bits from the lowest.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};
use rustsat::types::Lit;

use super::gates::{FALSE, Gates, TRUE, constant};
use crate::GaveUp;

type Word = Vec<Lit>;

impl Gates {
    pub fn binary(&mut self, op: BinaryOp, a: &[Lit], b: &[Lit]) -> Result<Word, GaveUp> {
        let mut bitwise =
            |gate: fn(&mut Self, Lit, Lit) -> Lit| a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect();
        Ok(match op {
            BinaryOp::And => bitwise(Self::and),
            BinaryOp::Or => bitwise(Self::or),
            BinaryOp::Xor => bitwise(Self::xor),
            BinaryOp::Add => self.add(a, b, FALSE),
            BinaryOp::Subtract => self.add(a, &inverted(b), TRUE),
            BinaryOp::Multiply => self.multiply(a, b)?,
            BinaryOp::UnsignedDivide => self.divide(a, b)?.0,
            BinaryOp::UnsignedRemainder => self.divide(a, b)?.1,
            BinaryOp::SignedDivide | BinaryOp::SignedRemainder => {
                let magnitudes = (self.magnitude(a), self.magnitude(b));
                let (quotient, remainder) = self.divide(&magnitudes.0, &magnitudes.1)?;
                let signs_differ = self.xor(sign(a), sign(b));
                match op {
                    BinaryOp::SignedDivide => self.negated_if(signs_differ, &quotient),
                    _ => self.negated_if(sign(a), &remainder),
                }
            }
            BinaryOp::ShiftLeft => reversed(&self.shift_right(&reversed(a), b, FALSE)?),
            BinaryOp::LogicalShiftRight => self.shift_right(a, b, FALSE)?,
            BinaryOp::ArithmeticShiftRight => self.shift_right(a, b, sign(a))?,
        })
    }

    pub fn compare(&mut self, op: CompareOp, a: &[Lit], b: &[Lit]) -> Lit {
        let biased = |word: &[Lit]| [&word[..word.len() - 1], &[!sign(word)]].concat();
        match op {
            CompareOp::Equal => self.equal(a, b),
            CompareOp::NotEqual => !self.equal(a, b),
            CompareOp::UnsignedLess => self.carry_out(&inverted(a), b, FALSE),
            CompareOp::UnsignedLessOrEqual => self.carry_out(&inverted(a), b, TRUE),
            CompareOp::SignedLess => self.carry_out(&inverted(&biased(a)), &biased(b), FALSE),
            CompareOp::SignedLessOrEqual => self.carry_out(&inverted(&biased(a)), &biased(b), TRUE),
        }
    }

    pub fn overflows(&mut self, op: OverflowOp, a: &[Lit], b: &[Lit]) -> Result<Lit, GaveUp> {
        let width = a.len();
        let is_signed =
            matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply);
        let exact_width = match op {
            OverflowOp::SignedMultiply => (signed_length(a) + signed_length(b)).max(width),
            OverflowOp::UnsignedMultiply => 2 * width,
            _ => width + 1,
        };
        let widen = |word: &[Lit]| extended(word, exact_width, if is_signed { sign(word) } else { FALSE });
        let exact = self.binary(op.operation(), &widen(a), &widen(b))?;
        Ok(!self.equal(&exact, &widen(&exact[..width])))
    }

    pub fn unary(&mut self, op: UnaryOp, word: &[Lit]) -> Result<Word, GaveUp> {
        let ones = match op {
            UnaryOp::ReverseBits => return Ok(reversed(word)),
            UnaryOp::SwapBytes => return Ok(word.rchunks(8).flatten().copied().collect()),
            UnaryOp::CountOnes => word.to_vec(),
            UnaryOp::TrailingZeros => self.zero_prefixes(word),
            UnaryOp::LeadingZeros => self.zero_prefixes(&reversed(word)),
        };
        Ok(extended(&self.count_ones(&ones)?, word.len(), FALSE))
    }

    pub fn select(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Word {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.mux(condition, then, otherwise)).collect()
    }

    /// Splits the entries on the index's highest bit. An index past the end gives the last entry.
    pub fn lookup(&mut self, entries: &[u64], width: usize, index: &[Lit]) -> Result<Word, GaveUp> {
        self.poll(width)?;
        let Some((&top, rest)) =
            index.split_last().filter(|_| entries.iter().any(|&entry| entry != entries[0]))
        else {
            return Ok((0..width).map(|position| constant(entries[0] >> position & 1 != 0)).collect());
        };
        let half = 1 << rest.len();
        let lower = self.lookup(&entries[..entries.len().min(half)], width, rest)?;
        let upper = self.lookup(&entries[(entries.len() - 1).min(half)..], width, rest)?;
        Ok(self.select(top, &upper, &lower))
    }

    fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(TRUE, |so_far, (&a, &b)| {
            let differs = self.xor(a, b);
            self.and(so_far, !differs)
        })
    }

    fn any(&mut self, bits: &[Lit]) -> Lit {
        bits.iter().fold(FALSE, |so_far, &bit| self.or(so_far, bit))
    }

    fn carry_out(&mut self, a: &[Lit], b: &[Lit], carry: Lit) -> Lit {
        a.iter().zip(b).fold(carry, |carry, (&a, &b)| self.majority(a, b, carry))
    }

    fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> Word {
        let mut sum = Word::with_capacity(a.len());
        for (&a_bit, &b_bit) in a.iter().zip(b) {
            let half = self.xor(a_bit, b_bit);
            sum.push(self.xor(half, carry));
            if sum.len() < a.len() {
                carry = self.majority(a_bit, b_bit, carry);
            }
        }
        sum
    }

    fn negated_if(&mut self, condition: Lit, word: &[Lit]) -> Word {
        let flipped: Word = word.iter().map(|&bit| self.xor(bit, condition)).collect();
        self.add(&flipped, &vec![FALSE; word.len()], condition)
    }

    fn magnitude(&mut self, word: &[Lit]) -> Word {
        extended(&self.negated_if(sign(word), &word[..signed_length(word)]), word.len(), FALSE)
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Result<Word, GaveUp> {
        // The product of two sign-extended values has no more bits than they have together.
        let width = a.len().min(signed_length(a) + signed_length(b));
        let rows = |word: &[Lit]| word[..signed_length(word)].iter().filter(|&&bit| bit != FALSE).count();
        let is_constant = |word: &[Lit]| word.iter().all(|bit| bit.var() == TRUE.var());
        let (value, factor) = if !is_constant(b) && rows(a) < rows(b) { (b, a) } else { (a, b) };
        let mut product = vec![FALSE; width];
        let mut accumulate = |gates: &mut Self, position: usize, selector: Lit, subtracts: bool| {
            let row = value[..width - position].iter().map(|&bit| gates.and(bit, selector));
            let row: Word = row.map(|bit| if subtracts { !bit } else { bit }).collect();
            let sum = gates.add(&product[position..], &row, constant(subtracts));
            product[position..].copy_from_slice(&sum);
            gates.poll(4 * width)
        };
        if is_constant(factor) {
            // A run of ones costs one subtraction and one addition.
            let mut carry = false;
            for position in 0..width {
                if (factor[position] == TRUE) != carry {
                    carry = factor.get(position + 1) == Some(&TRUE);
                    accumulate(self, position, TRUE, carry)?;
                }
            }
        } else {
            let length = signed_length(factor).min(width);
            for position in (0..length).filter(|&position| factor[position] != FALSE) {
                accumulate(self, position, factor[position], position + 1 == length)?;
            }
        }
        Ok(sign_extended(&product, a.len()))
    }

    /// The quotient and the remainder, by long division.
    fn divide(&mut self, dividend: &[Lit], divisor: &[Lit]) -> Result<(Word, Word), GaveUp> {
        let (width, length) = (dividend.len(), unsigned_length(divisor));
        if length > 0 && divisor[length - 1] == TRUE && unsigned_length(&divisor[..length - 1]) == 0 {
            let (remainder, quotient) = dividend.split_at(length - 1);
            return Ok((extended(quotient, width, FALSE), extended(remainder, width, FALSE)));
        }
        let by_zero = !self.any(divisor);
        let negated = inverted(&extended(divisor, length + 1, FALSE));
        let (mut quotient, mut remainder) = (vec![by_zero; width], vec![FALSE; length]);
        for position in (0..unsigned_length(dividend)).rev() {
            remainder.insert(0, dividend[position]);
            quotient[position] = self.carry_out(&remainder, &negated, TRUE);
            let reduced = self.add(&remainder[..length], &negated, TRUE);
            remainder = self.select(quotient[position], &reduced, &remainder);
            self.poll(5 * length + 1)?;
        }
        Ok((quotient, self.select(by_zero, dividend, &extended(&remainder, width, FALSE))))
    }

    fn shift_right(&mut self, word: &[Lit], distance: &[Lit], fill: Lit) -> Result<Word, GaveUp> {
        let (stages, excess) = distance.split_at(word.len().next_power_of_two().ilog2() as usize);
        let mut shifted = word.to_vec();
        for (stage, &selector) in stages.iter().enumerate() {
            shifted = self.select(selector, &extended(&shifted[1 << stage..], word.len(), fill), &shifted);
            self.poll(word.len())?;
        }
        let too_far = self.any(excess);
        Ok(self.select(too_far, &vec![fill; word.len()], &shifted))
    }

    /// For each position, whether the bits up to and including it are all zero.
    fn zero_prefixes(&mut self, word: &[Lit]) -> Word {
        let mut so_far = TRUE;
        let extend = |&bit: &Lit| {
            so_far = self.and(so_far, !bit);
            so_far
        };
        word.iter().map(extend).collect()
    }

    fn count_ones(&mut self, bits: &[Lit]) -> Result<Word, GaveUp> {
        if bits.len() == 1 {
            return Ok(bits.to_vec());
        }
        let (low, high) = bits.split_at(bits.len() / 2);
        let (low, high, width) =
            (self.count_ones(low)?, self.count_ones(high)?, bits.len().ilog2() as usize + 1);
        self.poll(3 * width)?;
        Ok(self.add(&extended(&low, width, FALSE), &extended(&high, width, FALSE), FALSE))
    }
}

fn sign(word: &[Lit]) -> Lit {
    word[word.len() - 1]
}

/// How many bits are left without the leading zeros.
fn unsigned_length(word: &[Lit]) -> usize {
    word.iter().rposition(|&bit| bit != FALSE).map_or(0, |position| position + 1)
}

/// How many bits are left without the repeats of the sign.
fn signed_length(word: &[Lit]) -> usize {
    word.iter().rposition(|&bit| bit != sign(word)).map_or(1, |position| position + 2)
}

fn reversed(word: &[Lit]) -> Word {
    word.iter().rev().copied().collect()
}

pub(super) fn inverted(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

/// Cuts or fills the word to the width.
pub(super) fn extended(word: &[Lit], width: usize, fill: Lit) -> Word {
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

pub(super) fn sign_extended(word: &[Lit], width: usize) -> Word {
    extended(word, width, sign(word))
}
