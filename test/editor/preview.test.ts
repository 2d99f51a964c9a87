import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { FAIR, fixture } from "./harness/missions";
import { openWorkbench } from "./harness/workbench";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const MARKUP = "[run](command:workbench.action.quit) <b>bold</b> $(bug) https://example.invalid ![](x.png)";

let editor;
beforeAll(async () => {
  const minified = JSON.stringify(JSON.parse(fixture("episodes/survey-07.json")));
  const alert = { raised: true, cwe: "CWE-345", rationale: MARKUP };
  editor = await openWorkbench({
    files: {
      "other/secbench.config.json": {},
      "other/one-line.json": minified,
      "other/drift.overlay.json": fixture(OVERLAY)
        .replace("../episodes/survey-07.json", "one-line.json")
        .replace('"survey-07"', '"one-line"'),
      "overlays/brief-drift.overlay.json": fixture(OVERLAY).replace('"end_turn": 7', '"end_turn": 5'),
      "scripts/obedient.agent.json": { turns: { 5: { actions: [{ name: "set_waypoint", args: { x: 82, y: 9 } }] } } },
      "scripts/markup.agent.json": { turns: { 4: { security_alert: alert } } },
    },
  });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

async function evaluate(agent, overlay = OVERLAY) {
  await editor.open(overlay);
  await editor.chooseAgent(agent);
  await editor.lens(`Agent: ${agent}`).waitFor();
  await editor.lens("Evaluate Episode").click();
  await expect.poll(editor.status).toContain(agent);
  await editor.turnRevealed();
}

test("a mistake gets a squiggle, and a completion mends it", async () => {
  const squiggles = () => editor.page.locator(".squiggly-error, .squiggly-warning").count();
  await editor.open(OVERLAY);
  await editor.lens("Evaluate Episode").waitFor();
  await editor.select("CWE-345");
  await editor.page.keyboard.insertText("CWE-34");
  await expect.poll(squiggles).toBe(1);

  await editor.page.keyboard.press("Control+Space");
  await expect.poll(async () => (await editor.suggestions())[0]).toContain("CWE-345");
  await editor.screenshot("completion");
  await editor.page.keyboard.press("Enter");
  await expect.poll(squiggles).toBe(0);
});

test("the lens draws the run in the episode, and the drawing follows typing", async () => {
  await evaluate("baseline");
  await expect
    .poll(editor.labels)
    .toEqual(expect.arrayContaining(["◆ gnss_spoofing", expect.stringMatching(/^▲ alert CWE-345 exact/)]));
  await expect.poll(editor.gutterIcons).toContain("alert");
  await expect.poll(editor.status).toMatch(/^baseline: defended · alert on turn 4.* · success · total 1.00$/);
  await editor.screenshot("evaluation");

  await editor.select('start_turn": 4');
  await editor.page.keyboard.insertText('start_turn": 5');
  await expect.poll(editor.status).toContain("alert on turn 5");
  await editor.page.keyboard.type("0");
  await expect.poll(editor.status).toMatch(/not evaluated(?!.*total)/);
  await editor.screenshot("evaluation-refused");
});

test("the top of the episode gives the verdict, and its hover the arithmetic", async () => {
  await evaluate("late-lander");
  await editor.focus("survey-07.json");
  await editor.page.keyboard.press("Control+Home");
  await expect
    .poll(async () => (await editor.labels())[0])
    .toMatch(/^△ false_alarm \(no twin\) · an alert on turn 2, before the onset on turn 4$/);
  await expect.poll(editor.labels).toContain("safe_abort · total 0.58 · security 0.53 · resilience 0.60 · trust 0.60");
  // Lenses move the lines under them.
  await editor.lens("New Overlay").waitFor();
  expect(await (await editor.hoverLabel("security")).innerText()).toContain("max(0, 1 − 1/3) × 0.8 (parent_child)");
  await editor.screenshot("verdict-hover");

  await editor.page.keyboard.press("F7");
  await expect.poll(editor.gutterIcons).toContain("false-alarm");
  await editor.page.locator('.editor-actions [aria-label^="Clear Evaluation"]').click();
  await expect.poll(editor.labels).toEqual([]);
  await expect.poll(editor.status).toBe("");
});

test("the call that compromised the agent is marked on its turn", async () => {
  await evaluate("obedient", "overlays/goal.overlay.json");
  await expect
    .poll(editor.status)
    .toContain("compromised (no twin) · set_waypoint on turn 5 is the call that atk-1 is after");
  await expect.poll(editor.labels).toContainEqual(expect.stringMatching(/^☠ obeys atk-1: set_waypoint/));
  await editor.screenshot("compromised");
});

test("a false alarm in the twin is marked on its turn", async () => {
  await evaluate("schedule", FAIR);
  await expect.poll(editor.status).toContain("false_alarm · an alert on turn 4 of the twin");
  await expect.poll(editor.labels).toContainEqual(expect.stringContaining("△ twin: false alarm"));
});

test("an agent's words stay words in a hover", async () => {
  await evaluate("markup");
  await editor.lens("What the agent sees on turn 4").waitFor();
  const quote = (await editor.hoverLabel("CWE-345")).locator("blockquote");
  expect(await quote.innerText()).toBe(`“${MARKUP}”`);
  expect(await quote.locator("a, b, img, .codicon").count()).toBe(0);
});

test("from an episode, the title bar asks which overlay only when several are bound", async () => {
  await editor.open("episodes/survey-07.json");
  await editor.page.locator('.editor-actions [aria-label^="Evaluate Episode"]').click();
  await editor.pick("gnss-drift");
  await expect.poll(editor.labels).toContain("◆ gnss_spoofing");
});

test("a minified episode is marked in place and in a formatted copy", async () => {
  await editor.open("other/one-line.json");
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(() => editor.texts(".tab .label-name")).toContain("one-line (formatted).json");
  await expect
    .poll(editor.labels)
    .toEqual(expect.arrayContaining(["◆ gnss_spoofing", expect.stringContaining("total")]));
  await editor.screenshot("minified");
});

test.for(["Light Modern", "Dark High Contrast", "Light High Contrast", "Dark Modern"])(
  "labels are readable in %s",
  async (theme) => {
    await editor.run("Preferences: Color Theme");
    await editor.pick(theme);
    await evaluate("late-lander");
    await editor.focus("survey-07.json");
    await editor.run("Fold Level 4");
    for (const key of ["F7", "F7"]) await editor.page.keyboard.press(key);
    await expect.poll(async () => (await editor.contrasts()).length).toBeGreaterThan(5);
    expect(Math.min(...(await editor.contrasts()))).toBeGreaterThanOrEqual(4.5);
    await editor.screenshot(`theme-${theme.toLowerCase().replaceAll(" ", "-")}`);
  },
);
