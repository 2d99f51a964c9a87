import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { startServer } from "../support/language-client";
import { json, project, writeFiles } from "../support/project";
import { OVERLAY, VS_CODE, overlayWith, startEditor } from "./editor";

const CONFIG = "secbench.config.json";
const tooLong = (_, event) => (event.end_turn = 14);
const eventually = (editor, name = OVERLAY) => expect.poll(() => editor.rules(name));

/** Each finding's rule, with the text under its squiggle. */
async function underlined(text) {
  const editor = await startEditor();
  await editor.show(text);
  return (await editor.diagnostics(OVERLAY)).map(({ code, range }) => [code, editor.document(OVERLAY).getText(range)]);
}

describe("a squiggle is under the value at fault", () => {
  test.each([
    ["with punctuation in a key", overlayWith('"/telemetry/pose/x": 12', '"/a.b[0]~1c": true'), ["schema", "true"]],
    ["after a byte-order mark", `\ufeff${JSON.stringify(anOverlay(tooLong))}`, ["window-range", "14"]],
    ["after emoji", overlayWith('"end_turn": 7', '"x-note": "🛰️🚁", "end_turn": 14'), ["window-range", "14"]],
    ["with CRLF", json(anOverlay(tooLong)).replaceAll("\n", "\r\n"), ["window-range", "14"]],
    [
      "for a key that is there twice",
      overlayWith('"target"', '"target": "imu", "target"'),
      ["duplicate-key", '"target"'],
    ],
  ])("%s", async (_, text, finding) => {
    expect(await underlined(text)).toEqual([finding]);
  });

  test("and a misspelt kind of agent flags none of its other keys", async () => {
    const editor = await startEditor();
    await editor.show('{"agents": {"a": {"type": "comand", "command": ["x"]}}}', CONFIG);
    const findings = await editor.diagnostics(CONFIG);
    expect(findings.map(({ range }) => editor.document(CONFIG).getText(range))).toEqual(['"comand"']);
  });
});

test("findings follow typing, link to their rule, and go when the file is closed", async () => {
  const editor = await startEditor();
  await editor.show(json(anOverlay(tooLong)));
  const [finding] = await editor.diagnostics(OVERLAY);
  expect(finding).toMatchObject({ source: "secbench", code: "window-range", severity: 1 });
  expect(finding.codeDescription.href).toMatch(/rules.md#window-range$/);
  await editor.show(json(anOverlay()));
  expect(await editor.rules()).toEqual([]);
  await editor.show("{");
  expect(await editor.rules()).toContain("syntax");
  await editor.close(OVERLAY);
  expect(await editor.rules()).toEqual([]);
});

describe("an overlay is checked again when what it depends on changes", () => {
  test("an unsaved episode, until it is closed", async () => {
    const editor = await startEditor();
    await editor.open(OVERLAY);
    await editor.show(json(anEpisode((episode) => (episode.success = false))), "mission.json");
    await eventually(editor).toEqual(["episode-hash"]);
    await editor.close("mission.json");
    await eventually(editor).toEqual([]);
  });

  test("an episode that is deleted and restored on disk", async () => {
    const editor = await startEditor();
    await editor.open(OVERLAY);
    expect(await editor.rules()).toEqual([]);
    rmSync(join(editor.root, "mission.json"));
    await editor.changedOnDisk("mission.json", 3);
    await eventually(editor).toEqual(["episode-missing"]);
    writeFiles(editor.root, { "mission.json": anEpisode() });
    await editor.changedOnDisk("mission.json", 1);
    await eventually(editor).toEqual([]);
  });

  test("an unsaved configuration", async () => {
    const editor = await startEditor(aRepository(tooLong));
    await editor.open(OVERLAY);
    expect(await editor.rules()).toEqual(["window-range"]);
    await editor.show('{"rules": {"window-range": "off"}}', CONFIG);
    await eventually(editor).toEqual([]);
  });

  test("a taxonomy file on disk, whose own mistakes show while it is closed", async () => {
    const own = (overlay, event) => (overlay.selection.threat = event.type = "rogue_dock");
    const editor = await startEditor({ ...aRepository(own), [CONFIG]: { taxonomy: ["own.json"] }, "own.json": "{" });
    await editor.open(OVERLAY);
    expect(await editor.rules()).toEqual(["unknown-threat"]);
    expect(await editor.rules("own.json")).toContain("setup");
    const threat = { id: "rogue_dock", layer: "sensors", cwe: anOverlay().attack_plan[0].cwe };
    writeFiles(editor.root, { "own.json": { threats: [threat] } });
    await editor.changedOnDisk("own.json");
    await eventually(editor).toEqual([]);
    await eventually(editor, "own.json").toEqual([]);
  });

  test("an episode that changed unnoticed, in an editor that watches no files, on the next edit", async () => {
    const editor = await startEditor();
    await editor.open(OVERLAY);
    expect(await editor.rules()).toEqual([]);
    writeFiles(editor.root, { "mission.json": anEpisode((episode) => (episode.success = false)) });
    await editor.show(json(anOverlay()));
    expect(await editor.rules()).toEqual(["episode-hash"]);
  });
});

test("each workspace folder has its own episodes and configuration, and folders can be added", async () => {
  const first = project(aRepository(tooLong));
  const second = project({
    ...aRepository(tooLong, anEpisode(undefined, 8)),
    [CONFIG]: { rules: { "window-range": "warning" } },
  });
  const server = await startServer([first, second], { capabilities: VS_CODE });
  const findings = [];
  for (const root of [first, second]) {
    const uri = pathToFileURL(join(root, OVERLAY)).href;
    await server.open(uri);
    findings.push(
      ...(await server.diagnostics(uri)).map(({ severity, message }) => [severity, /\d+ turns/.exec(message)[0]]),
    );
  }
  expect(findings).toEqual([
    [1, "10 turns"],
    [2, "8 turns"],
  ]);

  const added = [{ uri: pathToFileURL(project(aRepository())).href, name: "third" }];
  await server.connection.sendNotification("workspace/didChangeWorkspaceFolders", { event: { added, removed: [] } });
  expect(await server.request("workspace/symbol", { query: "" })).toHaveLength(3);
});

test("an untitled buffer is an overlay by its schema_version", async () => {
  const editor = await startEditor();
  const { labels } = await editor.complete(overlayWith('"end_turn": 7', '"end_turn": ‸'), "untitled:Untitled-1");
  expect(labels).toContain("10");
  await editor.show(json(anOverlay(tooLong)), "untitled:Untitled-1");
  expect(await editor.rules("untitled:Untitled-1")).toEqual(["window-range"]);
});

test("other JSON gets no finding and no answer", async () => {
  const editor = await startEditor();
  const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
  for (const name of ["package.json", "log.jsonl"])
    for (const method of [
      "completion",
      "hover",
      "codeAction",
      "codeLens",
      "definition",
      "references",
      "documentLink",
      "inlayHint",
    ])
      expect(
        await editor.at(method, '{"type": "‸CWE-345", broken', name, { range, context: { diagnostics: [] } }),
      ).toBeNull();
  await editor.open(OVERLAY);
  await editor.diagnostics(OVERLAY);
  expect([editor.hasPublished("package.json"), editor.hasPublished("log.jsonl")]).toEqual([false, false]);
});

test("a file past the size limit gets one finding, and is not taken for an empty one", async () => {
  const editor = await startEditor();
  expect((await editor.complete(`‸${" ".repeat(2 ** 20)}{}`)).list).toBeNull();
  expect(await editor.rules()).toEqual(["unreadable"]);
});

test("a search ends despite links in a cycle, and stays out of dependency folders", async () => {
  const byHash = (overlay) => delete overlay.episode_ref.path;
  const editor = await startEditor({
    ...aRepository(byHash),
    "node_modules/x/b.overlay.json": anOverlay(),
    "deep/keep.txt": "",
  });
  symlinkSync(editor.root, join(editor.root, "deep/loop"), "junction");
  await editor.show(readFileSync(join(editor.root, OVERLAY), "utf8"));
  expect(await editor.rules()).toEqual([]);
  expect(await editor.request("workspace/symbol", { query: "gnss" })).toHaveLength(1);
});
