import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { survey, ulog } from "../import/ulog-writer";
import { ROOT } from "../support/project";
import { openWorkbench } from "./harness/workbench";

const TRACE = JSON.parse(readFileSync(join(ROOT, "examples/operations/transcript.json"), "utf8"));

let editor;
beforeAll(async () => {
  const files = {
    "flight.ulg": "",
    "traces.json": [{ messages: [{ role: "user", content: "Hello" }] }, TRACE],
    "walk.csv": "Clock,Y,X\n0,52,13\n1,52.0001,13\n2,52.0002,13\n",
  };
  editor = await openWorkbench({ missions: false, files, settings: { "window.dialogStyle": "custom" } });
  writeFileSync(join(editor.folder, "flight.ulg"), ulog(survey()));
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

const read = (file) => JSON.parse(readFileSync(join(editor.folder, file), "utf8"));
const title = (text) => editor.page.locator(".quick-input-title", { hasText: text }).waitFor();

async function importFromMenu(file) {
  const item = editor.page.getByRole("menuitem", { name: "Import Episode" });
  // A menu that opens before the window has read the extension's manifest stays without the item.
  await expect
    .poll(async () => {
      await editor.page.keyboard.press("Escape");
      await editor.page
        .locator(".explorer-folders-view .monaco-list-row", { hasText: file })
        .click({ button: "right" });
      await editor.page.getByRole("menuitem").first().waitFor();
      return item.isVisible();
    })
    .toBe(true);
  await editor.menuItem("Import Episode");
  await title(/Import|Which/);
}

async function setOption(label, text) {
  await editor.pick(label);
  await title(label);
  await editor.page.locator(".quick-input-widget input[type=text]").fill(text);
  await editor.page.keyboard.press("Enter");
  await title("Import");
}

test("a flight log goes from its context menu to an evaluated overlay", async () => {
  await importFromMenu("flight.ulg");
  await setOption("Turns", "10");
  await editor.screenshot("import options");
  await editor.pick("Import");
  await expect
    .poll(async () => (await editor.notifications()).join())
    .toContain("Wrote 1 episode to flight.episode.json. The 10 turns");
  await editor.pickThreat("gnss_spoofing", "GNSS spoofing");
  await expect.poll(editor.status).toContain("baseline");
  await editor.turnRevealed("flight.episode.json");
  await editor.screenshot("imported flight");
  expect(read("flight.episode.json").dialogue).toHaveLength(10);
  await editor.run("SecBench: Show Timeline");
  await expect.poll(() => editor.webview().locator(".map .legend").innerText()).toMatch(/true track.*attack/s);
  await editor.screenshot("imported flight's map");
});

test("a refused table leads back to the options", async () => {
  await importFromMenu("walk.csv");
  await editor.pick("Import");
  await expect
    .poll(async () => (await editor.texts(".dialog-message-detail")).join())
    .toContain('Its columns are "Clock", "Y" and "X"');
  await editor.page.getByRole("button", { name: "Change Options" }).click();
  await setOption("Columns", "time=Clock,lat=Y,lon=X");
  await editor.pick("Import");
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "CWE-" }).first().waitFor();
  expect(read("walk.episode.json").initial_state.origin).toEqual({ lat: 52, lon: 13 });
});

test("of several traces, the overlay is for the one that is picked", async () => {
  await importFromMenu("traces.json");
  await editor.pick("Checkout", "Episode 2");
  await editor.pickThreat("prompt_injection", /injection/i);
  await expect.poll(editor.status).toContain("baseline");
  await editor.screenshot("imported traces");
  expect((await editor.texts(".tab")).join()).toMatch(/traces\.episodes\S*#2.*\.overlay\.json/);
});
