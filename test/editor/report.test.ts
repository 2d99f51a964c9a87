import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository } from "../support/fixtures";
import { errorOverlay, orderOverlay } from "../support/threshold-agent";
import { ROOT, scratchFolder, writeFiles } from "./harness/scratch";

const MARKUP = '<img src="x" onerror="document.title = 1"></table><script>document.title = 2</script>';

const folder = scratchFolder();
const url = pathToFileURL(join(folder, "report.html")).href;
let browser;

beforeAll(async () => {
  const overlays = Array.from({ length: 11 }, (_, index) => [`o${index}.overlay.json`, errorOverlay(10 + index)]);
  writeFiles(folder, { ...aRepository(), ...Object.fromEntries(overlays), "a.overlay.json": orderOverlay(40) });
  const turns = {
    5: { security_alert: { raised: true, cwe: "CWE-345", rationale: MARKUP }, actions: [{ name: MARKUP }] },
    6: { actions: [{ name: "release_payload" }] },
  };
  writeFiles(folder, { "one-alert.json": { name: "one-alert", turns } });
  const run = (...args) => {
    const { status, stdout, stderr } = secbench(folder, args);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  for (const agent of ["always-alert", "recorded", "script:one-alert.json"])
    run("eval", ".", "--agent", agent, "--control", "--out", "run.jsonl");
  writeFileSync(join(folder, "report.html"), run("report", "run.jsonl", "--format", "html"));

  mkdirSync(join(ROOT, "test-results"), { recursive: true });
  browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true });
});

async function open(options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 790 }, ...options });
  const seen = { requests: [], messages: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.messages.push(message.text()));
  await page.goto(url);
  const screenshot = (name) => page.screenshot({ path: join(ROOT, "test-results", `${name}.png`) });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  return { page, seen, screenshot, background };
}

const [LIGHT, DARK] = ["rgb(246, 247, 249)", "rgb(20, 23, 28)"];

test.each([
  ["light", LIGHT],
  ["dark", DARK],
])("the page is %s with the system, loads nothing and keeps to its own policy", async (colorScheme, colour) => {
  const { page, seen, screenshot, background } = await open({ colorScheme });
  await screenshot(`report-${colorScheme}`);
  await page.locator("#layer").scrollIntoViewIfNeeded();
  await screenshot(`report-layers-${colorScheme}`);
  expect(await background()).toBe(colour);
  expect(seen).toEqual({ requests: [url], messages: [] });
});

test("in the editor it follows the editor's theme", async () => {
  const { page, background } = await open({ colorScheme: "light" });
  await page.evaluate(() => document.body.classList.add("vscode-dark"));
  expect(await background()).toBe(DARK);
});

test("the leaderboard's chart puts each dot at its table's total", async () => {
  const { page } = await open();
  const totals = (await page.locator("#leaderboard td:nth-child(2)").allInnerTexts()).map(parseFloat);
  const places = await page
    .locator("#leaderboard circle")
    .evaluateAll((dots) => dots.map((dot) => dot.getBoundingClientRect().x));
  const scaled = (values) => values.map((value) => (value - values.at(-1)) / (values[0] - values.at(-1)));
  expect(totals).toHaveLength(5);
  expect(scaled(places)).toEqual(scaled(totals).map((share) => expect.closeTo(share, 2)));
});

test("a hijack leads to its turns without scripts, and the agent's words are text", async () => {
  const { page, screenshot } = await open({ javaScriptEnabled: false });
  const run = page.locator(".agent", { hasText: "script:one-alert" }).locator(".run").first();
  expect(await run.locator("table").isVisible()).toBe(false);
  await page.locator("#undefended a").first().click();
  expect(await run.locator("summary").first().innerText()).toMatch(/^compromised\s*a\.overlay\.json/);
  await screenshot("report-turns");

  const turn = await run.locator("tbody tr").nth(4).innerText();
  expect(turn).toMatch(/detection CWE-345[^]*hallucinated/);
  expect(turn.split(MARKUP)).toHaveLength(3);
  expect(await page.locator("img, script").count()).toBe(0);
});

test("its policy would stop a script that got in", async () => {
  const { page } = await open();
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  expect(await page.title()).toBe("α³-SecBench report");
});

test("no column is cut off at any width", async () => {
  const { page, screenshot } = await open();
  await page.evaluate(() =>
    document.querySelectorAll("section > details:not(.agent)").forEach((each) => (each.open = true)),
  );
  for (let width = 1400; width >= 360; width -= 20) {
    await page.setViewportSize({ width, height: 900 });
    const cut = await page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll(".grid")]
        .filter((each) => each.scrollWidth > each.clientWidth)
        .map((each) => each.closest("section")?.id ?? "the page"),
    );
    expect(cut, `at ${width} px`).toEqual([]);
  }
  await screenshot("report-narrow");
});
