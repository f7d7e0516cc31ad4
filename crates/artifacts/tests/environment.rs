//! The stored copies of given files, and the quoting of commands.

use std::process::Command;

use everypath_artifacts::given_files::{self, GivenFilesError};
use everypath_artifacts::{Invocation, KTest, KTestObject, shell_command};
use everypath_outcome::{GivenFile, Setup};

const GIVEN_FILES: &[u8] = include_bytes!("format_1/given.files");

#[test]
fn given_files_open_and_reject_damage() {
    let file = |path: &str, mode, data: &str| GivenFile { path: path.into(), mode, data: data.into() };
    let files = [file("", 0o100644, "in"), file("data", 0o40755, ""), file("data/link", 0o120777, "..")];
    assert_eq!(given_files::parse(GIVEN_FILES).unwrap(), files);
    assert_eq!(given_files::to_bytes(&files), GIVEN_FILES);
    for length in 0..GIVEN_FILES.len() {
        assert_eq!(given_files::parse(&GIVEN_FILES[..length]), Err(GivenFilesError::Damaged));
    }
    assert_eq!(given_files::parse(b"everypath files\n\x02"), Err(GivenFilesError::UnknownVersion(2)));
}

#[test]
fn a_test_that_was_cut_during_start_up_has_zeros_for_the_rest() {
    let arguments = "p --sym-args 0 2 3 --sym-files 1 2".split(' ').map(Vec::from).collect();
    let objects = vec![KTestObject { name: "n_args".into(), bytes: vec![2, 0, 0, 0] }];
    let invocation = Invocation::of(&KTest { arguments, objects }).unwrap();
    assert_eq!(shell_command(&invocation, &Setup::default()), r"printf '\000\000' >A && env -i ./p '' ''");
}

#[test]
fn bash_reads_back_every_byte() {
    let mut words: Vec<Vec<u8>> = (1..=255).flat_map(|byte| [vec![byte], vec![byte, b'7', byte]]).collect();
    words.extend([Vec::new(), (1..=255).collect()]);
    let stdin: Vec<u8> = [b'-', b'%', b's'].into_iter().chain(0..=255).collect();
    let invocation = Invocation {
        arguments: [vec![b"/usr/bin/printf".into(), br"%s\0".into()], words.clone()].concat(),
        stdin: Some(stdin.clone()),
        ..Invocation::default()
    };
    let command = shell_command(&invocation, &Setup::default());
    assert!(command.bytes().all(|byte| matches!(byte, b' '..=b'~')));
    let output = Command::new("bwrap")
        .args(["--unshare-all", "--ro-bind", "/", "/", "--tmpfs", "/tmp", "--chdir", "/tmp", "bash", "-c"])
        .arg(command + " && cat stdin")
        .output()
        .expect("this test needs bubblewrap");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, [words.join(&0), vec![0], stdin].concat());
}
