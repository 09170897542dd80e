// The page of a repository with many clusters, in Chromium and Firefox.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, copyOf, launch, launchFirefox, screenshot } from "./support.js";

const CITIES = ["accra", "berlin", "cairo", "delhi", "evora", "fargo", "genoa", "hanoi", "izmir", "jaipur"];
const LONG = "scheduling.platform.example.com/dedicated-workload-class";
const range = (count) => Array.from({ length: count }, (_, at) => at);
const taint = (key, effect = "NoSchedule") => ({ key, value: "yes", effect });
const pool = (name, ...taints) => ({ name, labels: { pool: name }, taints });
const eksctl = (name, managedNodeGroups) => ({ apiVersion: "eksctl.io/v1alpha5", kind: "ClusterConfig", metadata: { name }, managedNodeGroups });
const deployment = (name, spec = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: { selector: {}, template: { spec: { containers: [{ image: "a" }], ...spec } } },
});

function write(folder, path, ...documents) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), documents.map((one) => JSON.stringify(one, null, 1)).join("\n---\n"));
}

/** Each cluster has 12 pools and 32 workloads, of which one is stranded in berlin. One more workload is shared by all. */
function repository(without = "") {
  const folder = join(copyOf("change"), "many");
  for (const city of CITIES) {
    const others = range(8).map((at) => pool(`${city}-${at}`, taint(`lane-${at}`)));
    const tall = pool("tall", ...range(9).map((at) => taint(`${LONG}-${at}`)));
    const pools = [pool("general"), pool("gpu", taint("gpu")), pool("spot", taint("spot", "NoExecute")), ...others, tall];
    write(folder, `clusters/${city}/pools.yaml`, eksctl(city, pools.filter(({ name }) => name !== without)));
    const train = deployment("train", { nodeSelector: { pool: "gpu" }, tolerations: city === "berlin" ? [] : [taint("gpu")] });
    const batch = deployment("batch", { tolerations: [{ ...taint("spot", "NoExecute"), tolerationSeconds: 30 }] });
    write(folder, `clusters/${city}/apps.yaml`, ...range(30).map((at) => deployment(`web-${at}`)), train, batch);
  }
  write(folder, "shared/report.yaml", deployment("report", { nodeSelector: { pool: "accra-0" }, tolerations: [taint("lane-0")] }));
  return folder;
}

function pageOf(folder, command) {
  const file = join(folder, "..", "page.html");
  const { status } = spawnSync(binary, [...command.split(" "), "--format=html", `--output=${file}`, "--quiet"], { cwd: folder });
  return { file, status };
}

/** Whether the middle of an element is on the screen, with nothing over it. */
const isInSight = (locator) =>
  locator.evaluate((one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
    return corners.every(([x, y]) => one.contains(document.elementFromPoint(x, y)));
  });
const shownRows = (page) => page.locator("tbody th b").allTextContents();
const rowIn = (page, city, name) => page.getByRole("table", { name: city }).locator("tbody tr", { hasText: name });
const scroll = (page, x, y) => page.locator("main").evaluate((main, by) => main.scrollBy(...by), [x, y]);

for (const [name, start] of [["Chromium", launch], ["Firefox", launchFirefox]]) {
  const browser = await start();
  after(() => browser.close());
  async function open(command = "place", { folder = repository(), width = 1000, height = 600 } = {}) {
    const { file, status } = pageOf(folder, command);
    const page = await browser.newPage({ viewport: { width, height } });
    await page.goto(pathToFileURL(file).href);
    return { page, status, file };
  }

  describe(name, () => {
    test("a guess shows as one, and is no problem", async () => {
      const { page } = await open();
      assert.match(await rowIn(page, "cairo", "report").innerText(), /a guess/);
      await page.getByLabel("Problems only").check();
      assert.deepEqual(await shownRows(page), ["Deployment/train"]);
      assert.deepEqual(await page.locator("thead h2").allTextContents(), ["Cluster berlin"]);
    });

    test("the index and the filter lead to a cluster, and the filter to a pool", async () => {
      const { page } = await open();
      await screenshot(page, `clusters-${name}`);
      assert.match(await page.getByRole("navigation").innerText(), /Cluster berlin 1 problem/);
      await page.getByRole("link", { name: "Cluster hanoi" }).click();
      assert.ok(await isInSight(page.getByRole("heading", { name: "Cluster hanoi" })));
      await page.getByLabel("Filter").fill("izmir");
      assert.equal(await page.getByRole("status").innerText(), "33 of 330 rows");
      await page.getByLabel("Filter").fill("cairo gpu");
      assert.deepEqual(await shownRows(page), ["Deployment/train"]);
    });

    test("the name of the cluster and its pools stay in sight", async () => {
      const { page } = await open();
      await rowIn(page, "delhi", "web-25").scrollIntoViewIfNeeded();
      await scroll(page, 5000, 0);
      const table = page.getByRole("table", { name: "delhi" });
      await screenshot(page, `scrolled-${name}`);
      assert.ok(await isInSight(table.getByRole("heading")));
      assert.ok(await isInSight(table.locator("thead th").last()));
    });

    test("the focused cell is in sight on a phone, under a tall heading too", async () => {
      const { page } = await open("place clusters/accra", { width: 390, height: 700 });
      await page.locator("tbody button").first().focus();
      for (const [key, times] of [["ArrowRight", 11], ["ArrowDown", 20], ["ArrowUp", 20], ["ArrowLeft", 11]]) {
        for (const step of range(times)) {
          await page.keyboard.press(key);
          assert.ok(await isInSight(page.locator(":focus")), `${key} ${step}`);
        }
        await screenshot(page, `phone-${name}-${key}`);
      }
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });

    test("a long taint breaks only between its parts, and can be read whole on a phone", async () => {
      const { page } = await open("place clusters/accra", { width: 390, height: 700 });
      const long = page.locator("thead th").last().locator("small").first();
      await scroll(page, 5000, 400);
      assert.ok(await isInSight(long));
      const brokenWords = await long.evaluate((small) => {
        const words = [...small.childNodes].flatMap((node) => [...(node.data ?? "").matchAll(/\w+/g)].map((word) => [node, word]));
        return words.filter(([node, word]) => {
          const range = new Range();
          range.setStart(node, word.index);
          range.setEnd(node, word.index + word[0].length);
          return new Set([...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top)).size > 1;
        }).length;
      });
      assert.equal(brokenWords, 0);
    });

    test("a run that fails says so at the top", async () => {
      const folder = repository();
      writeFileSync(join(folder, "clusters/cairo/broken.yaml"), "apiVersion: v1\ntolerations: [\n");
      const { page, status } = await open("place", { folder });
      assert.equal(status, 2);
      assert.ok(await isInSight(page.getByRole("alert")));
      assert.match(await page.getByRole("alert").innerText(), /incomplete[^]*not judged[^]*cairo\/broken.yaml/);
    });

    test("a removed pool marks the row that it strands", async () => {
      const folder = repository("gpu");
      cpSync(repository(), join(folder, "../before"), { recursive: true });
      const { page } = await open("diff ../before .", { folder });
      assert.match(await rowIn(page, "accra", "train").innerText(), /Can run nowhere[^]*loses pool gpu, which is removed/);
    });

    test("an eviction is no harmless move, and warnings come before infos", async () => {
      const folder = repository();
      cpSync(folder, join(folder, "../before"), { recursive: true });
      const file = join(folder, "clusters/accra/pools.yaml");
      const [general, gpu, ...others] = JSON.parse(readFileSync(file, "utf8")).managedNodeGroups;
      const evicting = (one) => ({ ...one, taints: [...one.taints, taint("new", "NoExecute")] });
      write(folder, "clusters/accra/pools.yaml", eksctl("accra", [evicting(general), evicting(gpu), pool("spare"), ...others]));
      const { page } = await open("diff ../before .", { folder });
      const severities = await page.locator(".findings strong").allTextContents();
      assert.deepEqual([severities.at(0), severities.at(-1)], ["warning", "info"]);
      const [evictions, harmless] = (await page.locator(".text").first().innerText()).split("Evictions")[1].split("Harmless moves");
      assert.match(evictions, /Loses pool general and is evicted/);
      assert.doesNotMatch(harmless, /evicted/);
    });

    test("a what-if is called one, and a stay has its time", async () => {
      const { page } = await open("place clusters/accra --node general --taint drain=yes:NoSchedule");
      assert.match(await page.locator(".notice").innerText(), /what-if: --taint drain=yes:NoSchedule on general/);
      await rowIn(page, "accra", "batch").getByRole("button").first().click();
      assert.match(await page.getByRole("dialog").innerText(), /drain=yes:NoSchedule, which only the what-if adds\s+No toleration/);
      await page.keyboard.press("Escape");
      await rowIn(page, "accra", "batch").getByRole("button", { name: "for 30 s" }).click();
      assert.match(await page.getByRole("dialog").innerText(), /evicted after 30 s/);
    });

    test("a filter shows its first matches, and a ticked box still applies after going back", async () => {
      const { page, file } = await open();
      await scroll(page, 300, 6000);
      await page.getByLabel("Filter").fill("deployment");
      assert.ok(await isInSight(page.locator("tbody button").first()));
      await page.getByLabel("Problems only").check();
      writeFileSync(`${file}.other.html`, "<p>Another page");
      await page.goto(pathToFileURL(`${file}.other.html`).href);
      await page.evaluate(() => history.back());
      await page.getByRole("status").filter({ hasText: /^1 of/ }).waitFor();
      assert.ok(await page.getByLabel("Problems only").isChecked());
    });

    test("a reason has the cluster, the label that fails, what is assumed, and the toleration to add", async () => {
      const { page } = await open();
      const reason = async (row, column) => {
        await row.getByRole("button").nth(column).click();
        const text = await page.getByRole("dialog").innerText();
        await page.keyboard.press("Escape");
        return text;
      };
      assert.match(await reason(rowIn(page, "berlin", "train"), 0), /Cluster berlin[^]*selects pool=gpu[^]*The pool has pool=general/);
      assert.match(await reason(rowIn(page, "berlin", "train"), 1), /Add this to spec.template.spec.tolerations:\s+clusters\/berlin\/apps.yaml:\d+\s+- key: gpu/);
      assert.match(await reason(rowIn(page, "berlin", "report"), 0), /Assumed: it goes to this cluster/);
    });

    test("on paper every pool is within the page", async () => {
      const { page } = await open("place clusters/accra", { width: 700 });
      await page.evaluate(() => {
        for (const sheet of document.styleSheets) for (const rule of sheet.cssRules) if (rule.media?.mediaText === "print") rule.media.mediaText = "all";
        dispatchEvent(new Event("beforeprint"));
      });
      const edges = await page.locator("thead th:has(b)").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
      assert.deepEqual([edges.length, edges.filter((right) => right > 700)], [12, []]);
    });

    test("600 workloads by 600 pools make a small page, whose last row the filter finds", async () => {
      const folder = join(copyOf("change"), "large");
      write(folder, "pools.yaml", eksctl("large", range(600).map((at) => pool(`p${at}`, taint(`t${at}`)))));
      write(folder, "apps.yaml", ...range(600).map((at) => deployment(`w${at}`, { nodeSelector: { pool: `p${at}` } })));
      const { page, file } = await open("place", { folder });
      assert.ok(statSync(file).size < 3_000_000, `${statSync(file).size} bytes`);
      await page.getByLabel("Filter").fill("w599");
      assert.deepEqual(await shownRows(page), ["Deployment/w599"]);
    });
  });
}
