import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { EPISODE, FAIR, fixture, HINTED, overlayWith } from "./harness/missions";
import { openWorkbench } from "./harness/workbench";

const NAMES = ["gpt-3.5-turbo__sc-0001", "gpt-4.1-mini__sc-0002", "gpt-4.5__sc-0003"];
const DRAFTS = ["clicked", "threat", "typed", "hasty", "stale"];
const draft = (name) => `drafts/${name}.overlay.json`;

const files = Object.fromEntries([
  ...NAMES.map((name) => [`episodes/${name}.json`, fixture(EPISODE).replace('"intent": "', `"intent": "${name} `)]),
  ...DRAFTS.map((name) => [draft(name), fixture(HINTED)]),
  [draft("ghost"), overlayWith((_, event) => (event.cwe = { primary: "CWE-99999", secondary: ["CWE-345"] }))],
]);

let editor;
beforeAll(async () => {
  editor = await openWorkbench({ files });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

async function suggestInPlaceOf(overlay, text) {
  await editor.open(overlay);
  // A list that opens before the server has started stays without its items.
  await editor.lens("Evaluate Episode").waitFor();
  await editor.select(text);
  await editor.page.keyboard.press("Delete");
  await editor.page.keyboard.press("Control+Space");
  await expect.poll(async () => (await editor.suggestions()).length).toBeGreaterThan(2);
}

const suggestion = (text) => editor.page.locator(".suggest-widget .monaco-list-row", { hasText: text }).first();

test("an episode that is clicked is bound whole", async () => {
  await suggestInPlaceOf(draft("clicked"), "survey-07");
  await editor.screenshot("episode-completion");
  await suggestion(NAMES[2]).click();
  expect((await editor.saved(draft("clicked"))).episode_ref).toMatchObject({
    episode_id: NAMES[2],
    path: `../episodes/${NAMES[2]}.json`,
  });
  expect(secbench(editor.folder, ["lint", draft("clicked")]).status).toBe(0);
});

test("a threat that is clicked brings its weakness and the selection", async () => {
  await editor.open(draft("threat"));
  await editor.select('type": "gnss_spoofing');
  await editor.page.keyboard.insertText('type": "gnss_');
  await editor.page.keyboard.press("Control+Space");
  await suggestion("gnss_meaconing").click();
  const { attack_plan, selection } = await editor.saved(draft("threat"));
  expect([attack_plan[0].cwe.primary, selection.threat]).toEqual(["CWE-294", "gnss_meaconing"]);
});

test("the list of episodes follows a name through its dots and digits", async () => {
  await suggestInPlaceOf(draft("typed"), "survey-07");
  await editor.page.keyboard.type("gpt-4.", { delay: 150 });
  await expect.poll(editor.suggestions).toEqual(NAMES.slice(1));
  await editor.page.keyboard.type("1");
  await expect.poll(editor.suggestions).toEqual([NAMES[1]]);
  await editor.page.keyboard.press("Enter");
  expect((await editor.saved(draft("typed"))).episode_ref.path).toBe(`../episodes/${NAMES[1]}.json`);
});

test.for([
  { fault: "breaks no string", name: "hasty", before: "gpt-4.", key: "5", meant: NAMES[2] },
  { fault: "binds no wrong episode", name: "stale", before: "u", key: "rv", meant: "survey-07" },
])("Enter before the list has caught up with the typing $fault", async ({ name, before, key, meant }) => {
  await suggestInPlaceOf(draft(name), "survey-07");
  await editor.page.keyboard.type(before, { delay: 150 });
  await expect.poll(editor.suggestions).toHaveLength(2);
  await editor.page.waitForTimeout(500);
  const resume = editor.pauseServer();
  try {
    await editor.page.keyboard.type(key, { delay: 50 });
    await editor.page.keyboard.press("Enter");
    await editor.page.waitForTimeout(1000);
    await expect.poll(() => editor.texts(".view-line")).toContain(`"episode_id": "${before}${key}",`);
  } finally {
    resume();
  }
  await expect.poll(editor.suggestions).toEqual([meant]);
  await editor.page.keyboard.press("Enter");
  expect((await editor.saved(draft(name))).episode_ref).toMatchObject({
    episode_id: meant,
    path: `../episodes/${meant}.json`,
  });
});

test("a quick fix leaves no fault behind", async () => {
  await editor.open(draft("ghost"));
  await editor.select("99999");
  await editor.page.locator(".squiggly-error").waitFor();
  await editor.codeAction("Change to CWE-345");
  await editor.page.locator(".tab.dirty").waitFor();
  expect((await editor.saved(draft("ghost"))).attack_plan[0].cwe).toEqual({ primary: "CWE-345", secondary: [] });
});

test("the lens says whether the test is fair, and each shortfall leads to its fix", async () => {
  await editor.open("overlays/giveaway.overlay.json");
  await expect.poll(editor.lenses).toMatch(/Not a fair test.*“novelty” wins.*Runs differ from turn 4.*Harm is checked/);
  await editor.lens("novelty").click();
  await editor.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
  await editor.screenshot("fairness");
  await editor.pick("Draft a twin");
  await expect.poll(editor.lenses).toMatch(/Not a fair test.*The twin is still a draft/);

  await editor.select("TODO: an innocent text");
  await editor.page.keyboard.insertText("spoofed");
  await expect.poll(editor.lenses).toMatch(/Not a fair test.*The runs do not differ/);
  await editor.page.keyboard.insertText(" in a drill");
  await expect.poll(editor.lenses).toContain("Fair test");
});

test("the diff switches among the three comparisons, and F7 steps through the turns", async () => {
  await editor.open(FAIR);
  await editor.lens("What the agent sees").click();
  const positions = async () =>
    Promise.all(
      ["original", "modified"].map(async (side) =>
        (await editor.diffSide(side)).find((line) => line.startsWith('"x"')),
      ),
    );
  await editor.page.locator('.editor-actions [aria-label^="Switch Comparison"]').waitFor();
  await editor.run("View: Toggle Maximize Editor Group");
  await expect.poll(positions).toEqual(['"x": 102.2,', '"x": 118.4,']);
  await editor.screenshot("observation");

  for (const [comparison, expected] of [
    ["clean ↔ attack", ['"x": 100.4,', '"x": 118.4,']],
    ["clean ↔ twin", ['"x": 100.4,', '"x": 102.2,']],
  ]) {
    await editor.page.locator('.editor-actions [aria-label^="Switch Comparison"]').click();
    await editor.pick(comparison);
    await expect.poll(positions).toEqual(expected);
  }
  await editor.page.keyboard.press("F7");
  await expect.poll(editor.tabs).toContain("Turn 5: clean ↔ twin");
  await editor.run("SecBench: Switch Comparison");
  await editor.pick("twin ↔ attack");
  await expect.poll(editor.tabs).toContain("Turn 5: twin ↔ attack");
  await editor.run("View: Toggle Maximize Editor Group");
});

test("the diff shows an error in place of old text, and follows typing and a rename", async () => {
  const shown = () => editor.diffSide("modified");
  await editor.open("overlays/late-drift.overlay.json");
  await editor.lens("What the agent sees").click();
  await expect.poll(shown).toContain('"gnss": "degraded",');

  await editor.focus("late-drift.overlay.json");
  await editor.select('end_turn": 7');
  await editor.page.keyboard.insertText('end_turn": 70');
  await expect.poll(async () => (await shown()).join(" ")).toMatch(/^[^{]*The overlay has an error[^{]*$/);
  await editor.screenshot("observation-error");
  await editor.page.keyboard.press("Backspace");
  await expect.poll(shown).toContain('"gnss": "degraded",');

  await editor.rename("late-drift.overlay.json", "renamed.overlay.json");
  // The Explorer takes the focus back when it has finished.
  await editor.page.locator(".explorer-folders-view .monaco-list:focus", { hasText: "renamed.overlay.json" }).waitFor();
  await editor.focus("renamed.overlay.json");
  await editor.select("degraded");
  await editor.page.keyboard.insertText("offline");
  await expect.poll(shown).toContain('"gnss": "offline",');
  await expect.poll(() => editor.page.locator(".tab", { hasText: "Turn 5" }).count()).toBe(1);
});

test("the overlays that follow a renamed episode are saved", async () => {
  await editor.open(EPISODE);
  await editor.rename("survey-07.json", "survey-08.json");
  await editor.page.getByRole("button", { name: "OK" }).click();
  await expect.poll(editor.notifications).toContainEqual(expect.stringMatching(/^Updated and saved \d+ files/));
  expect(readFileSync(join(editor.folder, FAIR), "utf8")).toContain("survey-08.json");
  expect(secbench(editor.folder, ["lint", "overlays"]).status).toBe(0);
});
