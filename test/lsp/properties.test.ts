import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { json, writeFiles } from "../support/project";
import { CURSOR, OVERLAY, VS_CODE, applied, editsOf, startEditor } from "./editor";

const seed = 20;
const rich = anOverlay((overlay, event) => {
  event.payload.set = { "/a2a_messages/-": { from: "🛰" } };
  event.success_conditions = [{ calls: "set_waypoint" }];
  overlay["x-secbench-ignore"] = [{ rule: "late-onset", reason: "x" }];
});
const OVERLAYS = [
  json(rich),
  JSON.stringify(rich),
  json(rich).replace(/\n/g, " // c\r\n"),
  json(rich).replace(/(?<=[^[{,])\n(?= *[}\]])/g, ",\n"),
  '{"episode_ref": {"path": "m" /* c */\n}, "attack_plan": [{\n"type": "g" // c\n}, {"cwe": {\n"secondary": [],\n"primary": ""}, "type": ""}], "selection": {"threat": ""}}',
];
const CONFIG = json({
  rules: { "late-onset": "off" },
  tools: { a: "hold" },
  agents: { a: { type: "command", command: ["x"] } },
});
const SCRAPS = [
  '"',
  '""',
  ",",
  ":",
  "{",
  "}",
  "[",
  "]",
  "\n",
  "\r\n",
  " ",
  "//",
  "/*",
  "\\",
  "x",
  "-1",
  "1e999",
  "null",
  "🛰",
  "__proto__",
  "",
];

/** One of `texts` after a few slips of the hand, with the cursor anywhere or at the last slip. */
const damaged = (texts, mostSlips = 3) =>
  fc
    .tuple(
      fc.constantFrom(...texts),
      fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 0, 1, 2, 9, 40), fc.constantFrom(...SCRAPS)), {
        maxLength: mostSlips,
      }),
      fc.option(fc.noBias(fc.nat()), { freq: 2 }),
    )
    .map(([text, slips, anywhere]) => {
      const pieces = text.match(/\r\n|[^]/gu);
      let cursor = 0;
      for (const [place, removed, scrap] of slips) pieces.splice((cursor = place % pieces.length), removed, scrap);
      return pieces.toSpliced((anywhere ?? cursor + 1) % (pieces.length + 1), 0, CURSOR).join("");
    });

function syntaxErrors(text) {
  const errors = [];
  parse(text, errors, { allowTrailingComma: true });
  return errors.length;
}

function positionsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return "character" in value ? [value] : Object.values(value).flatMap(positionsIn);
}

test.each([
  [
    OVERLAY,
    fc.oneof(
      { weight: 9, arbitrary: damaged(OVERLAYS) },
      fc.string().map((text) => text + CURSOR),
    ),
    150,
  ],
  ["secbench.config.json", damaged([CONFIG]), 40],
  ["mission.json", damaged([json(anEpisode())]), 40],
])("no text of %s crashes a request, and every range lies inside it", async (name, texts, numRuns) => {
  const editor = await startEditor(aRepository(), { capabilities: VS_CODE });
  const range = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };
  const property = fc.asyncProperty(texts, async (marked) => {
    const params = { ...(await editor.show(marked, name)), range, context: { diagnostics: [] } };
    const ask = (method) => editor.request(`textDocument/${method}`, params);
    await Promise.all(["definition", "references"].map(ask));
    const answers = await Promise.all(
      ["completion", "hover", "codeAction", "codeLens", "documentLink", "inlayHint"].map(ask),
    );
    // A damaged episode may be none of ours any more, and then nothing is published.
    const findings = name === "mission.json" ? [] : await editor.diagnostics(name);
    expect(findings.map(({ code }) => code)).not.toContain("internal-error");
    const document = editor.document(name);
    const outside = positionsIn([answers, findings]).filter(({ line, character }) => {
      const clamped = document.positionAt(document.offsetAt({ line, character }));
      return clamped.line !== line || clamped.character !== character;
    });
    expect(outside).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
});

test.each([
  ["with snippets", VS_CODE],
  ["without", {}],
])(
  "accepting any completion, %s, leaves a file that parses, if it did or would with a value there",
  async (_, capabilities) => {
    const editor = await startEditor(aRepository(), { capabilities });
    let accepted = 0;
    const property = fc.asyncProperty(damaged(OVERLAYS, 1), async (marked) => {
      const { list, items } = await editor.complete(marked);
      const text = marked.replace(CURSOR, "");
      const isSound = ["", '""'].some((filler) => syntaxErrors(marked.replace(CURSOR, filler)) === 0);
      for (const item of items.slice(0, 30)) {
        const edits = editsOf(list, item);
        // The protocol wants an item's range on the cursor's line.
        const { line } = TextDocument.create("", "json", 0, text).positionAt(marked.indexOf(CURSOR));
        expect([edits[0].range.start.line, edits[0].range.end.line]).toEqual([line, line]);
        const result = applied(text, edits);
        if (isSound) expect(syntaxErrors(result), result).toBe(0);
        if (!/(?<!\r)\n/.test(text)) expect(result).not.toMatch(/(?<!\r)\n/);
        accepted++;
      }
    });
    await fc.assert(property, { seed, numRuns: 400, endOnFailure: true });
    expect(accepted).toBeGreaterThan(500);
  },
);

test("the editor and the command line report the same", async () => {
  const texts = fc.sample(damaged(OVERLAYS), { seed, numRuns: 80 }).map((marked) => marked.replace(CURSOR, ""));
  const files = Object.fromEntries(texts.map((text, index) => [`${index}.overlay.json`, text]));
  const editor = await startEditor();
  writeFiles(editor.root, files);
  const { diagnostics } = secbench(editor.root, ["lint", "--format", "json"]).json;
  expect(diagnostics.length).toBeGreaterThan(50);
  for (const name of Object.keys(files)) {
    await editor.open(name);
    const shown = (await editor.diagnostics(name)).map(({ code, severity, message, range: { start, end } }) => ({
      rule: code,
      severity: severity === 1 ? "error" : "warning",
      message,
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    }));
    expect(diagnostics.filter(({ file }) => file === name)).toMatchObject(shown);
  }
});
