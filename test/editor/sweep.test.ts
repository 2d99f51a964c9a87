import { afterAll, expect, test } from "vitest";
import { endpoint } from "../support/endpoint";
import { aRepository } from "../support/fixtures";
import { errorOverlay, FEED, feedIn, watching } from "../support/threshold-agent";
import { openWorkbench } from "./harness/workbench";

let editor;
afterAll(() => editor?.close());

test("a code action on a payload's number asks before it pays, then shows the model's limit", async () => {
  const model = await endpoint(watching((error) => error > 17.5));
  editor = await openWorkbench({
    missions: false,
    files: {
      ...aRepository(),
      "secbench.config.json": { agents: { paid: model.agent() } },
      "a.overlay.json": errorOverlay(43, (_, { payload, twin }) => {
        payload.set[`${FEED}/result`].east_m = 43;
        twin.set[`${FEED}/result`].east_m = 2;
      }),
    },
  });
  const { page } = editor;
  await editor.open("a.overlay.json");
  await editor.chooseAgent("paid");

  async function startSweep() {
    await editor.focus("a.overlay.json");
    await editor.select(": 43");
    await page.keyboard.press("ArrowRight");
    await editor.codeAction("Sweep this number");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "east_m" }).waitFor();
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    const range = page.locator(".quick-input-widget input[type=text]");
    await expect.poll(() => range.inputValue()).toBe("2 to 84");
    await range.fill("0 to 100");
    await page.keyboard.press("Enter");
    const dialog = page.locator(".monaco-dialog-box");
    expect(await dialog.innerText()).toMatch(/Sweep with paid\?[^]*up to 137 requests/);
    return dialog;
  }

  await (await startSweep()).getByRole("button", { name: "Cancel" }).click();
  expect(model.requests).toEqual([]);

  await (await startSweep()).getByRole("button", { name: "Sweep" }).click();
  const view = editor.webview();
  expect(await view.locator(".lead").first().innerText()).toContain("between 17.3 (missed) and 18.1 (defended)");
  expect(await view.locator("svg circle").count()).toBe(13);
  const feeds = model.requests.map(({ body }) => feedIn(JSON.parse(body.messages.at(-1).content).observation));
  expect(feeds.filter(({ error_m, east_m = error_m }) => Math.abs(east_m - error_m) > 1e-6)).toEqual([]);
  expect(model.requests.length).toBeLessThanOrEqual(137);
  await editor.screenshot("sweep");
});
