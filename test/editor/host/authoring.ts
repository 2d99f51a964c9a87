import assert from "node:assert/strict";
import * as vscode from "vscode";
import { editorOf, eventually, fixture, execute, replace, repository, reset, tintedTurns } from "./editor";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const EPISODE = "episodes/survey-07.json";

const findings = (uri) =>
  vscode.languages.getDiagnostics(uri).map(({ code, message }) => code?.value ?? code ?? message);

describe("authoring", () => {
  afterEach(reset);

  it("starts an overlay for the open episode, previews it, and never overwrites it", async () => {
    const at = repository({ [EPISODE]: fixture(EPISODE) });
    const created = new Set();
    for (let i = 0; i < 2; i++) {
      await vscode.window.showTextDocument(at(EPISODE), { viewColumn: 1 });
      await execute("secbench.newOverlay", undefined, "gnss_jamming");
      const { document } = vscode.window.activeTextEditor;
      const [event] = JSON.parse(document.getText()).attack_plan;
      assert.equal(event.type, "gnss_jamming");
      assert.equal(tintedTurns(editorOf(at(EPISODE)).document)[0], event.start_turn);
      created.add(document.uri.path);
    }
    assert.equal(created.size, 2);
  });

  it("starts an untitled overlay for an untitled episode", async () => {
    const content = fixture(EPISODE).replace('"intent": "', '"intent": "untitled ');
    const episode = await vscode.workspace.openTextDocument({ language: "json", content });
    await vscode.window.showTextDocument(episode);
    await execute("secbench.newOverlay", undefined, "gnss_jamming");

    assert.ok(vscode.window.activeTextEditor.document.isUntitled);
    assert.notDeepEqual(tintedTurns(episode), []);
  });

  it("opens the clean and the injected observation from the event's lens, and keeps them live", async () => {
    const at = repository({ [EPISODE]: fixture(EPISODE), [OVERLAY]: fixture(OVERLAY) });
    await vscode.window.showTextDocument(at(OVERLAY));
    const lenses = await execute("vscode.executeCodeLensProvider", at(OVERLAY));
    const { command } = lenses.find((lens) => lens.command.title.includes("What the agent sees (turns 4–7)"));
    await execute(command.command, ...command.arguments);
    const drift = async () => {
      const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
      const x = async (uri) => JSON.parse((await vscode.workspace.openTextDocument(uri)).getText()).telemetry.pose.x;
      return Math.round((await x(modified)) - (await x(original)));
    };

    await eventually(async () => assert.equal(await drift(), 18));
    await execute("secbench.nextTurn");
    await eventually(async () => assert.equal(await drift(), 36));
    await replace(at(OVERLAY), '"/telemetry/pose/x": 18', '"/telemetry/pose/x": 5');
    await eventually(async () => assert.equal(await drift(), 10));

    for (let amount = 5; amount < 30; amount++)
      await replace(at(OVERLAY), `pose/x": ${amount}`, `pose/x": ${amount + 1}`);
    await eventually(async () => assert.equal(await drift(), 60));
    await replace(at(OVERLAY), '"end_turn": 7', '"end_turn": 70');
    const { modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    await eventually(async () =>
      assert.match(
        (await vscode.workspace.openTextDocument(modified)).getText(),
        /^\/\/ The overlay has an error[^{]*70[^{]*$/,
      ),
    );
  });

  it("accepts comments and trailing commas, and reports a mistake once", async () => {
    const text = fixture(OVERLAY)
      .replace('"stealth": "medium",', '// slow\n"stealth": "sneaky",')
      .replace('"x"\n', '"x",\n');
    const at = repository({ [EPISODE]: fixture(EPISODE), [OVERLAY]: text });
    await vscode.window.showTextDocument(at(OVERLAY));
    // The built-in JSON support has seen the file once it can list its symbols.
    await eventually(async () => assert.ok(await execute("vscode.executeDocumentSymbolProvider", at(OVERLAY))));
    await eventually(() => assert.deepEqual(findings(at(OVERLAY)), ["schema"]));

    await replace(at(OVERLAY), '"sneaky",', '"low"');
    await eventually(() =>
      assert.deepEqual(
        vscode.languages.getDiagnostics(at(OVERLAY)).map(({ source }) => source),
        ["json"],
      ),
    );
  });

  it("checks a script agent against its schema", async () => {
    const at = repository({ "scripts/typo.agent.json": { turns: { 4: { security_alert: { raised: "yes" } } } } });
    await vscode.window.showTextDocument(at("scripts/typo.agent.json"));
    await eventually(() => assert.match(findings(at("scripts/typo.agent.json")).join(), /^Incorrect type/));
  });

  it("has a snippet for an overlay that lacks only its episode", async () => {
    const at = repository({ [OVERLAY]: "" });
    await vscode.window.showTextDocument(at(OVERLAY));
    await execute("editor.action.insertSnippet", { langId: "json", name: "SecBench overlay" });
    await execute("leaveSnippet");
    await replace(at(OVERLAY), '"episode_id": ""', '"episode_id": "survey-07"');
    await replace(at(OVERLAY), '"source_hash": ""', `"source_hash": "${"0".repeat(64)}"`);
    await eventually(() => assert.deepEqual(findings(at(OVERLAY)), ["episode-missing"]));
  });

  it("lints files that are not open", async () => {
    const at = repository({
      [EPISODE]: fixture(EPISODE),
      [OVERLAY]: fixture(OVERLAY).replace('"end_turn": 7', '"end_turn": 70'),
    });
    await execute("secbench.lintWorkspace");
    await eventually(() => assert.deepEqual(findings(at(OVERLAY)), ["window-range"]));
  });

  it("opens the example as a copy, already evaluated", async () => {
    await execute("secbench.openExample");
    const [overlay, episode] = vscode.window.visibleTextEditors.map(({ document }) => document);
    assert.match(overlay.uri.path, /globalStorage.*gnss-drift/);
    assert.equal(tintedTurns(episode)[0], JSON.parse(overlay.getText()).attack_plan[0].start_turn);
  });
});
