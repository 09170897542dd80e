// The page of `--format html`, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, copyOf, launch, screenshot } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function open(folder, command, options = {}) {
  execFileSync(binary, [...command.split(" "), "--format=html", "--output=page.html", "--quiet"], { cwd: folder });
  const page = await browser.newPage({ viewport: { width: 1000, height: 440 }, ...options });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  return { page, requests };
}

const shownRows = (page) => page.locator("tbody tr:visible th b").allTextContents();

test("problems come first, and the filters narrow the rows", async () => {
  const { page } = await open(join(copyOf("change"), "new"), "place");
  await screenshot(page, "place");
  assert.deepEqual(await shownRows(page), ["StatefulSet/orders", "DaemonSet/logs", "Deployment/train", "Deployment/web"]);
  await page.getByLabel("Filter").fill("deployment TRA");
  assert.deepEqual(await shownRows(page), ["Deployment/train"]);
  await page.getByLabel("Filter").fill("");
  await page.getByLabel("Problems only").check();
  assert.deepEqual(await shownRows(page), ["StatefulSet/orders", "DaemonSet/logs"]);
});

test("the keyboard alone opens a cell, which names both lines", async () => {
  const { page } = await open(join(copyOf("change"), "new"), "place");
  for (const key of ["Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  const detail = await page.getByRole("dialog").innerText();
  assert.match(detail, /DaemonSet\/logs on gpu[^]*sku=gpu:NoSchedule\s+pools.yaml:23[^]*Tolerated by sku\s+logs.yaml:8/);
  for (const key of ["Escape", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await page.getByRole("dialog").innerText(), /logs on db[^]*Taint dedicated=db:NoExecute[^]*No toleration matches/);
});

test("a name stays text, and nothing is loaded", async () => {
  const [folder, name] = [copyOf("change"), "<img src=x>|a</script>"];
  for (const file of ["old/apps.yaml", "new/apps.yaml"].map((path) => join(folder, path))) {
    writeFileSync(file, readFileSync(file, "utf8").replace("name: orders", `name: "${name}"`));
  }
  const { page, requests } = await open(folder, "diff old new --fail-on=never");
  await page.getByLabel("Filter").fill("<img");
  assert.deepEqual(await shownRows(page), [`StatefulSet/${name}`]);
  await page.getByRole("button", { name: "taint evicted" }).click();
  const detail = await page.getByRole("dialog").innerText();
  assert.ok(detail.includes(name) && detail.includes("This change evicts it at once"), detail);
  assert.deepEqual([await page.locator("img").count(), requests.length], [0, 1]);
});

test("it follows dark mode", async () => {
  const paper = async (colorScheme) => {
    const { page } = await open(copyOf("change"), "place new", { colorScheme });
    return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  };
  assert.deepEqual([await paper("light"), await paper("dark")], ["rgb(255, 255, 255)", "rgb(15, 20, 26)"]);
});
