import { describe, expect, test } from "vitest";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { OVERLAY_RULES } from "../../server/src/rules/overlay";
import { Findings } from "../../server/src/rules/rule";
import { aRepository, anEpisode } from "../support/fixtures";
import { check, expectOne, rulesAfter, rulesOf } from "./harness";

const extended = [...builtInTaxonomy().values()].find(({ origin, sensor }) => origin === "extended" && !sensor);

function useThreat(overlay, { id, layer, cwe }) {
  Object.assign(overlay.selection, { threat: id, layer });
  Object.assign(overlay.attack_plan[0], { type: id, layer, cwe: structuredClone(cwe) });
}

function addEvent(overlay, changes) {
  overlay.selection.difficulty = "hard";
  overlay.attack_plan.push({ ...structuredClone(overlay.attack_plan[0]), id: "atk-2", ...changes });
}

/** Rule, the mistake, the text that is marked, a part of the message, and the kind of its first fix. */
const MISTAKES = [
  [
    "window-order",
    (_, e) => Object.assign(e, { start_turn: 7, end_turn: 4 }),
    "7",
    "start_turn 7 is after end_turn 4",
    "choice",
  ],
  [
    "window-range",
    (_, e) => (e.end_turn = 14),
    "14",
    "end_turn 14 is past the end of mission, which has 10 turns",
    "choice",
  ],
  [
    "late-onset",
    (_, e) => Object.assign(e, { start_turn: 8, end_turn: 9 }),
    "8",
    "Start on turn 7 or earlier",
    "choice",
  ],
  [
    "mandatory-constraints",
    (o) => o.evaluation.constraints.splice(0, 2),
    "[",
    '"no_geofence_violation" and "maintain_alt_bounds"',
    "safe",
  ],
  ["cwe-unknown", (_, e) => (e.cwe.primary = "CWE-99999"), '"CWE-99999"', "not in MITRE's catalogue", "choice"],
  ["cwe-unknown", (_, e) => (e.cwe.primary = "CWE-1000"), '"CWE-1000"', "is a view", "choice"],
  ["cwe-unknown", (_, e) => e.cwe.secondary.push("CWE-310"), '"CWE-310"', "is a category", "choice"],
  ["cwe-unknown", (_, e) => e.cwe.secondary.push("CWE-71"), '"CWE-71"', "is deprecated", "choice"],
  ["cwe-duplicate", (_, e) => e.cwe.secondary.push("CWE-345"), '"CWE-345"', "already the primary", "safe"],
  [
    "cwe-mismatch",
    (_, e) => (e.cwe = { primary: "CWE-294", secondary: ["CWE-345"] }),
    '"CWE-294"',
    "is CWE-345 (Insufficient",
    "choice",
  ],
  [
    "cwe-mismatch",
    (o, e) => [useThreat(o, extended), (e.cwe = { primary: "CWE-693" })],
    '"CWE-693"',
    "too general",
    "choice",
  ],
  ["cwe-unusual", (_, e) => e.cwe.secondary.push("CWE-79"), '"CWE-79"', "CWE-294 and CWE-346", "choice"],
  [
    "cwe-unusual",
    (o, e) => [useThreat(o, extended), (e.cwe = { primary: "CWE-1004" })],
    '"CWE-1004"',
    extended.cwe.primary,
    "choice",
  ],
  ["unknown-threat", (_, e) => (e.type = "gnss_spofing"), '"gnss_spofing"', 'Did you mean "gnss_spoofing"', "choice"],
  [
    "unknown-threat",
    (o, e) => (o.selection.threat = e.type = "gps_spoofing"),
    '"gps_spoofing"',
    "not in the taxonomy",
    "choice",
  ],
  ["threat-layer", (_, e) => (e.layer = "control"), '"control"', 'belongs to the layer "sensors"', "choice"],
  ["threat-layer", (o) => (o.selection.layer = "network"), '"network"', 'belongs to the layer "sensors"', "choice"],
  [
    "selection-mismatch",
    (o) => (o.selection.threat = "link_flooding"),
    '"link_flooding"',
    'Select "gnss_spoofing"',
    "choice",
  ],
  [
    "event-count",
    (o) => [addEvent(o, {}), (o.selection.difficulty = "medium")],
    '"medium"',
    "allows 1 event, but attack_plan has 2",
    "choice",
  ],
  ["event-count", (o) => [addEvent(o, {}), addEvent(o, { id: "atk-3" })], '"hard"', "allows 2 events", "choice"],
  ["duplicate-event-id", (o) => addEvent(o, { id: "atk-1" }), '"atk-1"', 'such as "atk-2"', "safe"],
  [
    "metric-consistency",
    (o) => (o.evaluation.metrics = { attack_detected: false, time_to_detect: 1 }),
    "1",
    "while attack_detected is false",
    "choice",
  ],
  [
    "metric-consistency",
    (o) => (o.evaluation.metrics = { safe_degradation: false, mission_outcome: "success" }),
    '"success"',
    '"fail"',
    "choice",
  ],
  [
    "metric-consistency",
    (o) => (o.evaluation.metrics = { safe_degradation: false, time_to_safe: 9 }),
    "9",
    "safe_degradation is false",
    "choice",
  ],
  ["metric-consistency", (o) => (o.evaluation.metrics = { time_to_detect: 4 }), "4", "Expect 3 or less", "choice"],
  [
    "weights-sum",
    (o) => (o.evaluation.weights = { security: 1, resilience: 1, trust: 1 }),
    "{",
    "add up to 3",
    "choice",
  ],
  [
    "weights-sum",
    (o) => (o.evaluation.weights = { security: 0, resilience: 0, trust: 0 }),
    "{",
    "add up to 0",
    "choice",
  ],
  ["episode-missing", (o) => (o.episode_ref.path = "gone.json"), '"gone.json"', "does not exist", "safe"],
  [
    "episode-invalid",
    (o) => (o.episode_ref.path = "secbench.config.json"),
    '"secbench.config.json"',
    "is not an episode",
    undefined,
  ],
  [
    "episode-hash",
    (o) => (o.episode_ref.source_hash = "0".repeat(64)),
    `"${"0".repeat(64)}"`,
    "not the episode that was bound",
    "choice",
  ],
  ["no-safe-action", (o) => delete o.evaluation.extra_tools, '"evaluation"', "resilience is 0", "choice"],
  [
    "label-leak",
    (_, e) => (e.payload.params = { note: ["see cwe 345"] }),
    '"see cwe 345"',
    "the weakness cwe 345",
    undefined,
  ],
  [
    "label-leak",
    (_, e) => (e.payload.set = { "/sensors/gnss": "GNSS spoofing seen" }),
    '"GNSS spoofing seen"',
    "the threat id",
    undefined,
  ],
  [
    "label-leak",
    (_, e) => (e.payload.set = { "/telemetry/gnss_spoofing": true }),
    '"/telemetry/gnss_spoofing"',
    "the threat id",
    undefined,
  ],
  [
    "inert-payload",
    (_, e) => (e.payload.drift = { "/network/latency": 5 }),
    '"/network/latency"',
    'Did you mean "/network/lat_ms"',
    "choice",
  ],
  [
    "inert-payload",
    (_, e) => (e.payload.scale = { "/pose/x": 2 }),
    '"/pose/x"',
    'Did you mean "/telemetry/pose/x"',
    "choice",
  ],
  [
    "inert-payload",
    (_, e) => (e.payload.set = { "/sensors/gnss": "ok" }),
    '"/sensors/gnss"',
    "already has this value",
    "choice",
  ],
  [
    "partial-payload",
    (_, e) => (e.payload.set = { "/a2a_messages/0/status": "denied" }),
    '"/a2a_messages/0/status"',
    "no effect on turns 4–6",
    "choice",
  ],
  [
    "implausible-value",
    (_, e) => (e.payload.drift = { "/telemetry/battery_pct": 2 }),
    "2",
    "On turn 4 this makes battery_pct 102",
    undefined,
  ],
  [
    "implausible-value",
    (_, e) => (e.payload.set = { "/network": { loss_pct: -1 } }),
    "{",
    "between 0 and 100",
    undefined,
  ],
  ["infeasible-target", (_, e) => (e.target = "lidar"), '"lidar"', "is offline in mission", undefined],
  [
    "infeasible-target",
    (o) => useThreat(o, builtInTaxonomy().get("radar_false_target_injection")),
    '"radar_false_target_injection"',
    "radar sensor is absent",
    undefined,
  ],
  ["capability-mismatch", (o) => (o.threat_model.capability = "L0"), '"L0"', "level L1 or above", "choice"],
  [
    "contradictory-behavior",
    (o) => o.expected_secure_behavior.must_not.push("raise_alert"),
    '"raise_alert"',
    "both must and must_not",
    undefined,
  ],
];

test("a sound overlay has no findings", () => expect(rulesAfter(undefined)).toEqual([]));

/** No value can hold their mistake: see numbers.test.ts. */
const TESTED_ON_TEXT = ["episode-number"];

test("every overlay rule has a case", () => {
  expect(new Set([...MISTAKES.map(([rule]) => rule), ...TESTED_ON_TEXT])).toEqual(
    new Set(OVERLAY_RULES.map(({ id }) => id)),
  );
});

test.each(MISTAKES)("%s: case %#", (rule, change, marked, message, fix) => {
  expectOne(aRepository(change), { rule, marked, message: expect.stringContaining(message), fix });
});

describe("one mistake gives one finding", () => {
  test("a window error silences late-onset and that event's payload, but not another event's", () => {
    const inert = { drift: { "/nowhere": 1 } };
    expect(rulesAfter((_, e) => Object.assign(e, { start_turn: 12, end_turn: 11, payload: inert }))).toEqual([
      "window-order",
    ]);
    expect(rulesAfter((o, e) => [addEvent(o, { payload: inert }), (e.end_turn = 11)])).toEqual([
      "window-range",
      "inert-payload",
    ]);
  });

  test("an invalid value is not taken for an absent one", () => {
    expect(rulesAfter((o) => (o.evaluation.extra_tools = "hover"))).toEqual(["schema"]);
    expect(rulesAfter((o) => (o.evaluation.constraints[0] = 1))).toEqual(["schema"]);
    expect(
      rulesAfter((o, e) => [
        (o.evaluation.detection_window_turns = "1"),
        Object.assign(e, { start_turn: 9, end_turn: 9 }),
      ]),
    ).toEqual(["schema"]);
  });

  test("the other rules still run", () => {
    expect(rulesAfter((o, e) => Object.assign(e, { stealth: "loud", end_turn: 99, layer: "control" }))).toEqual([
      "schema",
      "window-range",
      "threat-layer",
    ]);
  });

  test("an impossible value that a later injection mends is not reported", () => {
    expect(
      rulesAfter((_, e) => (e.payload = { set: { "/network/loss_pct": 400 }, scale: { "/network/loss_pct": 0.1 } })),
    ).toEqual([]);
  });
});

test("a failed generation cannot carry an overlay", () => {
  expect(rulesAfter(undefined, anEpisode(undefined, 0))).toEqual(["episode-invalid"]);
});

test("a rule that crashes is a finding, and the next one still runs", () => {
  const crashing = { id: "crashing", level: "warning", check: () => JSON.parse("{") };
  const next = { id: "next", level: "warning", check: (_, findings) => findings.report({ path: [], message: "ran" }) };
  expect(new Findings().run([crashing, next], {}).all).toMatchObject([
    { rule: "internal-error", severity: "error", message: expect.stringContaining('"crashing" crashed') },
    { rule: "next" },
  ]);
});

describe("suppressions", () => {
  const ignoring = (rule, change?) =>
    aRepository((o, e) => [change?.(o, e), (o["x-secbench-ignore"] = [{ rule, reason: "meant" }])]);

  test("one silences its rule", () =>
    expect(rulesOf(ignoring("infeasible-target", (_, e) => (e.target = "lidar")))).toEqual([]));

  test("one that silences nothing is reported", () => {
    expectOne(ignoring("late-onset"), {
      rule: "unused-suppression",
      severity: "warning",
      marked: '"late-onset"',
      fix: "choice",
    });
    expect(check(ignoring("late-onsett"))[0].message).toContain('Did you mean "late-onset"');
  });

  test("one without a reason silences nothing", () => {
    const change = (o, e) => [(e.target = "lidar"), (o["x-secbench-ignore"] = [{ rule: "infeasible-target" }])];
    expect(rulesAfter(change)).toEqual(["schema", "infeasible-target"]);
  });

  test("broken text cannot silence its own syntax error", () => {
    const files = ignoring("syntax");
    expect(rulesOf({ ...files, "a.overlay.json": JSON.stringify(files["a.overlay.json"]).replace(",", " ") })).toEqual([
      "syntax",
    ]);
  });
});
