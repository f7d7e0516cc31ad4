// Where the run's effort went: depths, coverage over time, and forks and solver time by line.

const PLOT = { width: 480, height: 210, left: 56, right: 20, top: 10, bottom: 40 };
const MOST_BARS = 48;

function effortView() {
  const section = (title, content) =>
    element("section", element("h2", title), content || element("p.quiet", "The run recorded none."));
  return element(
    "div.pairs",
    section("Path depth", run.depths.length > 0 && [depthChart(), outcomeLegend()]),
    section("Coverage over time", run.coverage_over_time.length > 0 && coverageChart()),
    section(
      "Forks",
      costTable((cost) => cost.forks, grouped, "Forks"),
    ),
    section(
      "Solver time",
      costTable((cost) => cost.solver_seconds, duration, "Time"),
    ),
  );
}

/** A step of 1, 2 or 5 times a power of ten, which gives at most five ticks. */
function tickStep(range) {
  const power = 10 ** Math.floor(Math.log10(range / 4));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => range / step <= 5);
}

function ticks(from, to, step) {
  const values = [];
  for (let index = Math.ceil(from / step); index * step <= to * (1 + 1e-9); index++)
    values.push(index * step);
  return values;
}

/** Each axis has `from`, `to`, `step` and `format`. `draw` gets the two scales. */
function chart(description, caption, across, up, draw) {
  const { width, height, left, right, top, bottom } = PLOT;
  const x = (value) => left + ((value - across.from) / (across.to - across.from)) * (width - left - right);
  const y = (value) => height - bottom - (value / up.to) * (height - top - bottom);
  return element(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    ticks(0, up.to, up.step).map((value) => [
      element("line", { x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      element("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, up.format(value)),
    ]),
    ticks(Math.max(0, across.from), across.to, across.step).map((value) =>
      element(
        "text",
        { x: x(value), y: height - bottom + 16, "text-anchor": "middle" },
        across.format(value),
      ),
    ),
    element("text", { x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle" }, caption),
    draw(x, y),
  );
}

function depthChart() {
  const [least, most] = [run.depths[0].depth, run.depths.at(-1).depth];
  const width = Math.floor((most - least) / MOST_BARS) + 1;
  const bins = [...byLine(run.depths, ({ depth }) => least + width * Math.floor((depth - least) / width))];
  const total = (entries) => sum(entries, (entry) => entry.completed + entry.failed + entry.cut);
  const highest = Math.max(...bins.map(([, entries]) => total(entries)));
  const margin = Math.max(0, (8 - (most - least)) / 2);
  const [from, to] = [least - 0.5 - margin, bins.at(-1)[0] + width - 0.5 + margin];
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" }).format;
  const column = (x, y, [start, entries]) => {
    let below = 0;
    const depth = width > 1 ? `${start} to ${start + width - 1}` : start;
    const segment = (outcome) => {
      const count = sum(entries, (entry) => entry[outcome]);
      // One failed path among a million must still be seen.
      const height = count && Math.max(1.5, y(0) - y(count));
      below += height;
      const box = { x: x(start - 0.5) + 0.5, width: x(width) - x(0) - 1, y: y(0) - below, height };
      return (
        count > 0 &&
        element(`rect.${outcome}`, box, element("title", `Depth ${depth}: ${grouped(count)} ${outcome}`))
      );
    };
    return ["completed", "cut", "failed"].map(segment);
  };
  return chart(
    `${counted(total(run.depths), "path")}, of depth ${least} to ${most}`,
    "paths by their number of forking branches",
    { from, to, step: Math.max(1, tickStep(to - from)), format: grouped },
    { to: highest * 1.05, step: Math.max(1, tickStep(highest)), format: compact },
    (x, y) => bins.map((bin) => column(x, y, bin)),
  );
}

function coverageChart() {
  const points = run.coverage_over_time;
  const whole = run.summary.coverage.coverable_instructions || points.at(-1)[1] || 1;
  const [last, covered] = points.at(-1);
  const end = Math.max(last, 1e-5);
  const corners = (x, y) =>
    points.map(([seconds, count]) => `H${x(seconds)}V${y((100 * count) / whole)}`).join("");
  return chart(
    `Coverage reaches ${percent(covered, whole)} of the instructions in ${duration(last)}`,
    "instructions covered, by time since exploring began",
    { from: 0, to: end, step: tickStep(end), format: duration },
    { to: 100, step: 25, format: (value) => `${value}%` },
    (x, y) => [
      element("path.area", { d: `M${x(0)} ${y(0)}${corners(x, y)}H${x(end)}V${y(0)}Z` }),
      element("path.curve", { d: `M${x(0)} ${y(0)}${corners(x, y)}H${x(end)}` }),
    ],
  );
}

function costTable(value, format, heading) {
  const costs = run.costs.filter((cost) => value(cost) > 0).sort((a, b) => value(b) - value(a));
  if (!costs.length) return null;
  const total = sum(costs, value);
  const row = (cost) =>
    element(
      "tr",
      element(
        "td.name",
        placeLink(cost.place),
        element("code.quote", linesOf(run.sources[cost.place.file])[cost.place.line - 1]?.trim()),
      ),
      element("td.amount", format(value(cost)), bar(total, ["completed", value(cost)])),
      element("td.amount", grouped(cost.queries)),
    );
  const body = element("tbody");
  const headings = element(
    "tr",
    element("th", "Line, with its library calls"),
    element("th.amount", heading),
    element("th.amount", "Queries"),
  );
  return [element("table.costs", element("thead", headings), body), inParts(body, costs, row, 10)];
}
