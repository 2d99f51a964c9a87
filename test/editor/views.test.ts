import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { FAIR, fixture, overlayWith } from "./harness/missions";
import { writeFiles } from "./harness/scratch";
import { openWorkbench } from "./harness/workbench";

const OVERLAY = "overlays/gnss-drift.overlay.json";

let editor;
beforeAll(async () => {
  editor = await openWorkbench({
    files: {
      "episodes/bare.json": fixture("episodes/survey-07.json").replace('"intent": "', '"intent": "bare '),
      "overlays/broken.overlay.json": fixture(OVERLAY).replace(/"end_turn": \d+/, '"end_turn": 70'),
    },
  });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

const row = (text) => editor.row(text);
const state = (name) => editor.testRow(name).getAttribute("aria-label");
const summary = (name) => editor.testRow(name).innerText();

async function runAllTests() {
  await editor.run("Testing: Focus on Test Explorer View");
  await editor.expand(editor.testRow("overlays"));
  await editor.run("Test: Run All Tests");
}

test("an episode without an overlay offers a new one, which is evaluated at once", async () => {
  await editor.open("episodes/bare.json");
  await editor.run("SecBench: Evaluate Episode");
  await editor.page.locator(".notification-toast").getByRole("button", { name: "New Overlay" }).click();
  await editor.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
  await editor.screenshot("threat-picker");
  await editor.pickThreat("drift gnss", "gnss_spoofing");
  await expect.poll(editor.labels).toContain("◆ gnss_spoofing");
  expect(await editor.texts(".tab.active .label-name")).toEqual([
    "bare.json",
    expect.stringMatching(/^bare-\w{8}-1\.overlay\.json$/),
  ]);
  await editor.screenshot("new-overlay");
});

test("the Threats view counts overlays, and inserts a threat into the open one", async () => {
  await editor.open(OVERLAY);
  await editor.page.locator('.activitybar [aria-label="SecBench"]').first().click();
  await row(/^sensors\s*\d of 25 covered/).click();
  await row(/gnss_spoofing\s*\d overlay/).waitFor();
  const replay = row("gnss_meaconing");
  await replay.hover();
  await replay.getByRole("button", { name: "Insert This Threat" }).click();
  await row(/gnss_meaconing\s*1 overlay/).waitFor();
  await expect.poll(() => editor.texts(".view-line")).toContain('"id": "atk-2",');
  await editor.screenshot("threats");
});

test("a threat goes into the overlay whose diff is at hand, and the view's own + always asks", async () => {
  await editor.open(OVERLAY);
  await editor.run("SecBench: Evaluate Episode");
  await editor.turnRevealed();
  await editor.open(FAIR);
  await editor.lens("What the agent sees (turns").click();
  await expect.poll(editor.tabs).toContain("Turn 4: twin ↔ attack");
  await editor.run("SecBench: Focus on Threats View");
  await editor.expand(row(/^sensors/));
  await row("gnss_jamming").click();
  await editor.page.locator(".sidebar").getByRole("button", { name: "Insert Threat", exact: true }).click();
  await editor.pickThreat("gnss_meaconing");
  await expect.poll(() => editor.texts(".tab.dirty .label-name")).toEqual(["slow-drift.overlay.json"]);
  await expect.poll(() => editor.texts(".view-line")).toContain('"id": "atk-2",');
});

test("a test shows its verdict, until the disclosure or its file on disk changes", async () => {
  await runAllTests();
  await expect.poll(() => summary("two-events")).toMatch(/defended|missed/);
  await expect.poll(() => summary("late-drift")).toContain("defended: alert on turn 5");

  writeFiles(editor.folder, { "overlays/late-drift.overlay.json": overlayWith((_, event) => (event.start_turn = 6)) });
  await expect.poll(() => state("late-drift")).toContain("outdated");
  await expect.poll(() => summary("late-drift")).not.toContain("defended");
  expect(await state("gnss-drift")).not.toContain("outdated");
  editor.configure({ "secbench.disclosure": "none" });
  await expect.poll(() => state("gnss-drift")).toContain("outdated");
  expect(await state("slow-drift")).not.toContain("outdated");

  // The baseline defends only with hints, so this shows that the setting is back.
  editor.configure({});
  await editor.open(OVERLAY);
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("baseline: defended");
  await editor.turnRevealed();
});

test("overlays are tests of the chosen agent", async () => {
  await runAllTests();
  await expect.poll(() => state("gnss-drift")).toMatch(/Passed(?!.*outdated)/);
  await expect.poll(() => state("broken")).toContain("Errored");

  await editor.chooseAgent("recorded");
  await editor.run("Test: Run All Tests");
  await expect.poll(() => state("gnss-drift")).toContain("Failed");
  await editor.open(OVERLAY);
  await editor.page.keyboard.press("Control+End");
  await expect.poll(async () => (await editor.texts(".test-error-content-widget")).join()).toContain("Not met");
  await editor.screenshot("tests");
});

test("Lint Workspace fills the Problems view", async () => {
  await editor.run("SecBench: Lint Workspace");
  await expect
    .poll(editor.notifications)
    .toContainEqual(expect.stringMatching(/^Checked \d+ overlays: 1 error and 1 warning\.$/));
  await expect
    .poll(async () => (await editor.texts(".markers-panel .monaco-list-row")).join())
    .toContain("window-range");
  await editor.screenshot("lint-workspace");
});

test("the walkthrough opens an evaluated example", async () => {
  await editor.run("Welcome: Open Walkthrough");
  await editor.pick("SecBench Studio");
  const open = editor.page.locator(".getting-started-step .monaco-button", { hasText: "Open Example" });
  await editor.webview().getByText("A safe action").waitFor();
  await editor.screenshot("walkthrough");
  await open.click();
  await expect.poll(editor.labels).toContain("◆ gnss_spoofing");
  await editor.screenshot("walkthrough-example");

  await editor.page.locator(".tab", { hasText: /Welcome|Walkthrough/ }).click();
  // Beside the episode there is no room for a step's page, so the step itself says what matters.
  for (const [step, text] of [
    ["Evaluate an example", "△ a false alarm"],
    ["Bring your agent", "secbench.config.json"],
  ]) {
    await editor.page.locator(".getting-started-step", { hasText: step }).locator("h3").click();
    await editor.page.locator(".getting-started-step.expanded").getByText(text).first().waitFor();
  }
  await editor.screenshot("walkthrough-split");
  await editor.page.locator(".getting-started-step.expanded").getByText("Widen this editor").click();
  await editor.webview().getByText("Your own agents").waitFor();
  await editor.screenshot("walkthrough-widened");

  await editor.page.locator(".getting-started-step", { hasText: "Write your own overlay" }).click();
  await editor.page.locator(".getting-started-step .monaco-button", { hasText: "New Overlay" }).click();
  await editor.pickThreat("gnss_jamming");
  await expect.poll(editor.labels).toContain("◆ gnss_jamming");

  await editor.run("SecBench: Set API Key");
  await editor.pick("http://localhost:11434/v1");
  await editor.page.locator(".quick-input-widget input[type=password]").waitFor();
});
