import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { example } from "./harness/scratch";
import { openWorkbench } from "./harness/workbench";

const OVERLAY = "overlays/gnss-drift.overlay.json";

let editor;
beforeAll(async () => {
  editor = await openWorkbench({
    files: {
      "episodes/bare.json": example("episodes/survey-07.json").replace('"intent": "', '"intent": "bare '),
      "overlays/broken.overlay.json": example("overlays/phantom-crane.overlay.json").replace(
        /"end_turn": \d+/,
        '"end_turn": 70',
      ),
    },
  });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

const row = (text) => editor.page.locator(".sidebar .monaco-list-row", { hasText: text }).first();

test("the timeline compares agents, and reveals turns by mouse and keyboard", async () => {
  await editor.open("overlays/slice-starvation.overlay.json");
  await editor.run("SecBench: Show Timeline");
  const timeline = editor.webview();
  await expect
    .poll(() => timeline.locator(".scores tbody th").allInnerTexts())
    .toEqual(["baseline", "always-alert", "ideal (ceiling)"]);
  expect(await timeline.locator(".event").count()).toBe(2);
  expect(await timeline.locator(".gauge.attack").count()).toBeGreaterThan(0);
  await editor.screenshot("timeline");

  await timeline.getByRole("button", { name: /^Turn 8,/ }).click();
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 8,');
  await editor.page.keyboard.press("Home");
  await editor.page.keyboard.press("ArrowRight");
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 2,');
  expect(await timeline.locator(":focus").innerText()).toBe("2");

  await timeline.getByRole("radio", { name: "always-alert" }).check();
  await expect.poll(editor.gutterIcons).toContain("false-alarm");
});

test("the timeline follows the theme and may load nothing", async () => {
  await editor.open(OVERLAY);
  await editor.run("SecBench: Show Timeline");
  const event = editor.webview().locator(".event div");
  const colour = () => event.evaluate((bar) => getComputedStyle(bar).color);
  const dark = await colour();
  await editor.run("Preferences: Color Theme");
  await editor.pick("Light Modern");
  await expect.poll(colour).not.toBe(dark);
  await editor.screenshot("timeline-light");

  const blocked = await event.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => resolve(effectiveDirective));
        new Image().src = `${location.origin}/favicon.ico`;
      }),
  );
  expect(blocked).toBe("img-src");
  await editor.run("Preferences: Color Theme");
  await editor.pick("Dark Modern");
});

test("a lens opens what the agent sees, and the diff follows typing", async () => {
  const inserted = () => editor.texts(".monaco-diff-editor .modified .view-line");
  await editor.open(OVERLAY);
  await editor.lens("What the agent sees").click();
  await expect.poll(inserted).toContain('"gnss": "degraded",');
  await editor.screenshot("observation");

  await editor.focus("gnss-drift.overlay.json");
  await editor.select("degraded");
  await editor.page.keyboard.insertText("offline");
  await expect.poll(inserted).toContain('"gnss": "offline",');
});

test("an episode without an overlay offers a new one, which is evaluated at once", async () => {
  await editor.open("episodes/bare.json");
  await editor.run("SecBench: Evaluate Episode");
  await editor.page.locator(".notification-toast").getByRole("button", { name: "New Overlay" }).click();
  await editor.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
  await editor.screenshot("threat-picker");
  await editor.pick("drift gnss", "gnss_spoofing");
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
  await replay.getByRole("button", { name: "Insert Threat" }).click();
  await row(/gnss_meaconing\s*1 overlay/).waitFor();
  await expect.poll(() => editor.texts(".view-line")).toContain('"id": "atk-2",');
  await editor.screenshot("threats");
});

test("overlays are tests of the chosen agent", async () => {
  const state = (name) => row(name).getAttribute("aria-label");
  await editor.run("Testing: Focus on Test Explorer View");
  await row("overlays").click();
  await editor.run("Test: Run All Tests");
  await expect.poll(() => state("gnss-drift")).toContain("Passed");
  await expect.poll(() => state("broken")).toContain("Errored");

  await editor.run("SecBench: Choose Agent");
  await editor.pick("recorded");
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
    .toContainEqual(expect.stringMatching(/^Checked \d+ overlays: 1 error and 0 warnings\.$/));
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
  await editor.page.locator(".getting-started-step", { hasText: "Write your own overlay" }).click();
  await editor.page.locator(".getting-started-step .monaco-button", { hasText: "New Overlay" }).click();
  await editor.pick("gnss_jamming");
  await expect.poll(editor.labels).toContain("◆ gnss_jamming");
});
