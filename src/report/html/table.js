// The table of one cluster, and moving through it with the keyboard.
/* global data, byId, all, element, breakable, counted, showReason */
/* exported drawCluster, drawForPrint */

/** A browser is slow to lay out more cells than this at once. */
const CELLS_AT_ONCE = 12_000;
/** Taints of more characters than this would make the heading of a pool too tall. Its cells have them all. */
const HEADING_LENGTH = 120;
const POOLS_ON_PAPER = 5;
/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Cluster} cluster @param {Pool} pool @param {number} room */
function poolHeading(cluster, pool, room) {
  const most = Math.max(1, pool.taints.filter(([at]) => (room -= Math.max(30, cluster.taints[at][0].length)) >= 0).length);
  const taint = (/** @type {[number, string | null]} */ [at, place]) =>
    element("small", {}, ...breakable(cluster.taints[at][0]), place === null && " (what-if)");
  const more = pool.taints.length - most;
  const name = element("b", {}, ...breakable(pool.name));
  return element("th", { scope: "col" }, name, ...pool.taints.slice(0, most).map(taint), more > 0 && element("small", {}, `and ${more} more`));
}

/** @param {Row} row @param {number[]} columns */
function rowOf(row, columns) {
  const cell = (/** @type {number} */ column) => {
    const { state, text, change } = data.verdicts[row.cells[column]];
    return element("td", {}, element("button", { className: state, tabIndex: -1 }, text, change && " ", change && element("mark", {}, change[0])));
  };
  const heading = element(
    "th",
    { scope: "row" },
    element("b", {}, ...breakable(row.name)),
    " ",
    row.problem && element("strong", { className: "problem" }, row.problem),
    row.guess && element("em", {}, "a guess: it may go to another cluster"),
    ...row.removed.flatMap((pool) => [" ", element("mark", {}, `loses ${pool}, which is removed`)]),
    element("small", {}, ...breakable(row.place)),
  );
  return element("tr", { className: row.guess ? "guess" : "" }, heading, ...columns.map(cell));
}

/** The name of the cluster is a part of the heading, so that it stays in sight too. @param {Cluster} cluster @param {number[]} columns @param {number} room */
function emptyTable(cluster, columns, room) {
  const title = element("tr", {}, element("td", { colSpan: columns.length + 1 }, element("h2", {}, cluster.title)));
  const pools = columns.map((column) => poolHeading(cluster, cluster.pools[column], room));
  const head = element("thead", {}, title, element("tr", {}, element("th", { scope: "col" }, "Workload"), ...pools));
  return element("table", { ariaLabel: cluster.title }, head, element("tbody", {}));
}

/** @param {Cluster} cluster */
function caption(cluster) {
  const doubt = cluster.doubt ? ` It may have other pools, since ${cluster.doubt}.` : "";
  return element("small", {}, `${counted(cluster.rows.length, "workload")}, ${counted(cluster.pools.length, "pool")}.${doubt}`);
}

/** Scrolls a cell out from under the heading and the first column, which stay in place. @param {HTMLElement} button */
function reveal(button) {
  const main = byId("main");
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
  const cell = button.getBoundingClientRect();
  const heading = button.closest("table")?.tHead?.getBoundingClientRect();
  const name = button.closest("tr")?.cells[0].getBoundingClientRect();
  main.scrollBy(Math.min(0, cell.left - (name?.right ?? 0) - 3), Math.min(0, cell.top - (heading?.bottom ?? 0) - 3));
}

/** @param {Cluster} cluster @param {Row[]} rows */
function drawCluster(cluster, rows) {
  const columns = Array.from(cluster.pools.keys());
  const table = emptyTable(cluster, columns, HEADING_LENGTH);
  const [body, more] = [table.tBodies[0], element("button", {})];
  const drawMore = () => {
    const next = rows.slice(body.rows.length, body.rows.length + Math.ceil(CELLS_AT_ONCE / (columns.length + 5)));
    body.append(...next.map((row) => rowOf(row, columns)));
    more.textContent = `Show more of the other ${counted(rows.length - body.rows.length, "row")}`;
    more.hidden = body.rows.length === rows.length;
  };
  const positionOf = (/** @type {Event} */ event) => {
    const cell = /** @type {Element} */ (event.target).closest("button")?.closest("td");
    return cell && [cell.closest("tr")?.sectionRowIndex ?? 0, cell.cellIndex - 1];
  };
  drawMore();
  body.querySelector("button")?.setAttribute("tabindex", "0");
  more.addEventListener("click", drawMore);
  body.addEventListener("click", (event) => {
    const at = positionOf(event);
    if (at) showReason(cluster, rows[at[0]], at[1]);
  });
  // A table is one stop for the Tab key.
  body.addEventListener("focusin", ({ target }) => {
    const button = /** @type {HTMLElement} */ (target);
    for (const other of all(body, "[tabindex='0']")) other.tabIndex = -1;
    button.tabIndex = 0;
    if (button.matches(":focus-visible")) reveal(button);
  });
  body.addEventListener("keydown", (event) => {
    const [at, step] = [positionOf(event), STEPS[event.key]];
    if (!at || !step || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (at[0] + step[0] === body.rows.length) drawMore();
    const next = body.rows[at[0] + step[0]]?.cells[at[1] + 1 + step[1]]?.querySelector("button");
    next?.focus({ preventScroll: true });
    if (next) reveal(next);
  });
  return element("section", {}, table, element("p", { className: "text" }, more, caption(cluster)));
}

/** All rows, in tables that are narrow enough for paper. @param {Cluster} cluster @param {Row[]} rows */
function drawForPrint(cluster, rows) {
  const [section, all] = [element("section", {}), Array.from(cluster.pools.keys())];
  for (let first = 0; first === 0 || first < all.length; first += POOLS_ON_PAPER) {
    const columns = all.slice(first, first + POOLS_ON_PAPER);
    const table = section.appendChild(emptyTable(cluster, columns, Infinity));
    for (const row of rows) table.tBodies[0].append(rowOf(row, columns));
  }
  section.append(caption(cluster));
  return section;
}

