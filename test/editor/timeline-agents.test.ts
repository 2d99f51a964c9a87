import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "./harness/workbench";

test("the timeline follows the setting that names its agents", async () => {
  const editor = await openWorkbench({ files: { ".vscode/settings.json": {} } });
  onTestFinished(() => editor.close());
  const agents = () =>
    editor
      .webview()
      .locator("tbody[aria-label]")
      .evaluateAll((bodies) => bodies.map(({ ariaLabel }) => ariaLabel));

  await editor.open("overlays/gnss-drift.overlay.json");
  await editor.lens("Timeline").click();
  await expect.poll(agents).toEqual(["baseline", "always-alert", "ideal (ceiling)"]);
  editor.configure({ "secbench.timeline.agents": ["recorded"] });
  await expect.poll(agents).toEqual(["baseline", "recorded"]);
});
