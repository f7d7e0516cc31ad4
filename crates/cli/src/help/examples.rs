//! The examples in the help and the manual pages.

/// Each has a verb, a purpose and a command.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("", "Check that the tools which everypath needs are there", "everypath doctor"),
    ("", "Look for bugs in a program", "everypath run program.c"),
    ("", "Turn the last run into a page", "everypath report everypath-last"),
    ("run", "Explore a program whose inputs are marked with klee_make_symbolic", "everypath run harness.c parser.c"),
    ("run", "Try each function of a file, with no harness", "everypath run parser.c --function all"),
    ("run", "Try any two arguments of up to 4 bytes, for a minute", "everypath run tool.c --sym-args 0 2 4 --max-time 1min"),
    ("run", "Try a method of Java on every short input", "everypath run codec.jar --function org.x.Hex.decode"),
    ("run", "Run three nodes that may lose one packet", "everypath run node.c --nodes 3 --drop 1"),
    ("run", "Run firmware that may lose its power once", "everypath run main.c --target thumbv7m-none-eabi --power-loss 1"),
    ("resume", "Go on with the last run until it is done", "everypath resume"),
    ("resume", "Give a run another hour", "everypath resume out --max-time 1h"),
    ("resume", "Go on with it on a Dask cluster", "everypath resume out --cluster tcp://scheduler:8786"),
    ("split", "Divide a stopped run into out-part-1 to out-part-8", "everypath split out 8"),
    ("merge", "Join the parts of a run", "everypath merge out-part-* --out merged"),
    ("check", "Run every target of everypath.toml", "everypath check"),
    ("check", "Run one of them", "everypath check parser"),
    ("cargo", "Run every harness of the package here", "cargo everypath"),
    ("cargo", "Prove those whose names contain `parse`", "cargo everypath --prove parse"),
    ("cargo", "Run them without Cargo's help", "everypath cargo"),
    ("harness", "Write a harness for a function, to edit and keep", "everypath harness parser.c --function parse"),
    ("harness", "Make the hard-coded data of a program symbolic", "everypath harness sort.c"),
    ("verify", "Prove main and each NAME_spec of a file", "everypath verify max.c"),
    ("verify", "Prove one spec", "everypath verify max.c --entry max_spec"),
    ("equiv", "Compare two functions", "everypath equiv old.c:checksum new.c:checksum"),
    ("equiv", "Compare two programs on any 4 bytes of input", "everypath equiv old.c new.c --sym-stdin 4"),
    ("extract", "Print a function for an SMT solver", "everypath extract crc.c --function crc8 --format smt2"),
    ("grammar", "Get past a parser that reads standard input", "everypath grammar parser.c"),
    ("grammar", "Write inputs from the grammar that it learned", "everypath grammar everypath-last/grammar.json --generate 100"),
    ("deepest", "Find the three most constrained paths", "everypath deepest sort.c --top 3"),
    ("show", "List the paths of the last run", "everypath show"),
    ("show", "Print one test", "everypath show everypath-last/test000001.ktest"),
    ("report", "Write everypath-last/report.html", "everypath report everypath-last"),
    ("report", "Give the bugs to a code scanner", "everypath report everypath-last --format sarif > bugs.sarif"),
    ("replay", "Run every test of the last run natively", "everypath replay"),
    ("replay", "Confirm a bug with the sanitizers", "everypath replay --sanitize everypath-last/test000001.ktest"),
    ("export", "Write the last run's tests to everypath-tests", "everypath export"),
    ("export", "Keep the fewest tests with the same coverage", "everypath export everypath-last --minimize"),
    ("study", "Begin a study of the programs in a folder", "everypath study collect programs"),
    ("study", "End it with the table of results", "everypath study score"),
    ("study collect", "Run the programs in a folder, and store their paths", "everypath study collect programs"),
    ("study dataset", "Split the collected programs for training and testing", "everypath study dataset"),
    ("study dataset", "Add views of the code to each prompt", "everypath study dataset --context ast,cfg,dfg"),
    ("study train", "Fine-tune a small model", "everypath study train --model HuggingFaceTB/SmolLM2-135M-Instruct"),
    ("study predict", "Ask the fine-tuned model", "everypath study predict"),
    ("study predict", "Ask a server", "everypath study predict --endpoint http://localhost:8000/v1 --model my-model"),
    ("study score", "Score the predictions of a study in another folder", "everypath study score --study my-study"),
    ("cc", "Compile one file", "everypath cc -c parser.c"),
    ("cc", "Build a whole project, whose products `everypath run` then takes", "make CC=everypath-cc"),
    ("cc", "List the flags, which are clang's", "everypath-cc --help"),
    ("klee", "Run a command that was written for KLEE", "everypath klee --posix-runtime tool.bc --sym-arg 3"),
    ("doctor", "Check an installation", "everypath doctor"),
    ("sdk", "Write the files", "everypath sdk sdk"),
    ("sdk", "Build a harness with them", "cc -I sdk/include harness.c sdk/replay.c -o harness"),
    ("sdk", "Run it on a test", "KTEST_FILE=everypath-last/test000001.ktest ./harness"),
    ("completions", "For bash", "everypath completions bash > ~/.local/share/bash-completion/completions/everypath"),
    ("completions", "For fish", "everypath completions fish > ~/.config/fish/completions/everypath.fish"),
    ("man", "Install the pages for yourself", "everypath man ~/.local/share/man/man1"),
];

pub struct Example {
    pub purpose: &'static str,
    pub command: &'static str,
}

pub fn of(verb: &str) -> impl Iterator<Item = Example> {
    let own = EXAMPLES.iter().filter(move |example| example.0 == verb);
    own.map(|&(_, purpose, command)| Example { purpose, command })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::help;

    #[test]
    fn the_short_and_long_help_of_every_verb_show_it_in_use() {
        for (verb, _) in help::verbs(&help::for_reference()) {
            for flag in ["-h", "--help"] {
                let words = ["everypath"].into_iter().chain(verb.split_whitespace()).chain([flag]);
                let text = help::command().try_get_matches_from(words).unwrap_err().to_string();
                let (_, examples) = text.split_once("Examples:").unwrap();
                assert!(examples.contains(&format!("\n  everypath {verb}")), "`{verb}` has no example");
            }
        }
    }

    #[test]
    fn every_example_belongs_to_a_verb_and_parses() {
        let reference = help::for_reference();
        let verbs = help::verbs(&reference);
        for (verb, _, command) in EXAMPLES {
            assert!(verbs.iter().any(|(known, _)| known == verb), "there is no verb `{verb}`");
            // These two parse their own flags, and tests/cli/help.sh runs their examples.
            if command.starts_with("everypath ") && !["cc", "klee"].contains(verb) {
                let words = command.split(' ').take_while(|&word| word != ">");
                if let Err(error) = help::command().try_get_matches_from(words) {
                    panic!("`{command}` does not parse: {error}");
                }
            }
        }
    }
}
