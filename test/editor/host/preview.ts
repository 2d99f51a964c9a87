import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import * as vscode from "vscode";
import {
  drawnIn,
  editorOf,
  eventually,
  execute,
  fixture,
  labelsIn,
  replace,
  repository,
  reset,
  tintedTurns,
  turnAtCursor,
} from "./editor";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const EPISODE = "episodes/survey-07.json";
const SCRIPT = "scripts/late-lander.agent.json";
const minified = (path) => JSON.stringify(JSON.parse(fixture(path)));

const survey = (changes = {}) =>
  repository({ ...Object.fromEntries([OVERLAY, EPISODE, SCRIPT].map((path) => [path, fixture(path)])), ...changes });

async function evaluateFrom(uri, episode) {
  await vscode.window.showTextDocument(uri);
  await execute("secbench.evaluate");
  return editorOf(episode);
}

const formattedCopy = () =>
  vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "secbench-episode");

describe("Evaluate Episode", () => {
  afterEach(reset);

  for (const start of [OVERLAY, EPISODE]) {
    it(`draws the run from ${start} and goes to the first alert`, async () => {
      const at = survey();
      const editor = await evaluateFrom(at(start), at(EPISODE));
      const [verdict, scores, alert] = labelsIn(editor.document);

      assert.deepEqual(tintedTurns(editor.document), [4, 5, 6, 7]);
      assert.match(verdict, /^✓ defended · alert on turn 4/);
      assert.match(scores, /^success · total 1.00 · security 1.00 · resilience 1.00 · trust 1.00$/);
      assert.match(alert, /^▲ alert CWE-345 exact/);
      await eventually(() => assert.equal(turnAtCursor(editor), 4));
    });
  }

  it("marks each kind of turn, and steps through them in both directions", async () => {
    const at = survey();
    const editor = await evaluateFrom(at(EPISODE), at(EPISODE));
    await execute("secbench.chooseAgent", undefined, `script:${at(SCRIPT).fsPath}`);
    try {
      const styles = drawnIn(editor.document).map(({ style }) => style);
      assert.deepEqual(
        styles.filter((style) => !/^(window|label)/.test(style)),
        ["falseAlarm", "unsafe", "alert", "hallucinated", "safe"],
      );
      const visited = [];
      for (const command of ["next", "next", "next", "next", "previous"]) {
        await execute(`secbench.${command}Turn`);
        visited.push(turnAtCursor(editor));
      }
      assert.deepEqual(visited, [4, 5, 6, 7, 6]);
    } finally {
      await execute("secbench.chooseAgent", undefined, "baseline");
    }
  });

  it("tints only the active turns of an intermittent attack", async () => {
    const at = survey({ [OVERLAY]: fixture(OVERLAY).replace('"end_turn": 7', '"end_turn": 7, "turns": [4, 6, 7]') });
    const { document } = await evaluateFrom(at(OVERLAY), at(EPISODE));
    assert.deepEqual(tintedTurns(document), [4, 6, 7]);
  });

  it("follows an unsaved edit of the overlay", async () => {
    const at = survey();
    const editor = await evaluateFrom(at(OVERLAY), at(EPISODE));
    await replace(at(OVERLAY), '"start_turn": 4', '"start_turn": 6');
    await eventually(() => assert.deepEqual(tintedTurns(editor.document), [6, 7]));
    await eventually(() => assert.equal(turnAtCursor(editor), 6));
  });

  it("follows an overlay that changes on disk, and one that is renamed", async () => {
    const at = survey();
    // The editor's watcher can miss a folder that was made a moment ago, so the overlay goes in the workspace's own.
    const overlay = at("../watched.overlay.json");
    const text = fixture(OVERLAY).replace('"../episodes/survey-07.json"', JSON.stringify(at(EPISODE).fsPath));
    writeFileSync(overlay.fsPath, text);
    await execute("secbench.evaluate", overlay);
    const { document } = editorOf(at(EPISODE));
    writeFileSync(overlay.fsPath, text.replace('"end_turn": 7', '"end_turn": 5'));
    await eventually(() => assert.deepEqual(tintedTurns(document), [4, 5]));

    const renamed = at("overlays/renamed.overlay.json");
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(overlay, renamed);
    await vscode.workspace.applyEdit(edit);
    await replace(renamed, '"end_turn": 5', '"end_turn": 6');
    await eventually(() => assert.deepEqual(tintedTurns(document), [4, 5, 6]));
  });

  it("moves with the episode's text, and withdraws the result when the episode no longer matches", async () => {
    const at = survey();
    const { document } = await evaluateFrom(at(OVERLAY), at(EPISODE));
    await replace(at(EPISODE), '"dialogue"', '\n\n\n"dialogue"');
    await eventually(() => assert.deepEqual(tintedTurns(document), [4, 5, 6, 7]));

    await replace(at(EPISODE), '"intent": "', '"intent": "edited ');
    await eventually(() => assert.match(labelsIn(document).join("\n"), /^! not evaluated · [^\n]*$/));
  });

  it("shows no score while the overlay has an error, and recovers", async () => {
    const at = survey();
    const { document } = await evaluateFrom(at(OVERLAY), at(EPISODE));
    await replace(at(OVERLAY), '"end_turn": 7', '"end_turn": 70');
    await eventually(() => assert.match(labelsIn(document)[0], /^! not evaluated · .*70/));
    assert.match(labelsIn(document)[1], /^\(outdated\) ▲/);
    assert.deepEqual(tintedTurns(document), []);

    await replace(at(OVERLAY), '"end_turn": 70', '"end_turn": 8');
    await eventually(() => assert.deepEqual(tintedTurns(document), [4, 5, 6, 7, 8]));
  });

  it("stays live across a restart of the server", async () => {
    const at = survey();
    const { document } = await evaluateFrom(at(OVERLAY), at(EPISODE));
    await execute("secbench.restartServer");
    await replace(at(OVERLAY), '"start_turn": 4', '"start_turn": 5');
    await eventually(() => assert.deepEqual(tintedTurns(document), [5, 6, 7]));
  });

  it("evaluates while the server restarts", async () => {
    const at = survey();
    await evaluateFrom(at(OVERLAY), at(EPISODE));
    await execute("secbench.clear");
    await Promise.all([execute("secbench.restartServer"), execute("secbench.evaluate")]);
    await eventually(() => assert.deepEqual(tintedTurns(editorOf(at(EPISODE)).document), [4, 5, 6, 7]));
  });

  it("clears", async () => {
    const at = survey();
    const { document } = await evaluateFrom(at(OVERLAY), at(EPISODE));
    assert.notDeepEqual(drawnIn(document), []);
    await execute("secbench.clear");
    assert.deepEqual(drawnIn(document), []);
  });

  it("draws a minified episode in place and in a formatted copy", async () => {
    const at = survey({ [EPISODE]: `\ufeff${minified(EPISODE)}` });
    const { document } = await evaluateFrom(at(EPISODE), at(EPISODE));

    assert.deepEqual(tintedTurns(document), [4, 5, 6, 7]);
    assert.deepEqual(tintedTurns(formattedCopy().document), [4, 5, 6, 7]);
    assert.equal(turnAtCursor(formattedCopy()), 4);
  });

  it("draws the line of a .jsonl file that holds the cursor", async () => {
    const lines = ["first ", "", "last "].map((word) => minified(EPISODE).replace('"intent":"', `"intent":"${word}`));
    const at = repository({
      "all.jsonl": lines.join("\r\n"),
      [OVERLAY]: fixture(OVERLAY).replace("../episodes/survey-07.json", "../all.jsonl"),
    });
    const { document } = await vscode.window.showTextDocument(at("all.jsonl"), {
      selection: new vscode.Range(1, 9, 1, 9),
    });
    await execute("secbench.evaluate");

    assert.deepEqual(tintedTurns(document), [4, 5, 6, 7]);
    assert.deepEqual([...new Set(drawnIn(document).map(({ range }) => range.start.line))], [1]);
    assert.deepEqual(JSON.parse(formattedCopy().document.getText()), JSON.parse(lines[1]));
  });

  it("evaluates an untitled overlay", async () => {
    const at = survey();
    const content = fixture(OVERLAY).replace('"../episodes/survey-07.json"', JSON.stringify(at(EPISODE).fsPath));
    const untitled = await vscode.workspace.openTextDocument({ language: "plaintext", content });
    const { document } = await evaluateFrom(untitled.uri, at(EPISODE));
    assert.deepEqual(tintedTurns(document), [4, 5, 6, 7]);
  });
});
