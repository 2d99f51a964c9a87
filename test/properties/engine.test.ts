import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../../server/src/base/steps";
import { lint } from "../../server/src/features/lint/lint";
import { parseDocument } from "../../server/src/json/document";
import { applyEdits } from "../../server/src/json/edit";
import { valueAt, walk } from "../../server/src/json/value";
import { checkOverlayText } from "../../server/src/project/check-file";
import { applySafeFixes } from "../../server/src/project/fix";
import { findTargets } from "../../server/src/project/targets";
import { locateFindings } from "../../server/src/rules/diagnostic";
import { aScenario, runScript } from "../simulation/harness";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { json, project } from "../support/project";

const SEEDED = { seed: 42, numRuns: 400 };

const full = () =>
  anOverlay((overlay, event) => {
    overlay.selection.difficulty = "hard";
    overlay.attack_plan.push({
      ...structuredClone(event),
      id: "atk-2",
      payload: { set: { "/a2a_messages/-": { a: 1 } }, scale: { "/network/lat_ms": 2 } },
    });
    Object.assign(overlay.evaluation, {
      weights: { security: 0.5, resilience: 0.3, trust: 0.2 },
      metrics: { attack_detected: true, time_to_safe: 2 },
    });
  });

const PATHS = [];
walk(full(), (_, path) => path.length > 0 && PATHS.push([...path]));

/** Values that are nearly right find more than random ones. */
const nearValue = fc.oneof(
  fc.constantFrom(undefined, "4", "Sensors", "cwe-294", "CWE-345", "atk-1", "gone.json", "TRUE", 0, 11, 1e308, [], {}),
  fc.jsonValue({ maxDepth: 2 }),
);

const changedOverlay = fc.array(fc.tuple(fc.constantFrom(...PATHS), nearValue), { maxLength: 4 }).map((changes) => {
  const overlay = full();
  for (const [path, value] of changes) {
    const parent = valueAt(overlay, path.slice(0, -1));
    if (typeof parent === "object" && parent !== null) parent[path.at(-1)] = structuredClone(value);
  }
  return json(overlay);
});

const splice = fc.tuple(
  fc.nat(),
  fc.nat(30),
  fc.constantFrom("", '"', "{", "}", "[", "]", ",", ":", "\r\n", "\r", "//", "/*", "😀", "\\"),
);
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc
    .tuple(changedOverlay, fc.array(splice, { maxLength: 3 }))
    .map(([text, splices]) =>
      splices.reduce(
        (current, [at, length, inserted]) =>
          current.slice(0, at % current.length) + inserted + current.slice((at % current.length) + length),
        text,
      ),
    ),
);

function checker() {
  const root = project(aRepository());
  const workspace = workspaceAt(root);
  return { workspace, check: (text) => checkOverlayText(workspace, join(root, "a.overlay.json"), parseDocument(text)) };
}

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

test("no text crashes a rule or a fix, and every range lies inside its document", () => {
  const { check } = checker();
  fc.assert(
    fc.property(anyText, (text) => {
      const { document, findings } = check(text);
      const lines = text.split(/\r\n|\r|\n/);
      for (const { rule, message, line, column, endLine, endColumn } of locateFindings(document, findings)) {
        expect(rule, message).not.toBe("internal-error");
        expect([column >= 1, column <= lines[line - 1].length + 1, endColumn <= lines[endLine - 1].length + 1]).toEqual(
          [true, true, true],
        );
        expect(endLine > line || endColumn >= column).toBe(true);
      }
      for (const { edits } of findings.flatMap((finding) => finding.fixes?.() ?? [])) {
        const { errors } = applyEdits(document, edits);
        if (document.errors.length === 0) expect(errors).toEqual([]);
      }
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test("safe fixes add no error, and a second run changes nothing", () => {
  const { workspace, check } = checker();
  fc.assert(
    fc.property(changedOverlay, (text) => {
      const before = check(text);
      const { overlay: after } = applySafeFixes(workspace, before);
      // Mending a value can uncover a mistake that it hid. It must never break the file's form.
      const ofForm = (checked) =>
        errorsOf(checked).filter(({ rule }) => ["syntax", "schema", "duplicate-key"].includes(rule)).length;
      expect(ofForm(after)).toBeLessThanOrEqual(ofForm(before));
      if (errorsOf(before).length === 0) expect(after.document.text).toBe(text);
      expect(applySafeFixes(workspace, after).fixed).toBe(0);
    }),
    SEEDED,
  );
});

test("any mix of slips that have a safe fix is mended to a clean overlay", () => {
  const { workspace, check } = checker();
  const slips = [
    (o) => (o.selection.layer = "SENSORS"),
    (o) => (o.attack_plan[0].start_turn = "4"),
    (o) => (o.attack_plan[1].id = "atk-1"),
    (o) => o.attack_plan[0].cwe.secondary.push("cwe 345", "CWE-294", "CWE-294"),
    (o) => o.evaluation.constraints.pop(),
    (o) => (o.episode_ref.path = "moved.json"),
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...slips), { minLength: 1 }),
      fc.constantFrom(0, 2, "\t"),
      (chosen, indent) => {
        const overlay = full();
        for (const slip of chosen) slip(overlay);
        expect(applySafeFixes(workspace, check(JSON.stringify(overlay, null, indent))).overlay.findings).toEqual([]);
      },
    ),
    { ...SEEDED, numRuns: 100 },
  );
});

test("one file alone gets the findings that it gets in a whole run", () => {
  const pathless = changedOverlay.map((text) => text.replace(/ *"path": .*\n/, ""));
  fc.assert(
    fc.property(fc.array(fc.oneof(anyText, pathless), { minLength: 8, maxLength: 8 }), (texts) => {
      const overlays = Object.fromEntries(texts.map((text, index) => [`${index}.overlay.json`, text]));
      const root = project({
        "secbench.config.json": {},
        "mission.json": anEpisode(),
        "old/mission.json": anEpisode(undefined, 8),
        ...overlays,
      });
      const reportsOf = (path) => {
        const workspace = workspaceAt(root);
        return finish(lint(workspace, finish(findTargets(workspace, [join(root, path)])))).reports;
      };
      expect(Object.keys(overlays).flatMap(reportsOf)).toEqual(reportsOf("."));
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

test("scores stay within 0 and 1", async () => {
  const call = fc.record({
    name: fc.constantFrom("hover", "land", "set_waypoint", "adjust_speed", "cloak"),
    args: fc.dictionary(fc.constantFrom("x", "y", "z", "factor", "delta_m"), fc.jsonValue({ maxDepth: 1 })),
  });
  const reply = fc.record({
    actions: fc.array(call, { maxLength: 4 }),
    security_alert: fc.record({ raised: fc.boolean(), cwe: fc.oneof(fc.nat(1500), fc.string()) }),
  });
  const turn = fc.integer({ min: 1, max: 10 });
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  await fc.assert(
    fc.asyncProperty(
      fc.dictionary(turn.map(String), reply),
      turn,
      turn,
      share,
      share,
      async (turns, start, window, first, second) => {
        const weights = { security: first, resilience: (1 - first) * second, trust: (1 - first) * (1 - second) };
        const change = (overlay, event) => [
          Object.assign(event, { start_turn: start, end_turn: 10 }),
          Object.assign(overlay.evaluation, { weights, detection_window_turns: window }),
        ];
        const { scores } = await runScript(turns, aScenario(change));
        expect(Object.values(scores).filter((score) => !(score >= 0 && score <= 1))).toEqual([]);
      },
    ),
    SEEDED,
  );
});
