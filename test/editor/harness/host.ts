import { rmSync } from "node:fs";
import { join } from "node:path";
import { format } from "node:util";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { CODE_SERVER, startCodeServer } from "./code-server";
import { ROOT, scratchFolder, writeFiles } from "./scratch";

/**
 * Runs the module `entry` inside a real extension host, in a workspace with no SecBench file: in code-server if
 * CODE_SERVER_PREFIX names one, else in a downloaded VS Code. It rejects if the module's `run` does.
 */
export async function runInExtensionHost(entry) {
  const suite = join(ROOT, ".vscode-test", "suite.js");
  await build({ entryPoints: [entry], outfile: suite, bundle: true, platform: "node", external: ["vscode", "mocha"] });
  const home = scratchFolder();
  const workspace = join(home, "workspace");
  writeFiles(workspace, { "unrelated.json": { name: "not ours", dialogue: [] } });
  try {
    await (CODE_SERVER ? inCodeServer : inElectron)({ home, workspace, suite });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

function inElectron({ home, workspace, suite }) {
  return runTests({
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: suite,
    launchArgs: [workspace, "--disable-extensions", `--user-data-dir=${join(home, "data")}`],
  });
}

async function inCodeServer({ home, workspace, suite }) {
  const { page, remote, visit, stop } = await startCodeServer(home);
  let timer;
  try {
    let exit;
    const exited = new Promise((resolve, reject) => {
      exit = resolve;
      timer = setTimeout(() => reject(new Error("The extension host never reported back.")), 400_000);
    });
    await page.exposeFunction("codeAutomationExit", exit);
    await page.exposeFunction("codeAutomationLog", (_type, args) => process.stdout.write(`${format(...args)}\n`));
    const payload = [
      ["extensionDevelopmentPath", remote(ROOT)],
      ["extensionTestsPath", remote(suite)],
    ];
    await visit({ folder: workspace, payload: JSON.stringify(payload) });
    const code = await exited;
    if (code !== 0) throw new Error(`The extension host exited with ${code}.`);
  } finally {
    clearTimeout(timer);
    await stop();
  }
}
