// Prints how quickly the packaged extension starts and follows an edit: npx tsx test/editor/measure.ts
import { runInExtensionHost } from "./harness/host";
import { openWorkbench } from "./harness/workbench";

const WINDOWS = 5;
/** Both activate while the window starts, on the same event, so the built-in one shows what the machine's load adds. */
const EXTENSIONS = ["SecBench Studio", "JSON Language Features"];

/** The editor's own figures, which count loading the code and calling `activate`. */
async function activationTimes() {
  const editor = await openWorkbench();
  try {
    await editor.page.locator('.activitybar a[aria-label="SecBench"]').waitFor();
    await editor.run("Developer: Show Running Extensions");
    const timeOf = async (name) => {
      const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: name });
      return Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())[1]);
    };
    return await Promise.all(EXTENSIONS.map(timeOf));
  } finally {
    await editor.close();
  }
}

async function measure() {
  const windows = [];
  while (windows.length < WINDOWS) windows.push(await activationTimes());
  for (const [index, name] of EXTENSIONS.entries()) {
    console.log(`activation of ${name} in new windows: ${windows.map((times) => times[index]).join(", ")} ms`);
  }
  await runInExtensionHost("test/editor/host/timings.ts");
}

void measure();
