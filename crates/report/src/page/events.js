// What happened in a path's environment, as a sequence chart from top to bottom.

/** More columns are headed by their numbers. */
const MOST_NAMED_LANES = 6;

/** What tells a path from those with the same condition. */
function faultsOf(row) {
  const events = run.paths.charts[row]?.events.map((index) => run.paths.events[index]) ?? [];
  return events.map(({ is_fault, text }) => (is_fault ? `; ${text}` : "")).join("");
}

/** Begins with the last few rows and the faults, and shows the rest on request. */
function eventsOf(row, shown) {
  const chart = run.paths.charts[row];
  if (!chart) return null;
  const events = chart.events.map((index) => run.paths.events[index]);
  const count = chart.columns.length;
  const isWide = count <= MOST_NAMED_LANES;
  const lanes = new Map(chart.columns.map(([column], lane) => [column, lane]));
  const names = new Map(chart.columns);
  const body = element("tbody");
  const gap = (content) => element("tr", element("td.lanes"), element("td.gap", content));

  function tableRow({ from, to, is_fault, text, place }) {
    const [start, end] = [lanes.get(from), lanes.get(to)];
    const route = from === to ? names.get(from) : `${names.get(from)} → ${names.get(to)}`;
    const shape = start === end ? "dot" : start < end ? "rightward" : "leftward";
    const mark = element(`span.${shape}`, { role: "img", "aria-label": route });
    mark.style.setProperty("--first", Math.min(start, end));
    mark.style.setProperty("--length", Math.abs(end - start));
    return element(
      `tr.${is_fault ? "injected" : ""}`,
      element("td.lanes", mark),
      element(
        "td",
        is_fault && [element("strong", "fault"), " "],
        !isWide && element("span.quiet", `${route}: `),
        element("span.words", text),
        place.line > 0 && [" ", placeLink(place)],
      ),
    );
  }

  function draw(first) {
    const rows = [];
    let folded = 0;
    events.forEach((event, index) => {
      if (index < first && !event.is_fault) return folded++;
      const unfold = { type: "button", click: () => draw(0) };
      if (folded) rows.push(gap(element("button.more", unfold, `Show ${counted(folded, "more event")}`)));
      if (event.left_out) rows.push(gap(`${counted(event.left_out, "event")} left out of this report`));
      rows.push(tableRow(event));
      folded = 0;
    });
    const [outcome, result] = resultOf(row);
    if (outcome === "failed") rows.push(element("tr", element("td.failing", { colspan: 2 }, withShortNames(result))));
    fill(body, rows);
  }

  draw(events.length > shown + 4 ? events.length - shown : 0);
  const labels = chart.columns.map(([column, name]) => element("span", isWide ? name : String(column)));
  const head = element("tr", element("th", { scope: "col" }, element("div", labels)), element("td"));
  const table = element(`table.sequence.${isWide ? "" : "narrow"}`, element("thead", head), body);
  table.style.setProperty("--lanes", count);
  return element("div.scrolls", table);
}
