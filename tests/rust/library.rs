//! The standard library on symbolic data. Each harness prints what it computes, and a replay compares that.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, LazyLock, Mutex, RwLock};

use everypath_sdk::{Arbitrary, any, any_string, any_vec, any_where, harness};

#[harness]
fn vectors() {
    let mut numbers: Vec<i32> = any_vec(3);
    let length = numbers.len();
    numbers.sort();
    numbers.dedup();
    numbers.retain(|number| number % 2 == 0);
    numbers.insert(0, i32::MIN);
    assert!(numbers.is_sorted() && numbers.len() <= length + 1);
    println!("{} of {length}", numbers.len());
}

#[harness]
fn strings() {
    let text = any_string(2);
    let reversed: String = text.chars().rev().collect();
    assert_eq!(reversed.len(), text.len());
    let joined = text.to_ascii_uppercase() + "=" + reversed.trim_start_matches('x');
    println!("{} {:?}", joined.split('=').count(), text.parse::<u8>().is_ok());
}

#[harness]
fn hash_maps() {
    let keys: [u64; 3] = any();
    let mut counts = HashMap::new();
    for key in keys {
        *counts.entry(key).or_insert(0) += 1;
    }
    assert_eq!(counts.values().sum::<i32>(), 3);
    let names: HashSet<String> = ["ab".to_owned(), any_string(2)].into();
    println!("{} {} {}", counts.len(), counts[&keys[0]], names.len());
}

#[harness]
fn ordered_collections() {
    let keys: [i16; 3] = any();
    let mut map: BTreeMap<i16, usize> = keys.into_iter().zip(0..).collect();
    let least = map.pop_first().unwrap();
    let mut heap = BinaryHeap::from(keys);
    let mut queue: VecDeque<_> = keys.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
    assert_eq!(heap.pop(), queue.pop_back());
    println!("{} {:?}", least.1, map.values().collect::<Vec<_>>());
}

#[harness]
fn shared_ownership() {
    static SHARED: LazyLock<Mutex<Vec<u8>>> = LazyLock::new(Mutex::default);
    thread_local!(static OWN: RefCell<String> = RefCell::new("own".into()));
    let first = Rc::new(RefCell::new(any::<u8>()));
    let (weak, second) = (Rc::downgrade(&first), any::<bool>().then(|| Rc::clone(&first)));
    *first.borrow_mut() /= 2;
    drop(first);
    assert_eq!(weak.upgrade().is_some(), second.is_some());
    SHARED.lock().unwrap().extend(second.map(|cell| *cell.borrow()));
    let guarded = Arc::new(RwLock::new(SHARED.lock().unwrap().iter().any(|&half| half > 100)));
    println!("{} {}", guarded.read().unwrap(), OWN.with_borrow(String::len));
}

trait Shape {
    fn area(&self) -> u32;
}

#[derive(Arbitrary)]
struct Square(u8);

#[derive(Arbitrary)]
enum Strip {
    Empty,
    Wide { width: u8, is_double: bool },
}

impl Shape for Square {
    fn area(&self) -> u32 {
        u32::from(self.0).pow(2)
    }
}

impl Shape for Strip {
    fn area(&self) -> u32 {
        match *self {
            Self::Empty => 0,
            Self::Wide { width, is_double } => u32::from(width) << u32::from(is_double),
        }
    }
}

#[harness]
fn trait_objects() {
    let shapes: Vec<Box<dyn Shape>> = vec![Box::new(any::<Square>()), Box::new(any::<Strip>())];
    let chosen = &shapes[any_where(|&index: &usize| index < 2)];
    let error: Box<dyn std::error::Error> = "x".parse::<i32>().unwrap_err().into();
    println!("{} {error}", chosen.area() == 144);
}

#[harness]
fn closures_and_iterators() {
    let (values, limit): ([u8; 3], u8) = any();
    let mut calls = 0;
    let mut is_small = |value: &u8| {
        calls += 1;
        *value < limit
    };
    let sum: u32 = values.into_iter().filter(&mut is_small).map(u32::from).sum();
    let steps: Vec<Box<dyn Fn(u32) -> u32>> = vec![Box::new(move |x| x + sum), Box::new(|x| x * 2)];
    let rises = values.windows(2).take_while(|pair| pair[0] < pair[1]).count();
    println!("{calls} {rises} {}", steps.iter().rev().fold(1, |x, step| step(x)) > 300);
}

#[harness]
fn formatting() {
    let (number, flag): (i16, bool) = any();
    let text = format!("{number:+}");
    assert_eq!(text.parse(), Ok(number));
    println!("{text:>7}|{flag}|{:#06x}|{:?}|{:.2}", number as u8 & 0x0f | 0x10, Some(flag), 1.5f64 / 7.0);
}

#[harness]
fn wrapping_and_forgetting_are_no_bugs() {
    let (first, second): (i32, u128) = any();
    std::mem::forget(vec![first]);
    let wrapped = first.wrapping_mul(77).wrapping_shl(second as u32);
    println!("{:?} {}", first.checked_add(5).is_some(), second.saturating_add(wrapped as u128) == u128::MAX);
}
