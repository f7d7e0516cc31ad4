//! Files of format 1 stay readable.

use std::path::Path;

use everypath_study::{Answer, Chat, Collection, Dataset, Folder, Prediction};

#[test]
fn stored_files_are_read_and_agree() {
    let file = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_1").join(name);
    let collection: Collection = Folder::read(&file("collection.json")).unwrap().unwrap();
    let dataset: Dataset = Folder::read(&file("dataset.json")).unwrap().unwrap();
    let prediction: Prediction = Folder::read(&file("prediction.json")).unwrap().unwrap();
    let lines = std::fs::read_to_string(file("test.jsonl")).unwrap();
    let [chat] = &Chat::parse_lines(lines.as_bytes()).unwrap()[..] else { panic!("one line was stored") };

    assert_eq!(chat.to_line(), lines);
    assert_eq!((&dataset.test[0], chat.question()), (&prediction.program, prediction.question));
    let program = collection.programs.iter().find(|program| program.id == prediction.program).unwrap();
    let truth = Answer::parse(chat.answer());
    assert_eq!(truth.files, Some(program.files));
    assert_eq!(truth.constraints, Some(program.most_constrained.constraints.into()));
}
