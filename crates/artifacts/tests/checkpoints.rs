//! Checkpoints read back what was written and reject damage, and shares never claim a path that they lack.

#[expect(dead_code, reason = "only the generator is needed")]
#[path = "../../term/tests/support/mod.rs"]
mod support;

use everypath_arith::{FloatFormat, FloatOp, FloatRelation, Rounding};
use everypath_artifacts::bookmarks::{self, BookmarksError};
use everypath_artifacts::checkpoint::{Checkpoint, CheckpointError, Share};
use everypath_outcome::{Bookmark, WithinBlock};
use everypath_term::{Model, Term};
use fastrand::Rng;
use support::Generator;

const STORED: &[u8] = include_bytes!("format_1/stopped-part-1/checkpoint");
const VERSION_AT: usize = "everypath checkpoint\n".len();

fn random_bookmarks(seed: u64) -> Vec<Bookmark> {
    let mut terms = Generator {
        random: Rng::with_seed(seed),
        widths: &[1, 8, 16, 32, 64, 128],
        input_size: 32,
        observe: &mut |_, _| {},
        pool: Vec::new(),
    };
    let mut random = Rng::with_seed(!seed);
    let bookmark = |_| Bookmark {
        model: terms.model(),
        instructions: random.u64(..1 << 40),
        constraints: random.u32(..1 << 20),
        detours: (0..random.u8(..3)).map(|_| random.u32(..)).collect(),
        within: random.bool().then(|| {
            Box::new(WithinBlock {
                conditions: (0..random.u8(..3)).map(|_| terms.comparison(3)).collect(),
                question: random.bool().then(|| terms.comparison(4)),
                detours_made: random.u32(..),
                is_branch_counted: random.bool(),
                last_fault: random.bool().then(|| random.u64(..)),
            })
        }),
    };
    (0..seed % 9).map(bookmark).collect()
}

/// Terms are simplified anew when they are read, so they are compared by what they say of some inputs.
fn meaning(bookmarks: &[Bookmark], inputs: &[&Model]) -> Vec<String> {
    let truths = |term: &Term| inputs.iter().map(|input| input.holds(term)).collect::<Vec<_>>();
    let describe = |Bookmark { model, instructions, constraints, detours, within }: &Bookmark| {
        let within = within.as_deref().map(|within| {
            let conditions: Vec<_> = within.conditions.iter().map(truths).collect();
            let question = within.question.as_ref().map(truths);
            (conditions, question, within.detours_made, within.is_branch_counted, within.last_fault)
        });
        format!("{:?}", (model.bytes(), instructions, constraints, detours, within))
    };
    bookmarks.iter().map(describe).collect()
}

#[test]
fn waiting_paths_are_read_back() {
    for seed in 0..1000 {
        let written = random_bookmarks(seed);
        let read = bookmarks::decode(&bookmarks::encode(&written)).unwrap();
        let inputs: Vec<_> = written.iter().map(|bookmark| &bookmark.model).collect();
        assert_eq!(meaning(&read, &inputs), meaning(&written, &inputs), "seed {seed}");
    }
}

#[test]
fn conditions_on_floats_are_read_back() {
    let format = FloatFormat::Single;
    for operator in [
        FloatOp::Add,
        FloatOp::Subtract,
        FloatOp::Multiply,
        FloatOp::Divide,
        FloatOp::Remainder,
        FloatOp::MultiplyAdd,
        FloatOp::SquareRoot,
        FloatOp::Minimum,
        FloatOp::Maximum,
        FloatOp::RoundToIntegral(Rounding::NearestTiesAway),
        FloatOp::Compare(FloatRelation(5)),
        FloatOp::Convert(FloatFormat::Extended),
        FloatOp::ToSigned(16),
        FloatOp::ToUnsigned(128),
        FloatOp::FromSigned(64),
        FloatOp::FromUnsigned(8),
    ] {
        let operand = |place| Term::input(8 * place as u32, operator.operand_width(format) / 8);
        let operands: Vec<_> = (0..operator.arity()).map(operand).collect();
        let question = Term::float(operator, format, &operands).extract(0, 1);
        let within = WithinBlock { question: Some(question.clone()), ..WithinBlock::default() };
        let bytes = bookmarks::encode(&[Bookmark { within: Some(within.into()), ..Bookmark::default() }]);
        let read = bookmarks::decode(&bytes).unwrap().remove(0).within.unwrap().question.unwrap();
        assert!(read.id() == question.id(), "{operator:?}");
    }
}

#[test]
fn many_equal_long_inputs_are_read_back() {
    let written = vec![Bookmark { model: Model::from_bytes(vec![7; 20_000]), ..Bookmark::default() }; 600];
    let read = bookmarks::decode(&bookmarks::encode(&written)).unwrap();
    assert!(read.len() == 600 && read.iter().all(|bookmark| bookmark.model.bytes() == [7; 20_000]));
}

#[test]
fn damaged_waiting_paths_cause_no_panic() {
    let mut random = Rng::with_seed(1);
    for seed in 0..300 {
        let bytes = bookmarks::encode(&random_bookmarks(seed));
        let shortened = bookmarks::decode(&bytes[..random.usize(..bytes.len())]);
        assert_eq!(shortened.err(), Some(BookmarksError::Damaged));
        for _ in 0..20 {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] =
                if random.bool() { random.u8(..16) } else { random.u8(..) };
            bookmarks::decode(&damaged).ok();
        }
    }
}

#[test]
fn the_stored_checkpoint_is_read_and_written_again() {
    let stored = Checkpoint::parse(STORED).unwrap();
    assert_eq!(stored.state.share.as_ref().and_then(Share::name).as_deref(), Some("stopped-part-1"));
    assert!(!stored.state.findings.bugs.is_empty() && !stored.waiting.is_empty());
    let again = Checkpoint::parse(&stored.to_bytes()).unwrap();
    assert_eq!(format!("{again:?}"), format!("{stored:?}"));
}

#[test]
fn any_damage_to_a_checkpoint_is_noticed() {
    for place in 0..STORED.len() {
        let mut flipped = STORED.to_vec();
        flipped[place] ^= 1 << (place % 8);
        assert_eq!(Checkpoint::parse(&flipped).err(), Some(CheckpointError::Damaged));
        assert_eq!(Checkpoint::parse(&STORED[..place]).err(), Some(CheckpointError::Damaged));
    }
}

#[test]
fn a_newer_checkpoint_is_named() {
    let mut newer = STORED[..STORED.len() - 4].to_vec();
    newer[VERSION_AT] = 200;
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    assert_eq!(Checkpoint::parse(&newer).err(), Some(CheckpointError::UnknownVersion(200)));
}

/// Each folder of a random history of splits and merges also has its true paths, as the bits of a number.
#[test]
fn shares_claim_only_the_paths_that_they_hold() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let mut folders = vec![(Share::whole("origin".into()), u128::MAX)];
        for step in 0..12 {
            let [(one, own), (other, others)] = [(); 2].map(|()| random.choice(&folders).unwrap().clone());
            if random.bool() && !one.overlaps(&other) {
                folders.push((Share::join(&[&one, &other]).unwrap(), own | others));
                continue;
            }
            let parts = one.divide(&step.to_string(), "source", "folder", random.u32(1..4)).unwrap();
            let mut hands = vec![0; parts.len()];
            (0..128).for_each(|path| hands[random.usize(..parts.len())] |= own & 1 << path);
            let together = Share::join(&parts.iter().collect::<Vec<_>>()).unwrap();
            assert!(together.contains(&one) && together.is_whole() == one.is_whole(), "seed {seed}");
            folders.extend(parts.into_iter().zip(hands));
        }
        for (one, own) in &folders {
            assert!(!one.is_whole() || *own == u128::MAX, "seed {seed}");
            assert_eq!(one.missing().is_empty(), one.is_whole(), "seed {seed}");
            for (other, others) in &folders {
                assert!(one.overlaps(other) || own & others == 0, "seed {seed}");
                assert!(!one.contains(other) || others & !own == 0, "seed {seed}");
            }
        }
    }
}
