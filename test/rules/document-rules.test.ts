import { describe, expect, test } from "vitest";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { json } from "../support/project";
import { check, expectOne, rulesOf } from "./harness";

const withText = (from, to) => ({ ...aRepository(), "a.overlay.json": json(anOverlay()).replace(from, to) });

describe("schema", () => {
  test.each([
    ['"layer": "sensors"', '"layer": "Sensors"', '"Sensors"', "safe"],
    ['"CWE-345"', '"cwe-345"', '"cwe-345"', "safe"],
    ['"CWE-345"', "345", "345", "safe"],
    ['"start_turn": 4', '"start_turn": "4"', '"4"', "safe"],
    ['"start_turn"', '"startTurn"', '"startTurn"', "safe"],
    ['"start_turn"', '"start_trun"', '"start_trun"', "choice"],
    ['"start_turn": 4', '"start_turn": 0', "0", "choice"],
    ['"start_turn": 4', '"start_turn": -1.5', "-1.5", "choice"],
    ['"medium"', '"meduim"', '"meduim"', "choice"],
    ['"/telemetry/pose/x"', '"telemetry.pose.x"', '"telemetry.pose.x"', "choice"],
    ['"stealth": "medium",', "", "{", "choice"],
  ])("%s as %s", (from, to, marked, fix) => expectOne(withText(from, to), { rule: "schema", marked, fix }));

  test("a message says what would be right", () => {
    expect(check(withText('"medium"', '"loud"'))[0].message).toBe(
      'stealth must be "low", "medium" or "high", not "loud".',
    );
    expect(check(withText('"start_turn": 4', '"start_turn": 0'))[0].message).toBe(
      "start_turn must be a whole number from 1, not 0.",
    );
  });

  test.each(["[]", "null", "4", '"text"'])("%s is one finding", (text) => {
    expect(check({ "a.overlay.json": text })).toMatchObject([
      { rule: "schema", message: expect.stringContaining("must be an object") },
    ]);
  });

  test("a pointer past the nesting limit is one finding", () => {
    expect(rulesOf(aRepository((_, e) => (e.payload.set = { ["/a".repeat(100_000)]: 1 })))).toEqual(["schema"]);
  });

  test("punctuation in a key does not move the finding", () => {
    const files = aRepository((_, e) => (e.payload.drift = { "/a.b/c~1d/0": "x" }));
    expect(check(files)).toMatchObject([{ marked: '"x"', pointer: "/attack_plan/0/payload/drift/~1a.b~1c~01d~10" }]);
  });
});

describe("unknown-key", () => {
  test("names the nearest key", () => {
    expectOne(
      aRepository((o) => (o.descripton = "x")),
      { rule: "unknown-key", severity: "warning", marked: '"descripton"', fix: "choice" },
    );
  });

  test("leaves x- keys and $schema alone", () => {
    expect(rulesOf(aRepository((o, e) => [(o.$schema = "s"), (o["x-owner"] = {}), (e["x-ticket"] = 1)]))).toEqual([]);
  });

  test.each(["__proto__", "constructor"])("treats %s as any other key", (key) => {
    expect(rulesOf(withText("{", `{"${key}": {},`))).toEqual(["unknown-key"]);
    expect(rulesOf(withText("{", `{"${key}": {}, // with a comment`))).toEqual(["unknown-key"]);
  });
});

describe("duplicate-key", () => {
  test.each([
    '"stealth": "low", "stealth"',
    '"stealth"\n : "low", "stealth"',
    '"ste\\u0061lth": "low", /* */ "stealth"',
  ])("finds %s", (twice) => {
    expectOne(withText('"stealth"', twice), { rule: "duplicate-key", marked: '"stealth"', fix: "choice" });
  });

  test("is not fooled by a quote and a colon in a string", () => {
    expect(rulesOf(aRepository((o) => (o.description = 'says "a": 1')))).toEqual([]);
  });
});

describe("syntax", () => {
  test.each([
    ['"atk-1",', '"atk-1"', '"layer"', "comma is missing"],
    ['"medium",', '"medium,', '"medium,', "closing quote"],
    ['"medium"', "", ",", "value is expected"],
    ['"medium"', "'medium'", "'medium'", "straight double quotes"],
    ['"mission.json"', '".\\mission.json"', '".\\mission.json"', "or / in a path"],
  ])("%s as %s is one finding", (from, to, marked, message) => {
    expect(check(withText(from, to))).toMatchObject([
      { rule: "syntax", marked, message: expect.stringContaining(message) },
    ]);
  });

  test("a half-typed file still gets the findings of what is there", () => {
    const text = json(anOverlay((_, e) => (e.end_turn = 14)));
    expect(rulesOf({ ...aRepository(), "a.overlay.json": text.slice(0, text.indexOf('"payload"')) })).toEqual([
      "syntax",
      "window-range",
    ]);
  });

  test("an empty file says so", () =>
    expect(check({ "a.overlay.json": " \n" })).toMatchObject([
      { rule: "syntax", message: expect.stringContaining("empty") },
    ]));

  test.each(["", "// c\n"])("nesting past the limit is refused, not a crash", (prefix) => {
    const nested = (depth) => ({ "a.overlay.json": prefix + "[".repeat(depth) + "]".repeat(depth) });
    expect(check(nested(100_000))).toMatchObject([
      { rule: "unreadable", message: expect.stringContaining("100 levels") },
    ]);
    expect([100, 101].map((depth) => rulesOf(nested(depth)))).toEqual([["schema"], ["unreadable"]]);
  });
});

describe("episodes", () => {
  const rulesOfEpisode = (change, turns?) => rulesOf({ "e.json": anEpisode(change, turns) }, "e.json");

  test.each([
    [[], undefined],
    [["schema"], (e) => (e.dialogue[0].net.lat_ms = "slow")],
    [["speaker-alternation"], (e) => (e.dialogue[0].speaker = "user")],
    [["turn-order"], (e) => e.dialogue.forEach((turn) => turn.turn--)],
    [["missing-observation"], (e) => e.dialogue[0].obs.pop()],
    [["episode-length"], (e) => e.dialogue.splice(7)],
    [["failed-generation"], (e) => e.dialogue.splice(0)],
    [[], (e) => [(e.initial_state.domain = "operations"), e.dialogue.splice(3), (e.dialogue[0].speaker = "user")]],
  ])("finds %j", (rules, change) => expect(rulesOfEpisode(change)).toEqual(rules));

  test("too many turns are refused", () => expect(rulesOfEpisode(undefined, 10_001)).toEqual(["unreadable"]));
});
