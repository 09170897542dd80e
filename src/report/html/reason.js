// The dialog that says why a workload does or does not run on a pool.
/* global data, byId, element, breakable */
/* exported showReason */

/** @param {string} text @param {string | null} [place] @param {string} [yaml] */
function reasonLine(text, place = null, yaml = "") {
  return element("li", {}, text, " ", place && element("small", {}, ...breakable(place)), yaml && element("pre", {}, yaml));
}

/** @param {Cluster} cluster @param {Row} row @param {Pool} pool */
function taintLines(cluster, row, pool) {
  return pool.taints.flatMap(([at, place]) => {
    const [taint, yaml] = cluster.taints[at];
    const tolerated = row.tolerations.find(([, taints]) => taints.includes(at))?.[0];
    return [
      reasonLine(place ? `Taint ${taint}` : `Taint ${taint}, which only the what-if adds`, place),
      tolerated
        ? reasonLine(tolerated.text, tolerated.place)
        : reasonLine(`No toleration matches it. Add this to ${row.list.text}:`, row.list.place, yaml),
    ];
  });
}

/** @param {Cluster} cluster @param {Row} row @param {number} column */
function showReason(cluster, row, column) {
  const [pool, verdict] = [cluster.pools[column], data.verdicts[row.cells[column]]];
  const lines = [reasonLine(verdict.sentence)];
  if (verdict.change) lines.unshift(reasonLine(verdict.change[1].text, verdict.change[1].place));
  if (verdict.key !== null) {
    const has = Object.hasOwn(pool.labels, verdict.key);
    lines.push(reasonLine(has ? `The pool has ${verdict.key}=${pool.labels[verdict.key]}.` : `The pool has no label ${verdict.key}.`));
  }
  if (verdict.state !== "unselected") lines.push(...taintLines(cluster, row, pool));
  if (row.guess) lines.push(reasonLine("Assumed: it goes to this cluster. Nothing says so; `clusters:` in the configuration can."));
  lines.push(...row.assumes.map((sentence) => reasonLine(sentence)));
  lines.push(...pool.unknown.map((unknown) => reasonLine(`Not known of the pool: ${unknown}`)));

  byId("subject").textContent = `${row.name} on ${pool.name}`;
  byId("places").textContent = `${cluster.title}\nWorkload: ${row.place}\nPool: ${pool.place}`;
  byId("reason").replaceChildren(...lines);
  /** @type {HTMLDialogElement} */ (byId("detail")).showModal();
}

