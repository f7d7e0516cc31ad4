//! Which nodes reach each other.

use anyhow::{Result, anyhow, bail};
use everypath_artifacts::wording::printable;

use super::Layout;

/// A row for each node, or `None` if all reach all. Links go both ways, and each node reaches itself.
pub fn links(text: &str, nodes: usize, layout: &Layout) -> Result<Option<Vec<bool>>> {
    let pairs: Vec<_> = match text.trim() {
        "full" => return Ok(None),
        "line" => (1..nodes).map(|node| (node - 1, node)).collect(),
        "ring" => (0..nodes).map(|node| (node, (node + 1) % nodes)).collect(),
        "star" => (1..nodes).map(|node| (0, node)).collect(),
        list => list.split(',').map(|link| ends(link, nodes, layout)).collect::<Result<_>>()?,
    };
    let mut links = vec![false; nodes * nodes];
    for (first, second) in pairs.into_iter().chain((0..nodes).map(|node| (node, node))) {
        links[first * nodes + second] = true;
        links[second * nodes + first] = true;
    }
    Ok(Some(links))
}

fn ends(link: &str, nodes: usize, layout: &Layout) -> Result<(usize, usize)> {
    let Some((first, second)) = link.split_once('-') else {
        bail!(
            "--topology takes full, line, ring, star, or links such as 0-1,1-2, and got `{}`",
            printable(link)
        );
    };
    let number =
        |name: &str| layout.node_number(name.trim(), nodes).map_err(|error| anyhow!("--topology: {error}"));
    let ends = (number(first)?, number(second)?);
    if ends.0 == ends.1 {
        bail!("--topology: `{}` links a node to itself; name two nodes", printable(link));
    }
    Ok(ends)
}
