//! A test as one line for a shell.

use everypath_outcome::Setup;

use crate::Invocation;

const USUAL_PERMISSIONS: u32 = 0o644;
const LONGEST_GIVEN_STDIN: usize = 4096;

/// Makes the test's files in the current folder, and runs the program from there. It is all printable ASCII.
pub fn shell_command(invocation: &Invocation, setup: &Setup) -> String {
    let (mut steps, mut remarks) = (Vec::new(), Vec::new());
    for file in &invocation.files {
        steps.push(format!("printf {} >{}", printf_format(&file.data), file.name));
        if file.permissions != USUAL_PERMISSIONS {
            steps.push(format!("chmod {:03o} {}", file.permissions, file.name));
        }
    }
    let mut run = program_words(invocation, setup).join(" ");
    let given_stdin = setup.files.iter().find(|file| file.path.is_empty()).map(|file| &file.data);
    if let Some(data) = given_stdin.or(invocation.stdin.as_ref()) {
        if given_stdin.is_some() && data.len() > LONGEST_GIVEN_STDIN {
            remarks.push("stdin is the file of --stdin".into());
        } else {
            steps.push(format!("printf {} >stdin", printf_format(data)));
        }
        run += " <stdin";
    }
    steps.push(run);
    if setup.files.iter().any(|file| !file.path.is_empty()) {
        remarks.push("with the mounted files in place".into());
    }
    if !invocation.failing_calls.is_empty() {
        remarks.push(format!("{} must fail", invocation.failing_calls.join(" and ")));
    }
    let comment = if remarks.is_empty() { String::new() } else { format!("  # {}", remarks.join("; ")) };
    steps.join(" && ") + &comment
}

fn program_words(invocation: &Invocation, setup: &Setup) -> Vec<String> {
    let symbolic = invocation.variables.iter().map(|(name, value)| [name, &b"="[..], value].concat());
    let variables: Vec<_> = symbolic.chain(setup.environment.iter().cloned()).collect();
    // The reader's own variables, such as LANG, would change what the program does.
    let reads_as_flag = variables.first().is_some_and(|first| first.starts_with(b"-"));
    let mut words = vec![if reads_as_flag { "env -i --" } else { "env -i" }.to_owned()];
    words.extend(variables.iter().map(|variable| word(variable)));
    let mut arguments = invocation.arguments.iter();
    // With a path, the name can never be taken for a command of the system.
    let name = arguments.next().map_or(&b"program"[..], Vec::as_slice);
    words.push(word(
        &[if name.starts_with(b"/") || name.starts_with(b"./") { &b""[..] } else { b"./" }, name].concat(),
    ));
    words.extend(arguments.map(|argument| word(argument)));
    words
}

fn word(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-+=:,@".contains(byte);
    // zsh expands a word that begins with `=`.
    if bytes.first().is_some_and(|&first| first != b'=') && bytes.iter().all(is_plain) {
        String::from_utf8_lossy(bytes).into()
    } else if bytes.iter().all(|&byte| matches!(byte, b' '..=b'~') && byte != b'\'') {
        format!("'{}'", String::from_utf8_lossy(bytes))
    } else {
        format!("$'{}'", escaped(bytes, b"!"))
    }
}

fn printf_format(data: &[u8]) -> String {
    match escaped(data, b"%") {
        text if text.starts_with('-') => format!(r"'\055{}'", &text[1..]),
        text => format!("'{text}'"),
    }
}

/// With the escapes that `printf` and `$'…'` share.
fn escaped(bytes: &[u8], special: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'\n' => r"\n".into(),
        b'\t' => r"\t".into(),
        b'\\' => r"\\".into(),
        b' '..=b'~' if byte != b'\'' && !special.contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().map(escape).collect()
}
