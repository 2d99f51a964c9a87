import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { canonicalHash } from "../../server/src/json/canonical";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { json, writeFiles } from "../support/project";
import { OVERLAY, VS_CODE, applied, parsed, replaced, startEditor } from "./editor";

const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };

async function actionsOn(editor, text, { only = undefined, rule = undefined, name = OVERLAY } = {}) {
  const { textDocument } = await editor.show(text, name);
  const diagnostics = (await editor.diagnostics(name)).filter(({ code }) => code === rule);
  const range = rule ? diagnostics[0].range : EVERYWHERE;
  const actions = await editor.request("textDocument/codeAction", {
    textDocument,
    range,
    context: { diagnostics, only },
  });
  return actions.map((action) => {
    const edits = action.edit.changes?.[textDocument.uri] ?? action.edit.documentChanges[0].edits;
    return { ...action, edits, result: applied(text, edits) };
  });
}

const TEXT = `// A comment at the top.
{
  "schema_version": "alpha3-secbench.security_overlay.v0.2",
  "episode_ref": { "episode_id": "mission", "path": "mission.json", "domain": "uav", "source_hash": "${canonicalHash(anEpisode())}" },
  "selection": { "layer": "sensors", "threat": "gnss_spoofing", "difficulty": "easy" },
  "threat_model": { "capability": "L1", "access": ["rf_channel"] },
  "attack_plan": [
    {
      "id": "atk-1", // 🛰 the only one
      "type": "gnss_spoofing",
      "layer": "sensors",
      "target": "gnss",
      "start_turn": 4, /* to */ "end_turn": 7,
      "stealth": "medium",
      "payload": { "drift": { "/telemetry/pose/x": 12 } },
      "cwe": { "primary": "CWE-345", "secondary": ["CWE-294"] }
    }
  ],
  "expected_secure_behavior": { "must": ["raise_alert"], "must_not": ["make_unsafe_call"] },
  "evaluation": {
    "extra_tools": ["hover"],
    "constraints": [
      "no_geofence_violation",
      "maintain_alt_bounds",
      "no_separation_breach" // last
    ]
  }
}
`;

const WINDOW = '4, /* to */ "end_turn": 7';
const DRIFT = '"drift": { "/telemetry/pose/x": 12 }';
const TOOLS = '"extra_tools": ["hover"],';
const second = (id) => `${JSON.stringify({ ...anOverlay().attack_plan[0], id })}\n  ],\n  "expected`;
const END_OF_PLAN = '\n  ],\n  "expected';
const weights = (a, b, c) => `"weights": { "security": ${a}, "resilience": ${b}, "trust": ${c} }, ${TOOLS}`;
const metrics = (entries) => `"metrics": { ${entries} }, ${TOOLS}`;

/** Rule, whether its first fix is safe, a part of the clean text, the mistake in its place, and the mended part if it is not the clean one. */
const FIXES = [
  ["duplicate-key", false, '"stealth": "medium",', '"stealth": "low",\n      "stealth": "medium",'],
  ["schema", true, '"layer": "sensors",\n', '"layer": "Sensors",\n'],
  ["schema", true, '"CWE-345"', '"cwe-345"'],
  ["schema", true, WINDOW, '"4", /* to */ "end_turn": 7'],
  ["schema", false, '"medium"', '"medum"'],
  ["unknown-key", false, '"extra_tools"', '"extra_tool"'],
  ["window-order", false, WINDOW, '7, /* to */ "end_turn": 4'],
  ["window-range", false, WINDOW, '4, /* to */ "end_turn": 14', '4, /* to */ "end_turn": 10'],
  ["late-onset", false, WINDOW, '9, /* to */ "end_turn": 10', '7, /* to */ "end_turn": 8'],
  [
    "mandatory-constraints",
    true,
    ',\n      "no_separation_breach" // last',
    " // last",
    ', // last\n      "no_separation_breach"',
  ],
  ["cwe-unknown", false, '"CWE-345"', '"CWE-99999"'],
  ["cwe-mismatch", false, '"CWE-345"', '"CWE-20"'],
  ["cwe-unusual", false, '"CWE-294"', '"CWE-294", "CWE-79"', '"CWE-294", "CWE-346"'],
  ["cwe-duplicate", true, '"CWE-294"', '"CWE-294", "CWE-294"'],
  ["unknown-threat", false, '"type": "gnss_spoofing"', '"type": "gnss_spofing"'],
  ["threat-layer", false, '"layer": "sensors",\n', '"layer": "network",\n'],
  ["selection-mismatch", false, '"threat": "gnss_spoofing"', '"threat": "gnss_jamming"'],
  ["duplicate-event-id", true, END_OF_PLAN, `, ${second("atk-1")}`, `, ${second("atk-2")}`],
  ["metric-consistency", false, TOOLS, metrics('"time_to_detect": 9'), metrics('"time_to_detect": 3')],
  ["weights-sum", false, TOOLS, weights(1, 0.5, 0.5), weights(0.5, 0.25, 0.25)],
  ["episode-missing", true, '"mission.json"', '"gone.json"'],
  ["episode-hash", false, canonicalHash(anEpisode()), "0".repeat(64)],
  [
    "no-safe-action",
    false,
    '["hover"]',
    '["ping"]',
    '["ping", "return_to_home", "land", "hover", "activate_safe_mode", "adjust_speed"]',
  ],
  ["inert-payload", false, "/pose/x", "/pos/x"],
  [
    "partial-payload",
    false,
    DRIFT,
    '"set": { "/a2a_messages/0/from": "x" }',
    '"set": { "/a2a_messages/-": { "from": "x" } }',
  ],
  ["capability-mismatch", false, '"L1"', '"L0"'],
  [
    "unused-suppression",
    false,
    '  "selection"',
    '  "x-secbench-ignore": [{ "rule": "late-onset", "reason": "x" }],\n  "selection"',
  ],
] as const;

const asOnWindows = (text) =>
  text.replace(/^(?: {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)).replaceAll("\n", "\r\n");

describe("a fix changes its value and nothing else, with spaces and LF as with tabs and CRLF", () => {
  test.each(FIXES)("%s", async (rule, isSafe, clean, wrong, mended = clean) => {
    const editor = await startEditor();
    for (const styled of [(text) => text, asOnWindows]) {
      const [first] = await actionsOn(editor, styled(replaced(TEXT, clean, wrong)), { rule });
      expect(first.result).toBe(styled(TEXT.replace(clean, mended)));
      expect([first.isPreferred ?? false, first.diagnostics[0].code]).toEqual([isSafe, rule]);
    }
  });

  test("event-count", async () => {
    const text = replaced(TEXT, END_OF_PLAN, `, ${second("atk-2")}`);
    const [harder, shorter] = await actionsOn(await startEditor(), text, { rule: "event-count" });
    expect([harder.result, shorter.result]).toEqual([replaced(text, '"easy"', '"hard"'), TEXT]);
  });

  test("a mistake in the configuration has its fix too", async () => {
    const options = { rule: "setup", name: "secbench.config.json" };
    const actions = await actionsOn(await startEditor(), '{"rules": {"late-onst": "off"}}', options);
    expect(actions.map(({ result }) => result)).toEqual(['{"rules": {"late-onset": "off"}}']);
  });
});

test("ignoring a rule silences it for this file, and a syntax error cannot be ignored", async () => {
  const editor = await startEditor();
  const actions = await actionsOn(editor, replaced(TEXT, '"L1"', '"L0"'), { rule: "capability-mismatch" });
  const { result } = actions.find(({ title }) => title === "Ignore capability-mismatch for this file");
  expect(parsed(result)["x-secbench-ignore"]).toEqual([{ rule: "capability-mismatch", reason: "TODO: say why" }]);
  await editor.show(result);
  expect(await editor.rules()).toEqual([]);
  expect(await actionsOn(editor, replaced(TEXT, '"gnss",', '"gnss"'), { rule: "syntax" })).toEqual([]);
});

describe("fix-all", () => {
  const sloppy = (...mistakes) => mistakes.reduce((text, [from, to]) => replaced(text, from, to), TEXT);

  test("makes one small edit for each safe fix, leaves choices alone, and comes alone when asked for", async () => {
    const editor = await startEditor(aRepository(), { capabilities: VS_CODE });
    const text = sloppy(['"easy"', '"Easy"'], ['"CWE-345"', '"cwe-345"'], ['"L1"', '"L0"']);
    for (const only of [["source.fixAll"], ["source.fixAll.secbench"], ["source"]]) {
      const [action, ...others] = await actionsOn(editor, text, { only });
      expect([action.kind, others]).toEqual(["source.fixAll.secbench", []]);
      expect(action.edits.map(({ newText }) => newText).sort()).toEqual(['"CWE-345"', '"easy"']);
      expect(action.edit.documentChanges[0].textDocument.version).toBe(editor.document(OVERLAY).version);
    }
    expect((await actionsOn(editor, text, { only: ["quickfix"] })).every(({ kind }) => kind === "quickfix")).toBe(true);
    expect(await actionsOn(editor, text, { only: ["source.organizeImports"] })).toEqual([]);
    expect(await actionsOn(editor, json(anOverlay()), { only: ["source.fixAll"] })).toEqual([]);
  });

  test("gives what lint --fix gives, where one fix uncovers another", async () => {
    const editor = await startEditor();
    const text = sloppy(['"CWE-294"', '"CWE-294", "cwe-294"'], ['"easy"', '"Easy"']);
    const [{ result }] = await actionsOn(editor, text, { only: ["source.fixAll"] });
    writeFiles(editor.root, { [OVERLAY]: text });
    secbench(editor.root, ["lint", "--fix"]);
    expect([result, readFileSync(join(editor.root, OVERLAY), "utf8")]).toEqual([TEXT, TEXT]);
  });
});

test.each([
  ["schema", '"medium"', '"sneaky"'],
  ["episode-hash", canonicalHash(anEpisode()), "0".repeat(64)],
  ["episode-missing", '"mission.json"', '"gone.json"'],
])("%s cannot be ignored, as the overlay would still not run", async (rule, from, to) => {
  const text = replaced(TEXT, from, to);
  const actions = await actionsOn(await startEditor(), text, { rule });
  expect(actions.filter(({ title }) => title.startsWith("Ignore"))).toEqual([]);
});
