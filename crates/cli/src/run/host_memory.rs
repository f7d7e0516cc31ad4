//! How much memory this process could get.

use std::fs::read_to_string;
use std::path::Path;

/// The machine's memory, or the lowest limit of the control groups around this process.
pub fn available_bytes() -> Option<u64> {
    let machine = read_to_string("/proc/meminfo").ok().and_then(|text| {
        let total = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        Some(total.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    });
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    groups.lines().filter_map(group_limit).chain(machine).min()
}

fn group_limit(line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    let (root, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group| read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit).min()
}
