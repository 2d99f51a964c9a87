import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { json, writeFiles } from "../support/project";
import { OVERLAY, VS_CODE, applied, overlayWith, parsed, startEditor } from "./editor";

const range = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };
const other = anEpisode((episode) => (episode.dialogue[0].intent = "another"));
const LINES = `${JSON.stringify(other)}\n${JSON.stringify(anEpisode())}\n`;
const refer = (members) => (overlay) => Object.assign(overlay.episode_ref, members);
const nameOf = (editor, uri) => relative(editor.root, fileURLToPath(uri));

/** The file of a location, and its text from there on. */
function textAt(editor, { uri, range: { start } }) {
  const lines = readFileSync(fileURLToPath(uri), "utf8").split("\n").slice(start.line);
  return `${nameOf(editor, uri)}: ${lines.join("").slice(start.character).replace(/\s/g, "")}`;
}

describe("inlay hints", () => {
  const labels = async (editor, text, name = OVERLAY) =>
    (await editor.at("inlayHint", text, name, { range })).map(({ label }) => label);

  test("name weaknesses and turns, and are refreshed when the episode changes", async () => {
    const editor = await startEditor(aRepository(), { capabilities: VS_CODE });
    const names = ["Insufficient Verification of Data Authenticity", "Authentication Bypass by Capture-replay"];
    expect(await labels(editor, json(anOverlay()))).toEqual(["step_4", "step_7", "→ 122, 174, 186, 198", ...names]);

    const refreshed = new Promise((resolve) =>
      editor.connection.onRequest("workspace/inlayHint/refresh", () => void resolve(true)),
    );
    await editor.show(json(anEpisode((episode) => (episode.dialogue[3].intent = "climb"))), "mission.json");
    await refreshed;
    expect((await labels(editor, json(anOverlay())))[0]).toBe("climb");
  });

  test("leave out a number that would be cut", async () => {
    const overlay = anOverlay((_, event) => (event.payload = { drift: { "/telemetry/pose/x": 100_000_000 } }));
    expect(await labels(await startEditor(), json(overlay))).toContain("→ 100000110, 200000150, 300000150, …");
  });

  test("mark an episode's turns with a degraded network", async () => {
    const episode = anEpisode((each) => (each.dialogue[2].net.lat_ms = 52));
    expect(await labels(await startEditor(), json(episode), "mission.json")).toEqual(["degraded: latency 52 ms > 40"]);
  });
});

test("an episode's lens has the command line's α³, and its hover the pillars", async () => {
  const editor = await startEditor();
  const [{ alpha3 }] = secbench(editor.root, ["episode", "score", "mission.json", "--format", "json"]).json.episodes;
  const text = json(anEpisode());
  const [lens] = await editor.at("codeLens", text, "mission.json");
  expect(lens.command.title).toContain(`α³ ${alpha3.toFixed(3)}`);
  for (const marked of [`‸${text}`, text.replace('"dialogue"', '"dia‸logue"')])
    expect(await editor.hover(marked, "mission.json")).toContain("| TO Task outcome | 1.00 | 0.3 |");
  expect(await editor.at("codeLens", json(anEpisode((each) => (each.dialogue = []))), "mission.json")).toBeNull();
  const imported = anEpisode((each) => (each._meta = { imported_from: "ulog" }));
  expect(await editor.at("codeLens", json(imported), "mission.json")).toBeNull();
});

describe("definition", () => {
  test("leads from a turn number to the turn, and from episode_ref to the episode", async () => {
    const editor = await startEditor();
    const from = async (...edit) => textAt(editor, await editor.at("definition", overlayWith(edit[0], edit[1])));
    expect(await from('"end_turn": 7', '"end_turn": 7‸')).toMatch(/^mission.json: \{"turn":7,/);
    expect(await from('"source_hash"', '"source‸_hash"')).toMatch(/^mission.json: \{"initial_state"/);
    expect(await editor.at("definition", overlayWith('"end_turn": 7', '"end_turn": ‸70'))).toBeNull();
  });

  test("leads into the line of a .jsonl file", async () => {
    const editor = await startEditor({ "all.jsonl": LINES });
    const location = await editor.at(
      "definition",
      overlayWith('"end_turn": 7', '"end_turn": ‸7', refer({ path: "all.jsonl" })),
    );
    expect(location.range.start.line).toBe(1);
    expect(textAt(editor, location)).toMatch(/^all.jsonl: \{"turn":7,/);
  });

  test("leads from a threat to the repository's own entry", async () => {
    const threats = [{ id: "gnss_spoofing", layer: "sensors", cwe: { primary: "CWE-345" } }];
    const editor = await startEditor({ "secbench.config.json": { taxonomy: ["own.json"] }, "own.json": { threats } });
    const location = await editor.at("definition", overlayWith('"type": "', '"type": "‸'));
    expect(textAt(editor, location)).toMatch(/^own.json: "gnss_spoofing"/);
  });
});

test("references lead from an episode, or its line, to the overlays bound to it", async () => {
  const editor = await startEditor({
    ...aRepository(),
    "all.jsonl": LINES,
    "by-hash.overlay.json": anOverlay(refer({ path: undefined })),
    "line.overlay.json": anOverlay(refer({ path: "all.jsonl" }), other),
  });
  const from = async (text, name) =>
    (await editor.at("references", text, name, { context: { includeDeclaration: false } })).map(({ uri }) =>
      nameOf(editor, uri),
    );
  expect(await from(`‸${json(anEpisode())}`, "mission.json")).toEqual([OVERLAY, "by-hash.overlay.json"]);
  expect(await from(`‸${LINES}`, "all.jsonl")).toEqual(["line.overlay.json"]);
});

test("workspace symbols find events by threat and id, in unsaved and new files too", async () => {
  const editor = await startEditor();
  const find = async (query) => (await editor.request("workspace/symbol", { query })).map(({ name }) => name);
  const [symbol] = await editor.request("workspace/symbol", { query: "GNSS spoof" });
  expect(textAt(editor, symbol.location)).toMatch(/^a.overlay.json: "gnss_spoofing","target"/);

  await editor.show(overlayWith('"atk-1"', '"opening"'));
  writeFiles(editor.root, { "b.overlay.json": anOverlay((_, event) => (event.type = "gnss_jamming")) });
  await editor.changedOnDisk("b.overlay.json", 1);
  expect([await find("opening"), await find("jam")]).toEqual([["gnss_spoofing (opening)"], ["gnss_jamming (atk-1)"]]);
});

test("links lead to MITRE and to a rule's page", async () => {
  const editor = await startEditor();
  const text = json(anOverlay((overlay) => (overlay["x-secbench-ignore"] = [{ rule: "late-onset", reason: "x" }])));
  const links = await editor.at("documentLink", text);
  expect(links.map((link) => [editor.document(OVERLAY).getText(link.range), link.target])).toEqual([
    ["CWE-345", "https://cwe.mitre.org/data/definitions/345.html"],
    ["CWE-294", "https://cwe.mitre.org/data/definitions/294.html"],
    ["late-onset", expect.stringMatching(/docs\/rules.md#late-onset$/)],
  ]);
});

describe("moving files", () => {
  const FILES = {
    "secbench.config.json": { taxonomy: ["set/own.json"], episodes: ["set/episodes"] },
    "set/own.json": { threats: [] },
    "set/episodes/mission.json": anEpisode(),
    "set/episodes/all.jsonl": JSON.stringify(other),
    "set/overlays/a.overlay.json": anOverlay(refer({ path: "..\\episodes\\mission.json" })),
    "set/overlays/hash.overlay.json": anOverlay(refer({ path: undefined })),
    "set/overlays/line.overlay.json": anOverlay(
      refer({ path: "../episodes/all.jsonl", episode_id: "all.jsonl#1" }),
      other,
    ),
  };

  /** For each edited file, what it then says. */
  async function move(moves) {
    const editor = await startEditor(FILES);
    const files = Object.entries(moves).map(([from, to]) => ({ oldUri: editor.uri(from), newUri: editor.uri(to) }));
    const edit = await editor.request("workspace/willRenameFiles", { files });
    return Object.entries(edit?.changes ?? {}).map(([uri, edits]) => {
      const value = parsed(applied(readFileSync(join(editor.root, nameOf(editor, uri)), "utf8"), edits));
      return value.episode_ref ? [value.episode_ref.episode_id, value.episode_ref.path] : value;
    });
  }

  test.each([
    ["an overlay", { "set/overlays/a.overlay.json": "a.overlay.json" }, [["mission", "set/episodes/mission.json"]]],
    [
      "an episode",
      { "set/episodes/mission.json": "é 1.json" },
      [
        ["é 1", "../../é 1.json"],
        ["é 1", undefined],
      ],
    ],
    ["a .jsonl file", { "set/episodes/all.jsonl": "set/episodes/b.jsonl" }, [["b.jsonl#1", "../episodes/b.jsonl"]]],
    [
      "an overlay with its episode",
      { "set/overlays/a.overlay.json": "x/a.overlay.json", "set/episodes/mission.json": "x/mission.json" },
      [["mission", "mission.json"]],
    ],
    [
      "a folder of episodes",
      { "set/episodes": "runs" },
      [
        ["mission", "../../runs/mission.json"],
        ["all.jsonl#1", "../../runs/all.jsonl"],
        { taxonomy: ["set/own.json"], episodes: ["runs"] },
      ],
    ],
    ["a folder with both", { set: "suite" }, [{ taxonomy: ["suite/own.json"], episodes: ["suite/episodes"] }]],
    ["a folder whose name only starts alike", { "set/episode": "set/x" }, []],
  ])("%s", async (_, moves, expected) => {
    expect(await move(moves)).toEqual(expected);
  });
});
