import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { json, writeFiles } from "../support/project";
import { applied, OVERLAY, overlayWith, startEditor } from "./editor";

describe("a client that watches no files", () => {
  const searching = anOverlay((overlay) => delete overlay.episode_ref.path);

  async function withMissingEpisode() {
    const editor = await startEditor({ [OVERLAY]: searching, "b.overlay.json": searching }, { capabilities: {} });
    for (const name of [OVERLAY, "b.overlay.json"]) await editor.open(name);
    expect([await editor.rules(), await editor.rules("b.overlay.json")]).toEqual(Array(2).fill(["episode-missing"]));
    writeFiles(editor.root, { "mission.json": anEpisode() });
    return editor;
  }

  test("finds a new or moved episode with the next edit", async () => {
    const editor = await withMissingEpisode();
    await editor.edit(OVERLAY, `${json(searching)} `);
    expect(await editor.rules()).toEqual([]);
    mkdirSync(join(editor.root, "moved"));
    renameSync(join(editor.root, "mission.json"), join(editor.root, "moved/mission.json"));
    await editor.edit(OVERLAY, json(searching));
    expect(await editor.rules()).toEqual([]);
  });

  test("has all its documents checked again on a save", async () => {
    const editor = await withMissingEpisode();
    await editor.connection.sendNotification("textDocument/didSave", { textDocument: { uri: editor.uri(OVERLAY) } });
    await expect.poll(async () => [await editor.rules(), await editor.rules("b.overlay.json")]).toEqual([[], []]);
  });
});

describe("a client without code action literals", () => {
  const text = overlayWith('"medium"', '"Medium"');

  async function offeredTo(capabilities) {
    const editor = await startEditor(aRepository(), { capabilities });
    const { textDocument } = await editor.show(text);
    const [{ range }] = await editor.diagnostics(OVERLAY);
    const actions = await editor.request("textDocument/codeAction", {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    return { editor, actions };
  }

  test("gets commands, which edit the text that they were offered for and no later one", async () => {
    const { editor, actions } = await offeredTo({ workspace: { applyEdit: true } });
    const { codeActionProvider, executeCommandProvider } = editor.initialized.capabilities;
    expect(codeActionProvider).toBe(true);
    expect(actions[0]).toEqual({
      title: 'Change to "medium"',
      command: executeCommandProvider.commands[0],
      arguments: expect.any(Array),
    });

    const results = [];
    editor.connection.onRequest("workspace/applyEdit", ({ edit }) => {
      results.push(applied(text, edit.changes[editor.uri(OVERLAY)]));
      return { applied: true };
    });
    await editor.request("workspace/executeCommand", actions[0]);
    await editor.edit(OVERLAY, `\n${text}`);
    await expect(editor.request("workspace/executeCommand", actions[0])).rejects.toThrow(/has changed/);
    expect(results).toEqual([json(anOverlay())]);
  });

  test("gets none if it cannot be asked to edit either", async () => expect((await offeredTo({})).actions).toBeNull());
});
