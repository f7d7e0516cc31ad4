//! Functions of bits as exclusive-ors of products, a form in which equal functions look the same.
//!
//! What grows too large is given a variable as its name. That can hide an equality, but never invents one.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

const LONGEST_SUM: usize = 600;
const MOST_PRODUCTS: usize = 36;
const HIGHEST_DEGREE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Variable(u32);

/// Ascending.
pub(super) type Product = SmallVec<[Variable; 4]>;

/// The number of a sum without a constant, twice, plus the constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bit(u32);

impl Bit {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn flipped_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    /// The value when all variables are zero.
    pub fn constant(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    fn sum(self) -> usize {
        self.0 as usize / 2
    }
}

pub(super) struct Polynomials {
    /// A variable has the number of the product that holds it alone.
    products: Vec<Product>,
    product_numbers: FxHashMap<Product, u32>,
    /// Ascending numbers of products.
    sums: Vec<Rc<[u32]>>,
    sum_numbers: FxHashMap<Rc<[u32]>, u32>,
    names: FxHashMap<usize, Variable>,
    /// About the number of words that are stored.
    pub size: usize,
    pub work: u64,
}

impl Polynomials {
    pub fn new() -> Self {
        let empty: Rc<[u32]> = Rc::new([]);
        Self {
            products: Vec::new(),
            product_numbers: FxHashMap::default(),
            sums: vec![empty.clone()],
            sum_numbers: FxHashMap::from_iter([(empty, 0)]),
            names: FxHashMap::default(),
            size: 0,
            work: 0,
        }
    }

    pub fn fresh(&mut self) -> Variable {
        let variable = Variable(self.products.len() as u32);
        self.products.push(smallvec![variable]);
        self.size += 6;
        variable
    }

    pub fn bit_of(&mut self, variable: Variable) -> Bit {
        self.intern(&[variable.0])
    }

    /// The products whose exclusive-or, with the constant, is the bit.
    pub fn products(&self, bit: Bit) -> impl ExactSizeIterator<Item = &Product> {
        self.sums[bit.sum()].iter().map(|&number| &self.products[number as usize])
    }

    /// A variable that equals the bit without its constant.
    pub fn name(&mut self, bit: Bit) -> Variable {
        if let [number] = *self.sums[bit.sum()]
            && let [variable] = *self.products[number as usize]
        {
            return variable;
        }
        if let Some(&name) = self.names.get(&bit.sum()) {
            return name;
        }
        let name = self.fresh();
        self.names.insert(bit.sum(), name);
        name
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        if a.is_constant() || b.is_constant() || a.sum() == b.sum() {
            return Bit(a.0 ^ b.0);
        }
        let numbers = [&*self.sums[a.sum()], &*self.sums[b.sum()]].concat();
        self.sum_of(numbers).flipped_if(a.constant() != b.constant())
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let [plain_a, plain_b] = [a, b].map(|bit| bit.flipped_if(bit.constant()));
        let mut result = self.multiply(plain_a, plain_b);
        for (is_present, summand) in [(b.constant(), plain_a), (a.constant(), plain_b)] {
            if is_present {
                result = self.xor(result, summand);
            }
        }
        result.flipped_if(a.constant() && b.constant())
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.and(a.flipped_if(true), b.flipped_if(true)).flipped_if(true)
    }

    /// Neither factor may have a constant.
    fn multiply(&mut self, a: Bit, b: Bit) -> Bit {
        if a == Bit::ZERO || b == Bit::ZERO {
            return Bit::ZERO;
        }
        if a == b {
            return a;
        }
        let degree = |bit| self.products(bit).map(Product::len).max().unwrap_or(0);
        let is_small = self.products(a).len() * self.products(b).len() <= MOST_PRODUCTS
            && degree(a) + degree(b) <= HIGHEST_DEGREE;
        let [left, right]: [Vec<Product>; 2] = [a, b].map(|bit| {
            if is_small { self.products(bit).cloned().collect() } else { vec![smallvec![self.name(bit)]] }
        });
        let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
        let numbers = pairs.map(|(left, right)| self.product_of(left, right)).collect();
        self.sum_of(numbers)
    }

    fn product_of(&mut self, left: &Product, right: &Product) -> u32 {
        let mut product: Product = left.iter().chain(right).copied().collect();
        product.sort_unstable();
        product.dedup();
        self.work += 10;
        if let [variable] = *product {
            return variable.0;
        }
        *self.product_numbers.entry(product).or_insert_with_key(|product| {
            self.size += 16;
            self.products.push(product.clone());
            self.products.len() as u32 - 1
        })
    }

    fn sum_of(&mut self, mut numbers: Vec<u32>) -> Bit {
        // The stable sort merges ascending runs in linear time.
        numbers.sort();
        let mut odd = Vec::with_capacity(numbers.len());
        for number in numbers {
            if odd.pop_if(|last| *last == number).is_none() {
                odd.push(number);
            }
        }
        let bit = self.intern(&odd);
        if odd.len() <= LONGEST_SUM {
            return bit;
        }
        let name = self.name(bit);
        self.bit_of(name)
    }

    fn intern(&mut self, numbers: &[u32]) -> Bit {
        self.work += 20 + numbers.len() as u64;
        if let Some(&number) = self.sum_numbers.get(numbers) {
            return Bit(2 * number);
        }
        let (sum, number) = (Rc::<[u32]>::from(numbers), self.sums.len() as u32);
        self.size += 16 + numbers.len();
        self.sums.push(sum.clone());
        self.sum_numbers.insert(sum, number);
        Bit(2 * number)
    }
}
