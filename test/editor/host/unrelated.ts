import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { drawnIn, execute, extension, workspaceRoot } from "./editor";

describe("in an unrelated workspace", () => {
  it("adds nothing to a JSON file and starts no server", async () => {
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(join(workspaceRoot, "unrelated.json")));
    const api = await extension.activate();
    await execute("secbench.evaluate");

    assert.deepEqual(await execute("vscode.executeCodeLensProvider", document.uri), []);
    assert.deepEqual(vscode.languages.getDiagnostics(document.uri), []);
    assert.deepEqual(drawnIn(document), []);
    assert.equal(api.isServerStarted(), false);
  });

  it("registers every command that the manifest declares", async () => {
    const registered = await vscode.commands.getCommands();
    // The Test Explorer's own command comes with its tests.
    const declared = extension.packageJSON.contributes.commands
      .map(({ command }) => command)
      .filter((command) => command !== "secbench.evaluateTest");
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  });
});
