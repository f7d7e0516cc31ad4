// The table of paths, which has elements only for the rows in sight, and the view of one path.

const ROW_HEIGHT = 30;
const OUTCOME_ORDER = { failed: 0, cut: 1, completed: 2 };

const COLUMNS = {
  Test: () => run.paths.test.map((test, row) => test || Number.MAX_SAFE_INTEGER / 2 + row),
  Depth: () => run.paths.depth.map((depth) => depth ?? -1),
  Result: () => {
    const compare = new Intl.Collator("en", { numeric: true }).compare;
    const rank = ranks(
      run.paths.results,
      (a, b) => OUTCOME_ORDER[a[0]] - OUTCOME_ORDER[b[0]] || compare(a[1], b[1]),
    );
    return run.paths.result.map((result) => rank[result]);
  },
  Condition: () => {
    const rank = ranksOfSteps();
    return run.paths.step.map((step) => (step === null ? rank.length : rank[step]));
  },
};

function ranks(items, compare) {
  const rank = new Uint32Array(items.length);
  [...items.keys()]
    .sort((a, b) => compare(items[a], items[b]))
    .forEach((item, place) => (rank[item] = place));
  return rank;
}

/** The order of a walk through the tree that takes children by their text. No path's text is ever built. */
function ranksOfSteps() {
  const { parent, condition, conditions } = run.paths.steps;
  const textRank = ranks(conditions, ([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
  const size = new Uint32Array(parent.length).fill(1);
  for (let step = parent.length - 1; step > 0; step--) size[parent[step]] += size[step];
  const steps = [...parent.keys()]
    .slice(1)
    .sort((a, b) => parent[a] - parent[b] || textRank[condition[a]] - textRank[condition[b]]);
  const [rank, used] = [new Uint32Array(parent.length), new Uint32Array(parent.length)];
  for (const step of steps) {
    rank[step] = rank[parent[step]] + 1 + used[parent[step]];
    used[parent[step]] += size[step];
  }
  return rank;
}

/** Each part of the query, between `&&`, must occur in the path's name, result, input or one of its conditions. */
function search(query) {
  const { steps, results, result, step, input, details } = run.paths;
  let rows = [...result.keys()];
  for (const part of query
    .toLowerCase()
    .split("&&")
    .map((part) => part.trim())
    .filter(Boolean)) {
    const has = (text) => text?.toLowerCase().includes(part);
    const inText = steps.conditions.map(([text]) => has(text));
    const inStep = new Uint8Array(steps.parent.length);
    for (let at = 1; at < inStep.length; at++)
      inStep[at] = inStep[steps.parent[at]] || inText[steps.condition[at]];
    const inResult = results.map(([outcome, text]) => outcome === part || has(text));
    rows = rows.filter(
      (row) =>
        inStep[step[row]] ||
        inResult[result[row]] ||
        has(input[row]) ||
        has(details[row]?.condition) ||
        has(pathName(row)),
    );
  }
  return rows;
}

function pathsView() {
  const state = (run.table ??= { query: "", column: "Test", sign: 1, cursor: 0, top: 0, keys: {} });
  const total = run.paths.number.length;
  const count = element("span.quiet", { role: "status" });
  const body = element("div.rows", { role: "rowgroup" });
  const headings = Object.keys(COLUMNS).map((column) =>
    element(
      "div",
      { role: "columnheader" },
      element("button", { type: "button", click: () => sortBy(column) }, column),
    ),
  );
  const grid = element(
    "div.grid",
    { role: "grid", tabindex: 0, "aria-label": "Paths", scroll: draw, keydown: onKey },
    element("div.row.headings", { role: "row" }, headings),
    body,
  );
  const field = element("input", {
    type: "search",
    value: state.query,
    "aria-label": "Search the paths",
    placeholder: "Search, such as: x > 4 && failed",
    input: onSearch,
  });

  function select() {
    const key = (state.keys[state.column] ??= COLUMNS[state.column]());
    state.rows = search(state.query).sort((a, b) => state.sign * (key[a] - key[b]) || a - b);
  }

  function refresh() {
    body.style.height = `${state.rows.length * ROW_HEIGHT}px`;
    grid.setAttribute("aria-rowcount", state.rows.length + 1);
    count.textContent = state.query
      ? `${grouped(state.rows.length)} of ${counted(total, "path")}`
      : counted(total, "path");
    const direction = state.sign > 0 ? "ascending" : "descending";
    headings.forEach((heading) =>
      heading.setAttribute("aria-sort", heading.textContent === state.column ? direction : "none"),
    );
    grid.scrollTop = state.top;
    draw();
  }

  function restart() {
    state.cursor = state.top = 0;
    select();
    refresh();
  }

  function sortBy(column) {
    state.sign = state.column === column ? -state.sign : 1;
    state.column = column;
    restart();
  }

  function onSearch() {
    state.query = field.value;
    restart();
  }

  function draw() {
    if (!grid.isConnected) return;
    state.top = grid.scrollTop;
    const first = Math.max(0, Math.floor(state.top / ROW_HEIGHT) - 10);
    const shown = state.rows.slice(
      first,
      first + Math.ceil(screen.height / ROW_HEIGHT + innerHeight / ROW_HEIGHT) + 20,
    );
    fill(
      body,
      shown.map((row, index) => tableRow(row, first + index, first + index === state.cursor)),
    );
    grid.setAttribute("aria-activedescendant", `row-${state.cursor}`);
  }

  function tableRow(row, index, isCursor) {
    const cell = (name, content) => element(name, { role: "gridcell" }, content);
    const link = pathLink(row);
    link.tabIndex = -1;
    const visit = (event) => {
      state.cursor = index;
      if (event.target !== link && getSelection().isCollapsed) location.hash = link.hash;
    };
    const node = element(
      "div.row",
      {
        role: "row",
        id: `row-${index}`,
        "aria-rowindex": index + 2,
        "aria-selected": isCursor,
        click: visit,
      },
      cell("div", link),
      cell("div", run.paths.depth[row]),
      cell("div", resultText(row)),
      // Neighbours begin alike, so a condition that does not fit loses its start.
      cell(
        "div.tail",
        element(
          "bdi",
          { dir: "ltr" },
          conditionOf(row)?.concat(faultsOf(row)).slice(-400) ?? element("span.quiet", "not rebuilt"),
        ),
      ),
    );
    node.style.top = `${index * ROW_HEIGHT}px`;
    return node;
  }

  function onKey(event) {
    if (event.target !== grid || !state.rows.length) return;
    if (event.key === "Enter") location.hash = address("path", { row: state.rows[state.cursor] });
    const page = Math.floor(grid.clientHeight / ROW_HEIGHT) - 1;
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    if (move === undefined) return;
    event.preventDefault();
    state.cursor = Math.max(0, Math.min(state.rows.length - 1, state.cursor + move));
    const top = state.cursor * ROW_HEIGHT;
    grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top + 2 * ROW_HEIGHT - grid.clientHeight));
    draw();
  }

  if (!state.rows) select();
  queueMicrotask(refresh);
  return [element("div.search", field, count), sampleNotice(), grid];
}

function sampleNotice() {
  const { logged, step } = run.paths;
  const rebuilt = step.filter((last) => last !== null).length;
  if (rebuilt === logged) return null;
  const listed = step.length < logged ? `${grouped(step.length)} are listed, and ` : "";
  return element(
    "p.quiet",
    `Of ${counted(logged, "logged path")}, ${listed}${grouped(rebuilt)} were rebuilt to find their conditions. `,
    element("a", { href: address("overview") }, "The overview"),
    " has the limits of this report.",
  );
}

function pathView(wanted) {
  const row = Number(wanted.get("row"));
  const { number, test, depth, details } = run.paths;
  if (number[row] === undefined) return pathsView();
  const folder = run.facts.find(([label]) => label === "Results")[1];
  const output = (text) => text && element("pre", text);
  return [
    element("p", element("a", { href: address("paths") }, "← All paths")),
    element("h2", pathName(row), element("small", `path ${grouped(number[row])}`)),
    fields(
      ["Result", resultText(row)],
      ["Input", inputOf(row)],
      [
        "File",
        test[row]
          ? element("code", `${folder.replace(/\/$/, "")}/${pathName(row)}.ktest`)
          : "The run wrote no test file for this path.",
      ],
      [
        "Depth",
        depth[row] !== null &&
          `${counted(depth[row], "branch", "branches")} with more than one possible side`,
      ],
      ["Output", output(details[row]?.stdout)],
      ["Error output", output(details[row]?.stderr)],
      ["Condition", output(conditionOf(row))],
      ["Branches", stepList(row, 40)],
      ["Schedule", scheduleOf(row, 200)],
      ["Events", eventsOf(row, 200)],
    ),
  ];
}
