import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { compileFunction } from "node:vm";
import * as vscode from "vscode";
import { execute, extension, fixture, replace, repository } from "./editor";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const EPISODE = "episodes/survey-07.json";
const EDITS = 200;

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const previewEndingOn = (turn) =>
  new Promise((resolve) => {
    const listener = extension.exports.onDidChangePreview((state) => {
      if (!state.behind && state.stage.events[0].endTurn === turn) resolve(listener.dispose());
    });
  });

/** The window has activated the extension while it started. The added comment keeps the engine from reusing what it compiled. */
function loadAgain() {
  const file = join(extension.extensionPath, "dist/extension.js");
  const module = { exports: {} };
  compileFunction(`${readFileSync(file, "utf8")}\n// again`, ["module", "exports", "require"])(
    module,
    module.exports,
    createRequire(file),
  );
}

/** With a twin and nothing disclosed, each edit plays both runs and tries the shortcuts. */
function fairTest() {
  const overlay = JSON.parse(fixture(OVERLAY));
  overlay.attack_plan[0].twin = { drift: { "/telemetry/pose/x": 1.8 } };
  overlay.evaluation.disclosure = "none";
  return JSON.stringify(overlay, null, 2);
}

export async function run() {
  const report = (what, ms) => console.log(`${what}: ${ms.toFixed(1)} ms`);
  // The workbench is busy with its own start at first.
  await setTimeout(5000);
  await extension.activate();
  report("loading the extension's code in an idle window", await time(loadAgain));

  const at = repository({ [OVERLAY]: fairTest(), [EPISODE]: fixture(EPISODE) });
  report("first evaluation, with the server's start", await time(() => execute("secbench.evaluate", at(OVERLAY))));
  await vscode.window.showTextDocument(at(OVERLAY), { viewColumn: vscode.ViewColumn.Beside });
  await setTimeout(3000);

  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    const [from, to] = edit % 2 ? [8, 7] : [7, 8];
    times.push(
      await time(() =>
        Promise.all([previewEndingOn(to), replace(at(OVERLAY), `"end_turn": ${from}`, `"end_turn": ${to}`)]),
      ),
    );
    await setTimeout(200);
  }
  times.sort((a, b) => a - b);
  report(`edit to refreshed preview, median of ${EDITS}`, times[EDITS / 2]);
  report("edit to refreshed preview, 95th percentile", times[EDITS * 0.95]);
}
