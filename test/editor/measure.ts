// Prints how quickly the packaged extension starts and follows an edit: npx tsx test/editor/measure.ts
import { runInExtensionHost } from "./harness/host";
import { openWorkbench } from "./harness/workbench";

const WINDOWS = 5;

/** The editor's own figure, which counts loading the code and calling `activate`. */
async function activationTime() {
  const editor = await openWorkbench();
  try {
    await editor.page.locator('.activitybar a[aria-label="SecBench"]').waitFor();
    await editor.run("Developer: Show Running Extensions");
    const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "SecBench Studio" });
    return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())[1]);
  } finally {
    await editor.close();
  }
}

async function measure() {
  const times = [];
  while (times.length < WINDOWS) times.push(await activationTime());
  console.log(`activation in ${WINDOWS} new windows: ${times.sort((a, b) => a - b).join(", ")} ms`);
  await runInExtensionHost("test/editor/host/timings.ts");
}

void measure();
