// What the browser tests share. They need `chromium` and `firefox` on PATH, and TAINTLINT or a debug build.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium, firefox } from "playwright-core";

export const repo = resolve(import.meta.dirname, "../..");
export const binary = process.env.TAINTLINT ?? join(repo, "target/debug/taintlint");

const scratch = mkdtempSync(join(tmpdir(), "taintlint-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A copy of a fixture, which is removed when the tests end. */
export function copyOf(fixture) {
  const folder = mkdtempSync(join(scratch, "a"));
  cpSync(join(repo, "fixtures", fixture), folder, { recursive: true });
  return folder;
}

export function which(program) {
  return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

export function launch() {
  return chromium.launch({ executablePath: which("chromium"), args: ["--disable-quic"] });
}

/** The channel has Playwright drive Mozilla's own build. From 1.65 on, Playwright sends it a command that it lacks. */
export function launchFirefox() {
  // Playwright does not notice a page that comes back from the cache.
  const firefoxUserPrefs = { "browser.sessionhistory.max_total_viewers": 0 };
  return firefox.launch({ executablePath: which("firefox"), channel: "moz-firefox", firefoxUserPrefs });
}

/** Saves a picture, if TAINTLINT_SCREENSHOTS names a folder for them. */
export async function screenshot(page, name) {
  const folder = process.env.TAINTLINT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
