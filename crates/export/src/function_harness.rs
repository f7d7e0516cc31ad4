//! The generated harness of a function, made fit to keep beside its tests.

/// `name` is its path in the build command. `include` gives a new line for one that includes the file at an absolute path.
pub fn function_harness(
    text: &str,
    name: &str,
    checks_result: bool,
    include: impl Fn(&str) -> Option<String>,
) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let included = line.strip_prefix("#include \"").and_then(|rest| rest.strip_suffix('"'));
        match line.trim_start() {
            // Coverage tools would count the harness's last line as one of the function's.
            code if code.starts_with("#line ") => {}
            code if code.contains("diagnostic ignored \"-Weverything\"") => {
                // Unlike that pragma, the mark of a system header means the same to gcc.
                lines.push(format!("# {} {} 3", lines.len() + 2, crate::c_literals::string(name.as_bytes())));
            }
            code if checks_result && code.starts_with("__auto_type everypath_result = ") => {
                let indent = &line[..line.len() - code.len()];
                lines.push(line.into());
                lines.push(format!("{indent}void everypath_returned(const void *, everypath_size);"));
                lines.push(format!(
                    "{indent}everypath_returned((const void *)&everypath_result, sizeof everypath_result);"
                ));
            }
            _ => lines.push(included.and_then(&include).unwrap_or_else(|| line.into())),
        }
    }
    lines.join("\n") + "\n"
}
