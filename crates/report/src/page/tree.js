// The tree of forks. A run of conditions at which no listed paths part is one node.

const FIRST_NODES = 40;

function buildTree() {
  const { parent } = run.paths.steps;
  const counts = {
    completed: new Uint32Array(parent.length),
    failed: new Uint32Array(parent.length),
    cut: new Uint32Array(parent.length),
  };
  const [firstChild, nextSibling] = [new Uint32Array(parent.length), new Uint32Array(parent.length)];
  const ends = new Map();
  run.paths.step.forEach((step, row) => {
    if (step === null) return;
    counts[resultOf(row)[0]][step]++;
    ends.get(step)?.push(row) ?? ends.set(step, [row]);
  });
  const columns = Object.values(counts);
  for (let step = parent.length - 1; step > 0; step--) {
    for (const column of columns) column[parent[step]] += column[step];
    nextSibling[step] = firstChild[parent[step]];
    firstChild[parent[step]] = step;
  }
  return { counts, firstChild, nextSibling, ends };
}

function treeView() {
  const { counts, firstChild, nextSibling, ends } = (run.tree ??= buildTree());
  const size = (step) => counts.completed[step] + counts.failed[step] + counts.cut[step];
  if (!size(0)) return element("p", "There are no paths to show.");
  const closed = [];

  function node(first, above) {
    let step = first;
    while (!ends.has(step) && firstChild[step] && !nextSibling[firstChild[step]]) step = firstChild[step];
    const steps = first === 0 ? [] : stepsTo(step, above);
    const rows = ends.get(step) ?? [];
    const label = element(
      "span.label",
      steps.length ? element("code", steps[0][0]) : "all paths",
      steps.length > 1 &&
        element(
          "span.quiet",
          {
            title: steps
              .slice(1, 30)
              .map(([text]) => text)
              .join("\n"),
          },
          ` and ${grouped(steps.length - 1)} more`,
        ),
      steps[0]?.[1].line > 0 && element("span.where.quiet", placeText(steps[0][1]).replace(/.*\//, "")),
    );
    if (size(step) === 1)
      return element(
        "li",
        element("div.leaf", label, element("span.end", resultText(rows[0]), " ", pathLink(rows[0]))),
      );
    const shares = Object.entries(counts).map(([outcome, column]) => [outcome, column[step]]);
    const failed =
      counts.failed[step] > 0 && element("span.result.failed", `${grouped(counts.failed[step])} failed`);
    const details = element(
      "details",
      element(
        "summary",
        label,
        element("span.end", failed, " ", counted(size(step), "path"), bar(size(0), ...shares)),
      ),
    );
    let isFilled = false;
    function unfold() {
      if (isFilled) return;
      isFilled = true;
      const children = rows.map(
        (row) => () =>
          element(
            "li",
            element(
              "div.leaf",
              element("span.label.quiet", "ends here"),
              element("span.end", resultText(row), " ", pathLink(row)),
            ),
          ),
      );
      const below = [];
      for (let child = firstChild[step]; child; child = nextSibling[child]) below.push(child);
      // The small side of a fork stays next to it when the large one is opened.
      for (const child of below.sort((a, b) => size(a) - size(b))) children.push(() => node(child, step));
      const list = element("ul");
      details.append(
        list,
        inParts(list, children, (make) => make(), 50),
      );
      details.open = true;
    }
    details.addEventListener("toggle", unfold);
    closed.push(unfold);
    return element("li", details);
  }

  const tree = element("ul.tree", node(0, 0));
  while (closed.length && tree.querySelectorAll("li").length < FIRST_NODES) closed.shift()();
  return [element("h2", "Path tree"), sampleNotice(), outcomeLegend(), element("div.scrolls", tree)];
}

const outcomeLegend = () =>
  legend(
    ...Object.keys(OUTCOME_ORDER)
      .reverse()
      .map((outcome) => [outcome, outcome]),
  );
