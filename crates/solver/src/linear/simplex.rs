//! Linear constraints over the integers: the simplex method with bounds, and branching on top of it.
//!
//! All arithmetic is exact. A number that grows too large ends the search without an answer.

use smallvec::SmallVec;

/// Inclusive ranges that do not overlap.
pub(super) type Ranges = SmallVec<[(i128, i128); 2]>;
type Terms = [(usize, i64)];

/// Branching may otherwise creep along an edge of a thin polytope for ever.
const DEEPEST_BRANCH: u32 = 160;

pub(super) enum Outcome {
    /// Holds a value for each variable.
    Feasible(Vec<i128>),
    Infeasible,
    Unknown,
}

#[derive(Default)]
pub(super) struct System {
    variables: Vec<Variable>,
    sums: Vec<Sum>,
    is_contradictory: bool,
}

#[derive(Clone)]
struct Variable {
    low: i128,
    high: i128,
    /// The value must be a multiple of this.
    step: i128,
    /// Within the bounds, unless the variable is basic.
    value: i128,
    /// Open intervals that the value must avoid.
    gaps: Ranges,
}

struct Sum {
    terms: SmallVec<[(usize, i64); 4]>,
    variable: Variable,
}

impl Variable {
    /// Tells whether any value may be left.
    fn confine(&mut self, ranges: &[(i128, i128)]) -> bool {
        let reachable =
            ranges.iter().filter(|&&(low, high)| low <= high && low <= self.high && self.low <= high);
        let mut ranges: Ranges = reachable.copied().collect();
        ranges.sort_unstable();
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return false };
        (self.low, self.high) = (self.low.max(first.0), self.high.min(last.1));
        self.value = self.value.clamp(self.low, self.high);
        self.gaps.extend(ranges.windows(2).map(|pair| (pair[0].1, pair[1].0)));
        true
    }
}

impl System {
    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub fn add_variable(&mut self, (low, high): (i128, i128), step: i128, start: i128) -> usize {
        self.is_contradictory |= low > high;
        let (high, gaps) = (high.max(low), Ranges::new());
        self.variables.push(Variable { low, high, step, value: start.clamp(low, high), gaps });
        self.variables.len() - 1
    }

    /// The least and the greatest value of a sum, unless they are too large to compute with.
    pub fn range(&self, terms: &Terms) -> Option<(i128, i128)> {
        let end = |upwards: bool| {
            let pick = |variable: &Variable, rises: bool| {
                if rises == upwards { variable.high } else { variable.low }
            };
            dot(terms.iter().map(|&(index, factor)| (factor, pick(&self.variables[index], factor > 0))))
        };
        end(false).zip(end(true)).filter(|&(low, high)| -(1 << 96) < low && high < 1 << 96)
    }

    pub fn value(&self, terms: &Terms) -> Option<i128> {
        dot(terms.iter().map(|&(index, factor)| (factor, self.variables[index].value)))
    }

    pub fn constrain(&mut self, terms: &Terms, ranges: Ranges) {
        let Some((low, high)) = self.range(terms) else { return };
        if ranges.iter().any(|range| range.0 <= low && high <= range.1) {
            return;
        }
        let mut terms = SmallVec::<[_; 4]>::from_slice(terms);
        terms.sort_unstable();
        let variable = match (&terms[..], self.sums.iter().position(|sum| sum.terms == terms)) {
            (&[(index, 1)], _) if self.variables[index].step == 1 => &mut self.variables[index],
            (_, Some(known)) => &mut self.sums[known].variable,
            _ => {
                let step = terms.iter().fold(0, |common, term| gcd(common, term.1)).max(1).into();
                self.sums.push(Sum {
                    terms,
                    variable: Variable { low, high, step, value: low, gaps: Ranges::new() },
                });
                let last = self.sums.len() - 1;
                &mut self.sums[last].variable
            }
        };
        self.is_contradictory |= !variable.confine(&ranges);
    }

    /// `effort` counts visits to coefficients.
    pub fn solve(&self, effort: usize) -> Outcome {
        if self.is_contradictory {
            return Outcome::Infeasible;
        }
        let columns = self.variables.len();
        let row = |(index, sum): (usize, &Sum)| {
            let mut coefficients = vec![0; columns];
            sum.terms.iter().for_each(|&(column, factor)| coefficients[column] = factor);
            Row { basic: columns + index, denominator: 1, coefficients, numerator: 0, is_stale: true }
        };
        let mut tableau = Tableau {
            variables: self
                .variables
                .iter()
                .chain(self.sums.iter().map(|sum| &sum.variable))
                .cloned()
                .collect(),
            rows: self.sums.iter().enumerate().map(row).collect(),
            columns: (0..columns).collect(),
            effort,
        };
        match tableau.search(0) {
            Some(true) => Outcome::Feasible(tableau.solution()),
            Some(false) => Outcome::Infeasible,
            None => Outcome::Unknown,
        }
    }
}

struct Tableau {
    variables: Vec<Variable>,
    rows: Vec<Row>,
    /// The variables that are not basic. Their values are integers.
    columns: Vec<usize>,
    effort: usize,
}

/// Says that `denominator * basic` is the sum of the columns times the coefficients.
struct Row {
    basic: usize,
    denominator: i64,
    coefficients: Vec<i64>,
    /// The value of that sum, unless it is stale.
    numerator: i128,
    is_stale: bool,
}

impl Tableau {
    /// Whether there is an integer solution within the bounds. If so, the values are left at one.
    fn search(&mut self, depth: u32) -> Option<bool> {
        if !self.satisfy_bounds()? {
            return Some(false);
        }
        let Some((index, below, above)) = self.forbidden_value() else { return Some(true) };
        let Variable { low, high, .. } = self.variables[index];
        let mut sides = [(low, below), (above, high)];
        // The side that is nearer to zero is the one without wrapping, and has the smaller values.
        if above <= 0 {
            sides.reverse();
        }
        for (low, high) in sides.into_iter().filter(|(low, high)| low <= high) {
            self.set_bounds(index, low, high);
            if (depth < DEEPEST_BRANCH).then(|| self.search(depth + 1))?? {
                return Some(true);
            }
        }
        self.set_bounds(index, low, high);
        Some(false)
    }

    fn set_bounds(&mut self, index: usize, low: i128, high: i128) {
        let variable = &mut self.variables[index];
        (variable.low, variable.high) = (low, high);
        if !(low..=high).contains(&variable.value) {
            variable.value = variable.value.clamp(low, high);
            if let Some(column) = self.columns.iter().position(|&other| other == index) {
                self.rows.iter_mut().for_each(|row| row.is_stale |= row.coefficients[column] != 0);
            }
        }
    }

    /// Each variable with its value, rounded down, and whether that was exact.
    fn values(&self) -> impl Iterator<Item = (usize, i128, bool)> {
        let basic = self.rows.iter().map(|row| match i128::from(row.denominator) {
            1 => (row.basic, row.numerator, true),
            denominator => {
                (row.basic, row.numerator.div_euclid(denominator), row.numerator % denominator == 0)
            }
        });
        self.columns.iter().map(|&index| (index, self.variables[index].value, true)).chain(basic)
    }

    fn solution(&self) -> Vec<i128> {
        let mut solution = vec![0; self.variables.len()];
        self.values().for_each(|(index, value, _)| solution[index] = value);
        solution
    }

    /// A variable whose value is not allowed, with the nearest allowed ones on both sides. Coarse variables
    /// come first, since fixing one says the most.
    fn forbidden_value(&self) -> Option<(usize, i128, i128)> {
        let forbidden = |(index, value, is_exact): (usize, i128, bool)| {
            let Variable { step, gaps, .. } = &self.variables[index];
            let gap = gaps.iter().find(|gap| (gap.0 < value || gap.0 == value && !is_exact) && value < gap.1);
            let is_power_of_two = step & (step - 1) == 0;
            let excess = if is_power_of_two { value & (step - 1) } else { value.rem_euclid(*step) };
            let between = (excess != 0 || !is_exact).then(|| (value - excess, value - excess + step));
            gap.copied().or(between).map(|(below, above)| (index, below, above))
        };
        self.values().filter_map(forbidden).min_by_key(|&(index, below, above)| (above - below == 1, index))
    }

    /// Whether there is a rational solution. Taking the lowest variable each time rules out cycles.
    fn satisfy_bounds(&mut self) -> Option<bool> {
        loop {
            self.effort = self.effort.checked_sub((1 + self.rows.len()) * (1 + self.columns.len()))?;
            let mut worst: Option<(usize, usize, bool)> = None;
            for (place, row) in self.rows.iter_mut().enumerate() {
                if std::mem::take(&mut row.is_stale) {
                    let terms =
                        row.coefficients.iter().zip(&self.columns).filter(|(factor, _)| **factor != 0);
                    row.numerator =
                        dot(terms.map(|(&factor, &index)| (factor, self.variables[index].value)))?;
                }
                let Variable { low, high, .. } = self.variables[row.basic];
                let must_rise = row.numerator < times(row.denominator, low)?;
                if (must_rise || row.numerator > times(row.denominator, high)?)
                    && worst.is_none_or(|it| row.basic < it.0)
                {
                    worst = Some((row.basic, place, must_rise));
                }
            }
            let Some((leaving, place, must_rise)) = worst else { return Some(true) };
            let can_help = |&column: &usize| {
                let (factor, variable) =
                    (self.rows[place].coefficients[column], &self.variables[self.columns[column]]);
                factor != 0
                    && variable.value != if (factor > 0) == must_rise { variable.high } else { variable.low }
            };
            let Some(column) =
                (0..self.columns.len()).filter(can_help).min_by_key(|&column| self.columns[column])
            else {
                return Some(false);
            };
            let variable = &mut self.variables[leaving];
            variable.value = if must_rise { variable.low } else { variable.high };
            self.pivot(place, column)?;
        }
    }

    /// Solves a row for the variable of a column, and puts that into the other rows.
    fn pivot(&mut self, place: usize, column: usize) -> Option<()> {
        let mut solved = self.rows.swap_remove(place);
        let factor = std::mem::replace(&mut solved.coefficients[column], -solved.denominator);
        for coefficient in &mut solved.coefficients {
            *coefficient = coefficient.checked_mul(-factor.signum())?;
        }
        (solved.denominator, solved.is_stale) = (factor.checked_abs()?, true);
        std::mem::swap(&mut solved.basic, &mut self.columns[column]);
        for row in self.rows.iter_mut().filter(|row| row.coefficients[column] != 0) {
            let factor = std::mem::take(&mut row.coefficients[column]);
            for (own, added) in row.coefficients.iter_mut().zip(&solved.coefficients) {
                *own = own.checked_mul(solved.denominator)?.checked_add(added.checked_mul(factor)?)?;
            }
            (row.denominator, row.is_stale) = (row.denominator.checked_mul(solved.denominator)?, true);
            let common = row.coefficients.iter().fold(row.denominator, |common, &other| gcd(common, other));
            if common > 1 {
                row.denominator /= common;
                row.coefficients.iter_mut().for_each(|coefficient| *coefficient /= common);
            }
        }
        self.rows.push(solved);
        Some(())
    }
}

#[inline]
fn times(factor: i64, value: i128) -> Option<i128> {
    match factor {
        1 => Some(value),
        _ => value.checked_mul(factor.into()),
    }
}

fn dot(mut terms: impl Iterator<Item = (i64, i128)>) -> Option<i128> {
    terms.try_fold(0i128, |sum, (factor, value)| sum.checked_add(times(factor, value)?))
}

#[inline]
fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a as i64
}
