import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { fixture } from "./harness/missions";
import { openWorkbench } from "./harness/workbench";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const EPISODE = "episodes/survey-07.json";

let editor;
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await editor?.screenshot("failed workspace");
  await editor?.close();
});

test("Restricted Mode evaluates, but starts a command only once the workspace is trusted", async () => {
  const agent = `import { writeFileSync } from "node:fs"; writeFileSync("started", ""); await import("./agents/cautious.mjs");`;
  editor = await openWorkbench({
    restricted: true,
    files: {
      "agent.mjs": agent,
      "secbench.config.json": { agents: { mine: { type: "command", command: [process.execPath, "agent.mjs"] } } },
    },
  });
  const hasStarted = () => existsSync(join(editor.folder, "started"));
  await editor.open(OVERLAY);
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("baseline: defended");

  await editor.chooseAgent("mine");
  await expect.poll(editor.status).toContain("only in a trusted workspace");
  expect(hasStarted()).toBe(false);
  await editor.screenshot("restricted");

  await editor.page.locator(".notification-toast").getByRole("button", { name: "Manage Workspace Trust" }).click();
  await editor.page
    .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(Ctrl|$)/ })
    .first()
    .click();
  await editor.page.locator('[id="status.workspaceTrust"]').waitFor({ state: "detached" });
  expect(hasStarted()).toBe(false);
  await editor.page.keyboard.press("Escape");
  await editor.open(OVERLAY);
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toMatch(/mine: .* total /);
  expect(hasStarted()).toBe(true);
});

test("each folder of a multi-root workspace binds its own episodes", async () => {
  const withoutPath = fixture(OVERLAY).replace(/"path": .*\n/, "");
  editor = await openWorkbench({
    missions: false,
    workspace: "both.code-workspace",
    files: {
      "both.code-workspace": { folders: [{ path: "first" }, { path: "second" }] },
      "first/lonely.overlay.json": withoutPath,
      "second/survey-07.json": fixture(EPISODE),
      "second/bound.overlay.json": withoutPath,
    },
  });
  await editor.open("survey-07.json");
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("baseline: defended");

  await editor.run("SecBench: Lint Workspace");
  await expect.poll(editor.notifications).toContain("Checked 2 overlays: 1 error and 0 warnings.");
  await expect
    .poll(async () => (await editor.texts(".markers-panel .monaco-list-row")).join())
    .toMatch(/lonely.*episode-missing/s);
});

test("an unrelated workspace shows nothing of the extension until an episode turns up", async () => {
  editor = await openWorkbench({
    missions: false,
    files: { "package.json": { name: "other" }, "data.json": fixture(EPISODE) },
  });
  const traces = () =>
    editor.page
      .locator('.activitybar a[aria-label="SecBench"], .editor-actions [aria-label^="Evaluate Episode"]')
      .count();
  await editor.open("package.json");
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.notifications).toContain("Open an α³-Bench episode or a SecBench overlay first.");
  expect(await traces()).toBe(0);

  await editor.open("data.json");
  await expect.poll(traces).toBe(2);
});
