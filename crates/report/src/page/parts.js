// What all views share. Text from the run only ever becomes text nodes and attribute values.

const report = JSON.parse(document.getElementById("data").textContent);
let run = report.runs[0];

/** Takes `tag.class.class`, then attributes if there are any, then children. */
function element(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const isDrawing = ["svg", "path", "line", "rect", "text", "title", "g"].includes(tag);
  const node = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value !== null && value !== undefined) node.setAttribute(key, value);
  }
  return fill(node, content);
}

function fill(node, ...content) {
  node.replaceChildren();
  for (const child of content.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const numberFormat = new Intl.NumberFormat("en-US");
const grouped = (number) => numberFormat.format(number);
const counted = (count, noun, plural = noun + "s") => `${grouped(count)} ${count === 1 ? noun : plural}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** Rounded down, so that 100 means all. */
const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 0}%`;
const sum = (list, value) => list.reduce((total, item) => total + value(item), 0);

function duration(seconds) {
  if (seconds >= 1 || seconds === 0) return `${Number(seconds.toPrecision(3))} s`;
  return seconds >= 1e-3 ? `${Number((seconds * 1e3).toPrecision(3))} ms` : `${Math.round(seconds * 1e6)} µs`;
}

function address(view, fields = {}) {
  const part = report.runs.length > 1 ? { run: report.runs.indexOf(run) } : {};
  return "#" + new URLSearchParams({ view, ...part, ...fields });
}

/** The folder that most of the files with absolute names share, which only hides what tells them apart. */
const commonFolder = (() => {
  const names = report.runs
    .flatMap((run) => run.sources)
    .filter((source) => source.lines.length)
    .map((source) => source.name);
  const counts = new Map();
  const absolute = [...new Set(names)].filter((name) => name.startsWith("/"));
  for (const name of absolute) {
    for (let end = name.indexOf("/", 1); end > 0; end = name.indexOf("/", end + 1)) {
      counts.set(name.slice(0, end + 1), (counts.get(name.slice(0, end + 1)) ?? 0) + 1);
    }
  }
  const shared = [...counts.keys()].filter((folder) => counts.get(folder) >= 0.95 * absolute.length);
  return shared.reduce((longest, folder) => (folder.length > longest.length ? folder : longest), "");
})();

const shortName = (name) => (name.startsWith(commonFolder) ? name.slice(commonFolder.length) : name);
const withShortNames = (sentence) => sentence.replace(` at ${commonFolder}`, " at ");

function placeText({ file, line }) {
  return shortName(run.sources[file].name) + (line ? `:${line}` : "");
}

function placeLink(place) {
  if (!place.line) return element("span.place.quiet", "no source line");
  return element("a.place", { href: address("source", place) }, placeText(place));
}

function pathName(row) {
  const test = run.paths.test[row];
  return test ? `test${String(test).padStart(6, "0")}` : `path ${run.paths.number[row]}`;
}

const pathLink = (row) => element("a.test", { href: address("path", { row }) }, pathName(row));
const resultOf = (row) => run.paths.results[run.paths.result[row]];
const resultText = (row) => element(`span.result.${resultOf(row)[0]}`, withShortNames(resultOf(row)[1]));

/** Pairs of a condition and its place, from the start of the path or from below the step `top`. */
function stepsTo(step, top = 0) {
  const { parent, condition, conditions } = run.paths.steps;
  const steps = [];
  for (; step > top; step = parent[step]) steps.push(conditions[condition[step]]);
  return steps.reverse();
}

function conditionOf(row) {
  const step = run.paths.step[row];
  if (step === null) return null;
  return (
    run.paths.details[row]?.condition ??
    (stepsTo(step)
      .map(([text]) => text)
      .join(" && ") ||
      "always")
  );
}

/** The last few steps, with the earlier ones folded away. */
function stepList(row, shown) {
  if (run.paths.step[row] === null) return element("p.quiet", "This path was not rebuilt.");
  const steps = stepsTo(run.paths.step[row]);
  if (!steps.length) return element("p.quiet", "No branch on the way depends on the input.");
  const item = ([text, place]) => element("li", element("code", text), placeLink(place));
  const folded = steps.length > shown + 2 ? steps.length - shown : 0;
  const last = element("ol.steps", { start: folded + 1 }, steps.slice(folded).map(item));
  if (!folded) return last;
  const earlier = element("details", element("summary", `${grouped(folded)} earlier`));
  const unfold = () => earlier.append(element("ol.steps", steps.slice(0, folded).map(item)));
  earlier.addEventListener("toggle", unfold, { once: true });
  return [earlier, last];
}

function inputOf(row) {
  const input = run.paths.input[row];
  if (input === null) return element("p.quiet", "The report does not have this path's input.");
  return input ? element("pre.input", input) : element("p.quiet", "The path reads no input.");
}

/** Takes pairs of a label and its content, and leaves out those with none. */
function fields(...pairs) {
  const given = pairs.filter((pair) => pair?.[1]);
  return element(
    "dl.fields",
    given.map(([label, value]) => [element("dt", label), element("dd", value)]),
  );
}

/** Takes pairs of a class and an amount. */
function bar(whole, ...parts) {
  const segment = ([kind, amount]) => {
    const node = element(`span.${kind}`);
    node.style.width = `${(100 * amount) / whole}%`;
    return node;
  };
  return element("span.bar", { "aria-hidden": true }, parts.filter(([, amount]) => amount > 0).map(segment));
}

const legend = (...keys) =>
  element(
    "p.legend",
    keys.map(([kind, text]) => element("span", element(`i.${kind}`), text)),
  );
const notice = (text) => element("p.notice", text);

/** Shows a long list a part at a time. */
function inParts(list, items, render, size) {
  let shown = 0;
  const more = element("button.more", { type: "button", click: showMore });
  function showMore() {
    list.append(...items.slice(shown, (shown += size)).map(render));
    more.textContent = `Show more (${grouped(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  showMore();
  return more;
}
