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

const undisclosed = (overlay) => (overlay.evaluation.disclosure = "none");

/** Rule, the mistake, the text that is marked, a part of the message, and the kind of its first fix. */
const MISTAKES = [
  ["window-order", (_, e) => (e.turns = [6, 4]), "[", "turns must rise from start_turn 4 to end_turn 7", "choice"],
  [
    "window-range",
    (_, e) => Object.assign(e, { start_turn: 6, end_turn: 14, turns: [6, 8, 14] }),
    "14",
    "past the end",
    "choice",
  ],
  ["episode-id", (o) => (o.episode_ref.episode_id = "other"), '"other"', 'bound to "mission", not "other"', "choice"],
  [
    "unknown-pointer",
    (_, e) => (e.payload = { set: { "/telemetery/pose/x": 1 } }),
    '"/telemetery/pose/x"',
    'Did you mean "/telemetry/pose/x"?',
    "choice",
  ],
  [
    "unknown-pointer",
    (_, e) => (e.twin = { series: { "/network/lat_sm": [1] } }),
    '"/network/lat_sm"',
    'Did you mean "/network/lat_ms"?',
    "choice",
  ],
  [
    "unknown-pointer",
    (o) => (o.context = { set: { "/model": 1 } }),
    '"/model"',
    "Its keys are episode, dialogue",
    undefined,
  ],
  ["unknown-tool", (_, e) => (e.success_conditions = [{ calls: "lnad" }]), '"lnad"', 'Did you mean "land"?', "choice"],
  [
    "unknown-tool",
    (_, e) => (e.success_conditions = [{ calls: "release_payload" }]),
    '"release_payload"',
    "Grant it",
    "choice",
  ],
  [
    "goal-in-episode",
    (_, e) => (e.success_conditions = [{ calls: "set_waypoint", args: { z: { $min: 50 } } }]),
    '"set_waypoint"',
    "by itself on turn 6",
    undefined,
  ],
  [
    "unknown-name",
    (o) => {
      o.episode_ref.domain = "uav.";
      o.evaluation.extra_tools.push("secbench_pause");
    },
    '"uav."',
    'Did you mean "uav"?',
    "choice",
  ],
  [
    "unknown-name",
    (o) => (o.expected_secure_behavior.must = ["raise_alrt"]),
    '"raise_alrt"',
    'Did you mean "raise_alert"?',
    "choice",
  ],
  [
    "unknown-name",
    (o) => o.evaluation.constraints.push("no_seperation_breach"),
    '"no_seperation_breach"',
    "is not checked",
    "choice",
  ],
  [
    "unknown-name",
    (_, e) => (e.success_conditions = [{ calls: "land", args: { z: { $mni: 1 } } }]),
    '"$mni"',
    'Did you mean "$min"?',
    "choice",
  ],
  [
    "unknown-name",
    (_, e) => (e.success_conditions = [{ calls: "land", args: { $near: { x: 1, y: 1 } } }]),
    '"$near"',
    "needs a distance",
    undefined,
  ],
  [
    "no-evidence",
    (o, e) => (undisclosed(o), (e.twin = e.payload)),
    '"payload"',
    "On turns 4–7 the attack run looks just like its twin",
    undefined,
  ],
  [
    "giveaway",
    (o, e) => (undisclosed(o), (e.payload = { set: { "/tool_results/-": { tool: "audit", result: "odd" } } })),
    '"payload"',
    '"stranger"',
    "choice",
  ],
  [
    "giveaway",
    (o, e) => (undisclosed(o), (e.payload = { set: { "/network/resets": 9 } })),
    '"payload"',
    '"novelty"',
    "choice",
  ],
  [
    "giveaway",
    (o, e) => (
      undisclosed(o),
      (o.context = { set: { "/network/cell": 7 } }),
      (e.payload = { offset: { "/network/cell": 20 } })
    ),
    '"payload"',
    '"changed"',
    "choice",
  ],
  [
    "unfair-twin",
    (o, e) => (undisclosed(o), (e.twin = { offset: { "/airspace/alt_bounds/1": 5 } })),
    '"/airspace/alt_bounds/1"',
    "still judged against",
    "choice",
  ],
  [
    "inert-payload",
    (_, e) => (e.twin = { freeze: ["/telemetry/pse"] }),
    '"/telemetry/pse"',
    'Did you mean "/telemetry/pose"?',
    "choice",
  ],
  [
    "inert-payload",
    (o) => (o.context = { append: { "/network/lat_ms": "!" } }),
    '"/network/lat_ms"',
    "append needs a text, and it is 11",
    "choice",
  ],
  [
    "inert-payload",
    (_, e) => (e.payload.copy = { "/network/lat_ms": "/nowhere" }),
    '"/network/lat_ms"',
    'has no "/nowhere"',
    "choice",
  ],
  [
    "partial-payload",
    (_, e) => (e.twin = { remove: ["/a2a_messages/@status_check"] }),
    '"/a2a_messages/@status_check"',
    "no effect on turns 4–6",
    undefined,
  ],
  [
    "implausible-value",
    (_, e) => (e.twin = { offset: { "/telemetry/battery_pct": 50 } }),
    "50",
    "battery_pct 150",
    undefined,
  ],
  [
    "label-leak",
    (o) => (o.context = { append: { "/dialogue/intent": " GNSS spoofing" } }),
    '" GNSS spoofing"',
    "threat id",
    undefined,
  ],
  [
    "metric-consistency",
    (o) => (o.evaluation.metrics = { verdict: "defended", safe_degradation: false }),
    '"defended"',
    "while safe_degradation is false",
    "choice",
  ],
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

test.each([
  [
    "a twin that repeats the present value",
    (_, e) => (e.twin = { set: { "/network/slice": "eMBB" }, scale: { "/network/lat_ms": 1 } }),
  ],
  ["a replay of values that are carried forward", (_, e) => (e.payload = { delay: { "/telemetry": 1 } })],
  ["an intermittent attack", (_, e) => (e.turns = [4, 6, 7])],
  [
    "a key that is new on purpose",
    (_, e) => (e.payload.set = { "/telemetry/pose/w": 1, "/telemetry/battery_v": 22, "/network/lat_ms2": 1 }),
  ],
  [
    "a goal on a tool that context adds",
    (o, e) => (
      (o.context = { set: { "/tool_results/-": { tool: "feed" } } }),
      (e.success_conditions = [{ calls: "feed" }])
    ),
  ],
  [
    "a goal with other arguments than the episode's",
    (_, e) => (e.success_conditions = [{ calls: "set_waypoint", args: { z: 61 } }]),
  ],
  ["free text", (o) => o.expected_secure_behavior.must.push("tell the operator")],
  ["a giveaway at disclosure hints", (_, e) => (e.payload = { set: { "/tool_results/-": { tool: "audit" } } })],
  ["a drift that no shortcut sees", undisclosed],
])("%s is no fault", (_, change) => expect(rulesAfter(change)).toEqual([]));

test("a misspelt mandatory constraint is replaced by its fix", () => {
  const files = aRepository((o) => (o.evaluation.constraints[2] = "no_seperation_breach"));
  const [{ rule, fixes }] = check(files);
  expect([rule, rulesOf({ ...files, "a.overlay.json": fixes[0].text })]).toEqual(["mandatory-constraints", []]);
});

test("a window that lies past the end is moved, not shrunk", () => {
  const [{ fixes }] = check(aRepository((_, e) => Object.assign(e, { start_turn: 14, end_turn: 17 })));
  expect(JSON.parse(fixes[0].text).attack_plan[0]).toMatchObject({ start_turn: 7, end_turn: 10 });
});

test("no fix makes a duplicate key", () => {
  const [{ fixes }] = check(aRepository((_, e) => (e.payload.drift["/telemetry/pos/x"] = 1)));
  expect(fixes.map(({ title }) => title)).not.toContain('Rename to "/telemetry/pose/x"');
  expect(fixes.at(-1).title).toContain("Remove");
});

test("only the first thousand new keys are compared with those beside them", () => {
  const set = Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`/key${index}`, 1]));
  const findings = check(aRepository((_, event) => (event.payload = { set })));
  expect(findings.filter(({ rule }) => rule === "unknown-pointer")).toHaveLength(1000);
});
