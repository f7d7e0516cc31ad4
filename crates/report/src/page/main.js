// Shows the view that the address names, so that links and the browser's history work.

const VIEWS = {
  overview,
  source: sourceView,
  paths: pathsView,
  path: pathView,
  tree: treeView,
  effort: effortView,
};

function navigation(current) {
  const tab = (view) =>
    element("a", { href: address(view), "aria-current": view === current ? "page" : null }, capital(view));
  const choose = (event) => (location.hash = address(current, { run: event.target.value }));
  const option = (other, index) =>
    element(
      "option",
      { value: index, selected: other === run ? "" : null },
      other.name + (other.verdict.bugs ? ` (${counted(other.verdict.bugs, "bug")})` : ""),
    );
  return [
    ["overview", "source", "paths", "tree", "effort"].map(tab),
    report.runs.length > 1 &&
      element("select", { "aria-label": "Which run", change: choose }, report.runs.map(option)),
  ];
}

function show(event) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const view = Object.hasOwn(VIEWS, wanted.get("view")) ? wanted.get("view") : "overview";
  const wasChoosing = document.activeElement.tagName === "SELECT";
  run =
    report.runs[Number(wanted.get("run") ?? NaN)] ??
    report.runs.find((other) => other.verdict.bugs) ??
    report.runs[0];
  fill(document.getElementById("views"), navigation(view === "path" ? "paths" : view));
  const main = fill(document.getElementById("view"), VIEWS[view](wanted));
  const chosen = main.querySelector(".chosen");
  if (chosen) chosen.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
  const focus = wasChoosing ? document.querySelector("select") : (chosen?.querySelector("button") ?? main);
  if (event) focus.focus({ preventScroll: true });
}

document.title = `${report.title}: ${report.verdict.word} · everypath`;
fill(document.getElementById("verdict"), verdictHeader());
addEventListener("hashchange", show);
show();
