// The source, coloured by coverage. A line opens to show its test and its branches.

const STALE = {
  changed: "has changed since it was compiled, so its lines may not match.",
  missing: "is no longer where it was compiled, so its text cannot be shown.",
  moved: "has moved since it was compiled.",
};
const WHY_NOT = {
  impossible:
    "Impossible: every path was explored, and none comes here. That holds for the run's inputs and assumptions, " +
    "and a path ends at its bug.",
  unexplored: "Unexplored: no path of this run came here, but some input may.",
};
const LINE_KEYS = [
  ["reached", "reached"],
  ["partial", "a side of a branch not taken"],
  ["unexplored", "unexplored"],
  ["impossible", "impossible"],
];
const SIGNS = { reached: "", partial: "½", unexplored: "?", impossible: "×" };

const isReached = (item) => item.reach === "reached";
const textOf = ({ text, same_text_as: other }) =>
  other ? report.runs[other[0]].sources[other[1]].text : text;
const linesOf = (source) => (source.split ??= textOf(source)?.replace(/\n$/, "").split("\n") ?? []);

function sourceView(wanted) {
  const files = run.sources.flatMap((source, file) => (source.lines.length ? [file] : []));
  const file = wanted.has("file") ? Number(wanted.get("file")) : files.length === 1 ? files[0] : null;
  if (run.sources[file]) return fileView(file, Number(wanted.get("line")), files.length > 1);
  if (!files.length)
    return element("p", "The program has no debug information. Compile it with -g to see its source.");
  const reached = (file) => run.sources[file].lines.filter(isReached).length;
  files.sort((a, b) => reached(b) - reached(a));
  return [
    element("h2", counted(files.length, "file"), commonFolder && element("small", `in ${commonFolder}`)),
    legend(...LINE_KEYS.filter(([kind]) => kind !== "partial")),
    fileTable(files),
  ];
}

function fileTable(files) {
  const row = (file) => {
    const { name, state, lines, branches } = run.sources[file];
    const sides = branches.flatMap((branch) => branch.sides);
    const share = (items) =>
      items.length ? `${grouped(items.filter(isReached).length)} / ${grouped(items.length)}` : "";
    const parts = Object.keys(SIGNS).map((reach) => [
      reach,
      lines.filter((line) => line.reach === reach).length,
    ]);
    return element(
      "tr",
      element(
        "td.name",
        element("a", { href: address("source", { file }) }, shortName(name)),
        STALE[state] && element("span.tag", state),
      ),
      element("td.wide", bar(lines.length, ...parts)),
      element("td.amount", percent(parts[0][1], lines.length)),
      element("td.amount", share(lines)),
      element("td.amount.wide", share(sides)),
    );
  };
  const headings = [
    ["th", "File"],
    ["th.wide", ""],
    ["th.amount", "Reached"],
    ["th.amount", "Lines"],
    ["th.amount.wide", "Branch sides"],
  ];
  return element(
    "table",
    element(
      "thead",
      element(
        "tr",
        headings.map(([name, text]) => element(name, text)),
      ),
    ),
    element("tbody", files.map(row)),
  );
}

function byLine(items, lineOf) {
  const groups = new Map();
  for (const item of items) groups.get(lineOf(item))?.push(item) ?? groups.set(lineOf(item), [item]);
  return groups;
}

function fileView(file, chosen, hasOthers) {
  const source = run.sources[file];
  const text = linesOf(source);
  const known = new Map(source.lines.map((line) => [line.line, line]));
  const branches = byLine(source.branches, (branch) => branch.line);
  const bugs = byLine(
    run.bugs.filter((bug) => bug.mark.place.file === file),
    (bug) => bug.mark.place.line,
  );
  const listing = element("div.code.listing", { click: onClick, keydown: onKey });
  const rows = new Map();
  let open = null;
  let tabStop = null;

  const numbers = text.length ? text.map((_, index) => index + 1) : [];
  for (const { line } of source.lines) if (line > text.length) numbers.push(line);
  for (const number of numbers) {
    const isPartial = branches.get(number)?.some((branch) => !branch.sides.every(isReached));
    const reach = known.get(number)?.reach;
    const kind = reach === "reached" && isPartial ? "partial" : reach;
    const bug = bugs.get(number)?.[0];
    const name = `Line ${number}, ${kind ? LINE_KEYS.find(([key]) => key === kind)[1] : "no code"}`;
    const gutter = kind
      ? element("button.number", { tabindex: -1, "aria-label": name, "aria-expanded": false }, number)
      : element("span.number", number);
    const code = element(
      "code",
      underlined(text[number - 1] ?? "", bug?.mark.span),
      bug && element("em.kind", bug.kind),
    );
    const row = element(
      `div.line.${kind ?? ""}`,
      { "data-line": number },
      gutter,
      element("span.sign", { "aria-hidden": true }, SIGNS[kind]),
      code,
    );
    rows.set(number, row);
    listing.append(row);
  }
  const buttons = [...listing.querySelectorAll("button.number")];

  function moveTabStop(button) {
    if (!button) return;
    if (tabStop) tabStop.tabIndex = -1;
    (tabStop = button).tabIndex = 0;
  }

  function toggle(number) {
    const wasOpen = open?.number === number;
    open?.panel.remove();
    open?.row.classList.remove("chosen");
    open?.row.querySelector("button")?.setAttribute("aria-expanded", false);
    open = null;
    if (wasOpen) return;
    const row = rows.get(number);
    open = {
      number,
      row,
      panel: linePanel(known.get(number), branches.get(number) ?? [], bugs.get(number) ?? []),
    };
    row.after(open.panel);
    row.classList.add("chosen");
    row.querySelector("button")?.setAttribute("aria-expanded", true);
    moveTabStop(row.querySelector("button"));
  }

  function onClick(event) {
    const number = Number(event.target.closest(".line")?.dataset.line);
    const isSelectingText = !getSelection().isCollapsed && !event.target.closest("button");
    if (!number || isSelectingText) return;
    toggle(number);
    history.replaceState(null, "", address("source", open ? { file, line: number } : { file }));
  }

  function onKey(event) {
    const index = buttons.indexOf(event.target);
    const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (index < 0 || !buttons[next]) return;
    event.preventDefault();
    moveTabStop(buttons[next]);
    buttons[next].focus();
  }

  moveTabStop(buttons[0]);
  if (rows.has(chosen)) toggle(chosen);
  const reached = source.lines.filter(isReached).length;
  return [
    element(
      "h2.pinned",
      shortName(source.name),
      element("small", `${grouped(reached)} of ${counted(source.lines.length, "line")} reached`),
      hasOthers && element("small", element("a", { href: address("source") }, "All files")),
    ),
    STALE[source.state] && notice(`This file ${STALE[source.state]}`),
    source.state === "unverified" &&
      text.length > 0 &&
      element("p.quiet", "The program has no checksum of this file, so a change would go unnoticed."),
    legend(...LINE_KEYS.map(([kind, text]) => [kind, `${text} ${SIGNS[kind]}`])),
    listing,
  ];
}

function linePanel(line, branches, bugs) {
  if (!line) {
    return element(
      "div.panel",
      element(
        "p",
        "No code of this line is in the program: it has none, or nothing that the entry point reaches calls it.",
      ),
    );
  }
  const side = ({ label, reach, count, row }) =>
    element(
      "li",
      element(`i.${reach}`),
      `${label}: `,
      reach === "reached"
        ? [`taken ${counted(count, "time")}`, row !== null && [", as by ", pathLink(row)]]
        : reach,
    );
  const branch = ({ column, sides }) => [`Branch at column ${column}`, element("ul.sides", sides.map(side))];
  const test =
    line.row === null
      ? ". The report has no test for it."
      : [". One test that reaches it is ", pathLink(line.row), "."];
  return element(
    "div.panel",
    element("p", isReached(line) ? [`Reached ${counted(line.count, "time")}`, test] : WHY_NOT[line.reach]),
    fields(
      ...bugs.map((bug) => [
        bug.suppressed === null ? "Bug" : "Suppressed bug",
        [withCode(bug.mark.message), bug.row !== null && [", on ", pathLink(bug.row)]],
      ]),
      line.row !== null && ["Input", inputOf(line.row)],
      ...(isReached(line) ? branches.map(branch) : []),
    ),
  );
}
