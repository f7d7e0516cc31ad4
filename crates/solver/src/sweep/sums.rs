//! Proving two terms equal by taking their difference apart, from the top, until it cancels.
//!
//! The difference is a sum of multiples of terms and of products of bits. Order and grouping play no part in it,
//! nor does it matter whether bits were joined by `|` or by `+`.

use std::collections::BTreeMap;

use everypath_arith::{BinaryOp, mask};
use everypath_term::{Node, Term};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bits::Bits;
use super::polynomials::{Bit, Product};

const MOST_STEPS: usize = 1 << 14;
const MOST_PRODUCTS: usize = 1 << 15;
/// As a sum of integers, the exclusive-or of `n` bits has `2^n - 1` products.
const MOST_VARIABLES: usize = 4;

/// False means that it is not known.
pub(super) fn are_equal(bits: &mut Bits, a: &Term, b: &Term) -> bool {
    let (Some(of_a), Some(of_b)) = (bits.of(a), bits.of(b)) else { return false };
    // Where the upper bits are the same, the lower ones decide.
    let Some(top) = of_a.iter().zip(&*of_b).rposition(|(a, b)| a != b) else { return true };
    if agree_below(bits, a, b, top as u32 + 1) {
        return true;
    }
    // The upper part of a sum is no sum, but it follows from the whole.
    let mut agreed: Vec<([Term; 2], u32)> = Vec::new();
    of_a.iter().zip(&*of_b).rev().filter(|(a, b)| a != b).all(|(&a, &b)| {
        let Some((terms, position)) = bits.counterparts(a, b) else { return false };
        if agreed.iter().any(|(earlier, highest)| *earlier == terms && position <= *highest) {
            return true;
        }
        let agrees = agree_below(bits, &terms[0], &terms[1], position + 1);
        agreed.push((terms, position));
        agrees
    })
}

/// Whether the lowest `width` bits are the same. The terms may differ in width.
fn agree_below(bits: &mut Bits, a: &Term, b: &Term, width: u32) -> bool {
    if width > 64 {
        return false;
    }
    let mut difference = Difference { bits, width, terms: BTreeMap::new(), products: FxHashMap::default() };
    difference.add_term(a, 1);
    difference.add_term(b, u64::MAX);
    difference.cancels().is_some()
}

/// A number modulo `2^width`, in which terms are unsigned.
struct Difference<'a> {
    bits: &'a mut Bits,
    width: u32,
    /// By height and hash, so that a term is taken apart only when all its uses are known.
    terms: BTreeMap<(u32, u64), Vec<Multiple>>,
    /// No factor is zero.
    products: FxHashMap<Product, u64>,
}

struct Multiple {
    term: Term,
    factor: u64,
    /// Whether the term's bits may be among the products' variables.
    is_in_products: bool,
}

impl Difference<'_> {
    fn cancels(&mut self) -> Option<()> {
        for _ in 0..MOST_STEPS {
            let Some((_, multiples)) = self.terms.pop_last() else {
                return self.products.is_empty().then_some(());
            };
            for multiple in multiples {
                self.take_apart(multiple)?;
            }
            if self.products.len() > MOST_PRODUCTS {
                break;
            }
        }
        None
    }

    fn take_apart(&mut self, Multiple { term, mut factor, is_in_products }: Multiple) -> Option<()> {
        self.bits.polynomials.work += 40;
        if is_in_products {
            factor = factor.wrapping_add(self.gather(&term)?);
            // All that is left to take apart lies below the term, and cannot cancel its bits.
            self.bits.polynomials.work += self.products.len() as u64;
            if self.products.keys().flatten().any(|&variable| self.bits.owner(variable) == Some(&term)) {
                return None;
            }
        }
        if factor & mask(self.width) == 0 {
            return Some(());
        }
        let wrap_vanishes = factor.trailing_zeros() + term.width() >= self.width;
        match summands(&term).filter(|summands| wrap_vanishes || never_wraps(&term, summands)) {
            Some(summands) => {
                for (summand, times) in summands {
                    self.add_term(summand, factor.wrapping_mul(times as u64));
                }
                Some(())
            }
            // The term's own bits would bring it back here.
            None if self.is_opaque(&term)? => None,
            None => self.add_bits(&term, factor),
        }
    }

    fn is_opaque(&mut self, term: &Term) -> Option<bool> {
        let word = self.bits.of(term)?;
        let mut variables =
            word.iter().flat_map(|&bit| self.bits.polynomials.products(bit).take(1)).flatten();
        Some(variables.any(|&variable| self.bits.owner(variable) == Some(term)))
    }

    /// Takes as large a multiple of the term out of the products as its lowest open bit suggests.
    fn gather(&mut self, term: &Term) -> Option<u64> {
        let word = self.bits.of(term)?;
        let position = word.iter().position(|bit| !bit.is_constant())?;
        let lowest: Product = smallvec![self.bits.polynomials.name(word[position])];
        let factor = self.products.get(&lowest).map_or(0, |factor| factor.unbounded_shr(position as u32));
        self.add_bits(term, factor.wrapping_neg())?;
        // Adding the bits has listed the term again.
        let key = self.key(term);
        self.terms.entry(key).or_default().retain(|multiple| multiple.term != *term);
        Some(factor)
    }

    fn key(&mut self, term: &Term) -> (u32, u64) {
        (self.bits.height(term), term.structural_hash())
    }

    fn multiple(&mut self, term: &Term) -> &mut Multiple {
        let key = self.key(term);
        let multiples = self.terms.entry(key).or_default();
        let place = multiples.iter().position(|multiple| multiple.term == *term).unwrap_or_else(|| {
            multiples.push(Multiple { term: term.clone(), factor: 0, is_in_products: false });
            multiples.len() - 1
        });
        &mut multiples[place]
    }

    fn add_term(&mut self, term: &Term, factor: u64) {
        match term.as_u64() {
            Some(constant) => self.add_product(Product::new(), factor.wrapping_mul(constant)),
            None => {
                let multiple = self.multiple(term);
                multiple.factor = multiple.factor.wrapping_add(factor);
            }
        }
    }

    fn add_bits(&mut self, term: &Term, factor: u64) -> Option<()> {
        for (position, &bit) in self.bits.of(term)?.iter().enumerate().take(self.width as usize) {
            if factor << position & mask(self.width) != 0 {
                self.add_bit(bit, factor << position);
            }
        }
        Some(())
    }

    fn add_bit(&mut self, bit: Bit, factor: u64) {
        let polynomials = &mut self.bits.polynomials;
        let mut variables: Product =
            polynomials.products(bit).take(1 << MOST_VARIABLES).flatten().copied().collect();
        variables.sort_unstable();
        variables.dedup();
        let subsets: SmallVec<[usize; 16]> = if variables.len() > MOST_VARIABLES {
            variables = smallvec![polynomials.name(bit)];
            smallvec![1]
        } else {
            let subset_of = |product: &Product| {
                (0..variables.len())
                    .filter(|&place| product.contains(&variables[place]))
                    .map(|place| 1 << place)
                    .sum()
            };
            polynomials.products(bit).map(subset_of).collect()
        };
        // The bit's value when just the variables of a subset are set, and from those the factor of each product.
        let count = 1 << variables.len();
        polynomials.work += 10 * count as u64;
        let value = |set: usize| subsets.iter().filter(|&&subset| subset & !set == 0).count() as u64 & 1;
        let mut factors: SmallVec<[u64; 16]> =
            (0..count).map(|set| value(set) ^ u64::from(bit.constant())).collect();
        for place in 0..variables.len() {
            for set in (0..count).filter(|set| set >> place & 1 != 0) {
                factors[set] = factors[set].wrapping_sub(factors[set ^ 1 << place]);
            }
        }
        for (set, own) in factors.into_iter().enumerate().filter(|&(_, own)| own != 0) {
            let product =
                (0..variables.len()).filter(|place| set >> place & 1 != 0).map(|place| variables[place]);
            self.add_product(product.collect(), factor.wrapping_mul(own));
        }
        for variable in variables {
            if let Some(owner) = self.bits.owner(variable).cloned() {
                self.multiple(&owner).is_in_products = true;
            }
        }
    }

    fn add_product(&mut self, product: Product, factor: u64) {
        let sum = self.products.remove(&product).unwrap_or(0).wrapping_add(factor) & mask(self.width);
        if sum != 0 {
            self.products.insert(product, sum);
        }
    }
}

type Summands<'a> = SmallVec<[(&'a Term, i128); 2]>;

/// Multiples of terms that add up to this one, but for wrapping.
fn summands(term: &Term) -> Option<Summands<'_>> {
    match term.node() {
        Node::Binary(BinaryOp::Add, a, b) => Some(smallvec![(a, 1), (b, 1)]),
        Node::Binary(BinaryOp::Subtract, a, b) => Some(smallvec![(a, 1), (b, -1)]),
        Node::Binary(BinaryOp::Multiply, a, b) => Some(smallvec![(a, b.as_u64()?.into())]),
        _ => None,
    }
}

/// The term must have at most 64 bits.
fn never_wraps(term: &Term, summands: &Summands<'_>) -> bool {
    let (mut least, mut most) = (0i128, 0i128);
    for &(summand, times) in summands {
        let ends = [summand.range().0, summand.range().1].map(|end| i128::from(end).saturating_mul(times));
        (least, most) = (least + ends[0].min(ends[1]), most + ends[0].max(ends[1]));
    }
    least >= 0 && most <= mask(term.width()).into()
}
