// The filter and the index of clusters.
/* global data, byId, all, element, counted, drawCluster, drawForPrint */

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const only = /** @type {HTMLInputElement} */ (byId("only"));
const isDiff = "diff" in document.body.dataset;

/** @param {Row} row */
const isNotable = (row) => (isDiff ? row.changed : row.problem !== null);
/** @param {string} text @param {string} word */
const has = (text, word) => text.toLowerCase().includes(word);
const typedWords = () => filter.value.toLowerCase().split(/\s+/).filter(Boolean);

/** The name of a pool finds the workloads that run on it, and those for which it is a problem. @param {Cluster} cluster */
function matchingRows(cluster) {
  const words = typedWords().filter((word) => !has(cluster.title.replace(/^Cluster /, ""), word));
  const pools = words.map((word) => Array.from(cluster.pools.keys()).filter((column) => has(cluster.pools[column].name, word)));
  /** @param {Row} row @param {Verdict} verdict */
  const bearsOn = (row, { state, change }) => change !== null || (state === "blocked" ? row.problem !== null : state !== "unselected");
  /** @param {Row} row */
  const matches = (row) =>
    words.every(
      (word, at) => has(`${row.name} ${row.place}`, word) || pools[at].some((column) => bearsOn(row, data.verdicts[row.cells[column]])),
    );
  const rows = cluster.rows.filter((row) => (!only.checked || isNotable(row)) && matches(row));
  const isNamed = !only.checked && pools.every((columns) => columns.length > 0);
  return rows.length > 0 || isNamed ? rows : null;
}

/** @param {Cluster} cluster @param {Row[]} rows @param {HTMLElement} section */
function indexEntry(cluster, rows, section) {
  const notable = rows.filter(isNotable).length;
  const link = element("a", { href: `#${section.id}` }, cluster.title);
  const count = notable > 0 && element("strong", { className: "problem" }, counted(notable, isDiff ? "change" : "problem"));
  return element("li", {}, link, " ", count);
}

/** @param {typeof drawCluster} drawOne */
function draw(drawOne) {
  const [sections, entries] = [/** @type {HTMLElement[]} */ ([]), /** @type {HTMLElement[]} */ ([])];
  let [shown, total] = [0, 0];
  for (const [at, cluster] of data.clusters.entries()) {
    const rows = matchingRows(cluster);
    [shown, total] = [shown + (rows?.length ?? 0), total + cluster.rows.length];
    if (!rows) continue;
    const section = Object.assign(drawOne(cluster, rows), { id: `cluster-${at}` });
    sections.push(section);
    entries.push(indexEntry(cluster, rows, section));
  }
  const nothing = total === 0 ? "There are no workloads." : `No ${only.checked ? (isDiff ? "change" : "problem") : "row"} matches.`;
  byId("clusters").replaceChildren(...(sections.length > 0 ? sections : [element("p", { className: "text" }, nothing)]));
  byId("index").replaceChildren(data.clusters.length > 1 ? element("ul", {}, ...entries) : "");
  byId("count").textContent = `${shown} of ${total} rows`;
  for (const finding of all(document, ".findings li")) {
    finding.hidden = !typedWords().every((word) => has(finding.textContent ?? "", word));
  }
}

let drawnFor = "";
function applyFilter() {
  const wanted = `${only.checked} ${filter.value}`;
  if (wanted === drawnFor) return;
  const isFirst = drawnFor === "";
  drawnFor = wanted;
  draw(drawCluster);
  if (isFirst) return;
  byId("main").scrollTo(0, 0);
  if (wanted !== "false ") (document.querySelector(".findings li:not([hidden])") ?? byId("clusters")).scrollIntoView();
}

filter.addEventListener("input", applyFilter);
only.addEventListener("change", applyFilter);
// On the way back to the page, the browser fills the controls in without an event, and not always before this one.
addEventListener("pageshow", () => setTimeout(applyFilter));
addEventListener("beforeprint", () => draw(drawForPrint));
addEventListener("afterprint", () => draw(drawCluster));
// Only `main` scrolls, so it takes the keys that would scroll the page.
addEventListener("keydown", ({ target, key }) => {
  if (target === document.body && /^(Arrow|Page|Home|End| )/.test(key)) byId("main").focus({ preventScroll: true });
});
applyFilter();
