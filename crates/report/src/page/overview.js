// The verdict, and the first view: bugs, what the verdict rests on, and what was run.

function verdictHeader() {
  const { verdict } = report;
  const reasons = verdict.reasons.map((reason) => element("li", withCode(capital(withShortNames(reason)))));
  const later = reasons.splice(4);
  const tone = ["refuted", "fault"].includes(verdict.word) ? "bad" : verdict.complete ? "good" : "open";
  const sentence = verdict.sentence
    .split(/([\d,]*\d (?:new )?bugs? found)/)
    .map((part, index) => (index % 2 ? element("span.kind", part) : part));
  return [
    element("p.title", report.title),
    element(
      `h1.${tone}.${verdict.bugs ? "has-bugs" : ""}`,
      element("strong", `${capital(verdict.word)}:`),
      " ",
      sentence,
    ),
    reasons.length > 0 && element("ul.reasons", reasons),
    later.length > 0 &&
      element(
        "details",
        element("summary", counted(later.length, "more reason")),
        element("ul.reasons", later),
      ),
  ];
}

function overview() {
  const found = run.bugs.filter((bug) => bug.suppressed === null);
  const suppressed = run.bugs.filter((bug) => bug.suppressed !== null);
  const stale = run.sources.filter((source) => source.lines.length && STALE[source.state]);
  const list = (title, items) =>
    items.length > 0 && [
      element("h2", title),
      element(
        "ul.plain",
        items.map((item) => element("li", item)),
      ),
    ];
  const proof = ([name, verdict]) => [element("code", name), ` ${verdict}`];
  return [
    report.runs.length > 1 &&
      element(
        "p.part",
        element("strong", run.name),
        ` alone is ${run.verdict.word}: ${run.verdict.sentence}.`,
      ),
    figures(),
    stale.slice(0, 3).map((source) => notice(`${source.name} ${STALE[source.state]}`)),
    stale.length > 3 && notice(`${counted(stale.length - 3, "more file")} changed or moved.`),
    bugList("Bugs", found),
    bugList("Suppressed bugs", suppressed),
    run.grammar !== null && [element("h2", "The learned grammar"), element("pre", run.grammar)],
    list("Proofs", report.verdict.proofs.map(proof)),
    list("The verdict assumes that", report.verdict.assumes.map(withCode)),
    list("Limits of this report", run.limits.map(withCode)),
    element("h2", "What was run"),
    fields(...run.facts),
  ];
}

function figures() {
  const { paths, tests, seconds, solver, finished } = run.summary;
  const lines = run.sources.flatMap((source) => source.lines);
  const sides = run.sources.flatMap((source) => source.branches).flatMap((branch) => branch.sides);
  const figure = (view, label, value, detail) =>
    element(
      "a.figure",
      { href: address(view) },
      element("span", label),
      element("b", value),
      element("span", detail),
    );
  const share = (label, items) => {
    const reached = items.filter(isReached).length;
    const detail = `${grouped(reached)} of ${grouped(items.length)}`;
    return items.length > 0 && figure("source", label, percent(reached, items.length), detail);
  };
  const endings = ["completed", "failed", "cut", "excluded"].filter((ending) => paths[ending] > 0);
  const total = paths.completed + paths.failed + paths.cut;
  return element(
    "div.figures",
    figure(
      "paths",
      "Paths",
      grouped(total),
      endings.map((ending) => `${grouped(paths[ending])} ${ending}`).join(", "),
    ),
    share("Lines reached", lines),
    share("Branch sides", sides),
    figure("paths", "Tests", grouped(tests.written), tests.capped ? "not one for every path" : ""),
    finished && figure("effort", "Time", duration(seconds), counted(solver.queries, "query", "queries")),
  );
}

function bugList(title, bugs) {
  if (!bugs.length) return null;
  const list = element("div");
  return [element("h2", title), list, inParts(list, bugs, bugCard, 30)];
}

function bugCard(bug) {
  const { mark, row } = bug;
  const frame = ({ function: name, place }) =>
    element(
      "li",
      element("code", name),
      place ? placeLink(place) : element("span.place.quiet", "the C library"),
    );
  const files = [...new Set([mark, ...bug.notes].map(({ place }) => place.file))];
  return element(
    `article.bug.${bug.suppressed === null ? "" : "suppressed"}`,
    element("h3", element("span.kind", bug.kind), " ", withCode(mark.message)),
    element("p", placeLink(mark.place), row !== null && [" on ", pathLink(row)]),
    bug.suppressed !== null && element("p.reason", `Suppressed: ${bug.suppressed}`),
    files.map((file) =>
      excerpt(
        file,
        [mark, ...bug.notes].filter(({ place }) => place.file === file),
        mark,
      ),
    ),
    fields(
      row !== null && ["Input", inputOf(row)],
      row !== null && ["Branches", stepList(row, 6)],
      bug.stack.length > 0 && !bug.threads.length && ["Stack", element("ul.steps", bug.stack.map(frame))],
      ...bug.threads.map(({ thread, stack }) => [`Thread ${thread}`, element("ul.steps", stack.map(frame))]),
      ["Schedule", scheduleOf(row, 24)],
      ["Events", eventsOf(row, 24)],
      bug.replay && ["Replay", element("pre", bug.replay)],
    ),
  );
}

const withCode = (message) =>
  message.split("`").map((part, index) => (index % 2 ? element("code", part) : part));

function excerpt(file, marks, main) {
  const source = run.sources[file];
  const lines = linesOf(source);
  const isQuotable = ({ place }) => place.line > 0 && place.line <= lines.length;
  const notes = marks.filter((mark) => mark !== main && !isQuotable(mark));
  const numbers = marks.filter(isQuotable).flatMap((mark) => {
    const around = mark === main ? [-2, -1, 0, 1] : [0];
    return around
      .map((distance) => mark.place.line + distance)
      .filter((line) => line > 0 && line <= lines.length);
  });
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const quote = (line, index) => {
    const here = marks.filter((mark) => mark.place.line === line);
    const remarks = here.filter((mark) => mark !== main).map((mark) => element("em", mark.message));
    return element(
      `div.line.${here.includes(main) ? "faulty" : ""}.${index && sorted[index - 1] < line - 1 ? "after-gap" : ""}`,
      element("span.number", line),
      element("code", underlined(lines[line - 1], here.includes(main) && main.span), remarks),
    );
  };
  return [
    file !== main.place.file && sorted.length > 0 && element("p", placeLink(marks[0].place)),
    STALE[source.state] && notice(`${source.name} ${STALE[source.state]}`),
    sorted.length > 0 && element("div.code", sorted.map(quote)),
    notes.map((note) => element("p", placeLink(note.place), `: ${note.message}`)),
  ];
}

function underlined(text, span) {
  return span ? [text.slice(0, span[0]), element("mark", text.slice(...span)), text.slice(span[1])] : text;
}
