import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "./harness/workbench";

const files = { "walk.csv": "time,lat,lon\n0,52,13\n1,52.0001,13\n2,52.0002,13\n3,52.0003,13\n4,52.0004,13\n" };

test("a flight's notice leads back to the options, with what was entered", async () => {
  const editor = await openWorkbench({ missions: false, files });
  onTestFinished(() => editor.close());
  const { page } = editor;
  const title = (text) => page.locator(".quick-input-title", { hasText: text }).waitFor();
  const input = page.locator(".quick-input-widget input[type=text]");
  async function importWith(option, text) {
    await title("Import walk.csv");
    await editor.pick(option);
    await title(option);
    await input.fill(text);
    await page.keyboard.press("Enter");
    await title("Import walk.csv");
    await editor.pick("Import");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "CWE-" }).first().waitFor();
  }

  await editor.run("SecBench: Import Episode");
  await expect.poll(() => input.inputValue()).toMatch(/missions\/$/);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "walk.csv" }).click();
  await importWith("Turns", "4");
  await expect.poll(editor.notifications).toContainEqual(expect.stringContaining("“Geofence” and “Altitude bounds”"));

  await page.getByRole("button", { name: "Import with Other Options" }).click();
  await importWith("Altitude bounds", "0,120");
  const episode = JSON.parse(readFileSync(join(editor.folder, "walk-2.episode.json"), "utf8"));
  expect(episode.dialogue).toHaveLength(4);
  expect(episode.initial_state.airspace.alt_bounds).toEqual([0, 120]);
});
