// The order in which a path's threads ran, from top to bottom.

/** With more threads, each row names its own. */
const MOST_COLUMNS = 6;

/** Begins with the last few rows and those that fail, and shows the rest on request. */
function scheduleOf(row, shown) {
  const moments = run.paths.schedules[row]?.map((index) => run.paths.moments[index]);
  if (!moments) return null;
  const threads = [...new Set(moments.map(({ thread }) => thread))].sort((a, b) => a - b);
  const hasColumns = threads.length <= MOST_COLUMNS;
  const headings = hasColumns ? threads.map((thread) => `Thread ${thread}`) : ["Thread", "Operation"];
  const body = element("tbody");
  const gap = (content) => element("tr", element("td.gap", { colspan: headings.length }, content));

  function tableRow({ thread, text, place, emphasis }, index) {
    const cell = element(
      `td.${emphasis === "plain" ? "" : emphasis}`,
      withCode(text),
      place.line > 0 && [" ", placeLink(place)],
    );
    return element(
      `tr.${moments[index - 1]?.thread === thread ? "" : "switch"}`,
      hasColumns ? threads.map((own) => (own === thread ? cell : element("td"))) : [element("td", thread), cell],
    );
  }

  function draw(first) {
    const rows = [];
    let folded = 0;
    moments.forEach((moment, index) => {
      if (index < first && moment.emphasis !== "failing") return folded++;
      const unfold = { type: "button", click: () => draw(0) };
      if (folded) rows.push(gap(element("button.more", unfold, `Show ${counted(folded, "more row")}`)));
      if (moment.left_out) rows.push(gap(`${counted(moment.left_out, "row")} left out of this report`));
      rows.push(tableRow(moment, index));
      folded = 0;
    });
    fill(body, rows);
  }

  draw(moments.length > shown + 4 ? moments.length - shown : 0);
  const head = element(
    "tr",
    headings.map((heading) => element("th", { scope: "col" }, heading)),
  );
  return element(
    "div.scrolls",
    element(`table.schedule.${hasColumns ? "" : "narrow"}`, element("thead", head), body),
  );
}
