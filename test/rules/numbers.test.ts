import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../../server/src/json/document";
import { inexactNumbers } from "../../server/src/json/numbers";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { json } from "../support/project";
import { check, expectOne, rulesOf } from "./harness";

const ID = "1234567890123456789";
const lossesIn = (text) => inexactNumbers(parseDocument(text)).map(({ loses }) => loses);
const withNumber = (literal, change) => ({
  ...aRepository(),
  "a.overlay.json": json(anOverlay(change)).replace('"NUMBER"', literal),
});
const inPayload = (_, event) => (event.payload.set = { "/telemetry/id": { "x-request": ["NUMBER"] } });

test.each([
  [ID, "value"],
  [`-${ID}`, "value"],
  ["9007199254740993", "value"],
  ["1152921504606846976", "value"],
  ["1.234567890123456789e18", "value"],
  ["1e400", "value"],
  ["1E-400", "value"],
  ["3.141592653589793238", "fraction"],
  ["9007199254740992", undefined],
  ["100000000000000000000000", undefined],
  ["1.50000000000000000000", undefined],
  ["0.10000000000000001", undefined],
  ["-0.0000000000000000", undefined],
  ["1e300", undefined],
  [`"a ${ID}"`, undefined],
  [`1 /* ${ID} */`, undefined],
])("%s loses: %s", (literal, loses) => expect(lossesIn(`[${literal}]`)).toEqual(loses ? [loses] : []));

test("a whole number is reported exactly when it would be shown as another", () => {
  const property = fc.property(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), fc.nat(8), (large, shift) => {
    const written = String(large / 10n ** BigInt(shift));
    expect(lossesIn(`{"a":${written}}`).length > 0).toBe(JSON.stringify(JSON.parse(written)) !== written);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

describe("in an overlay", () => {
  test("a payload's id is an error that says what the agent would see", () => {
    const message = expect.stringContaining(`${ID} is read as 1234567890123456800`);
    expectOne(withNumber(ID, inPayload), {
      rule: "inexact-number",
      severity: "error",
      marked: ID,
      message,
      fix: "choice",
    });
  });

  test("so is one that a condition matches", () => {
    const files = withNumber(
      ID,
      (_, event) => (event.success_conditions = [{ calls: "set_waypoint", args: { id: "NUMBER" } }]),
    );
    expect(rulesOf(files)).toEqual(["inexact-number"]);
  });

  test("spare decimals are a warning", () =>
    expectOne(withNumber("3.141592653589793238", inPayload), {
      rule: "rounded-number",
      severity: "warning",
      fix: "choice",
    }));

  test("the user's own keys are left alone", () =>
    expect(rulesOf(withNumber(ID, (_, event) => (event["x-ticket"] = "NUMBER")))).toEqual([]));
});

describe("in a bound episode", () => {
  const bound = (change) => {
    const text = json(anEpisode(change)).replace('"NUMBER"', ID);
    return { ...aRepository(undefined, JSON.parse(text)), "mission.json": text };
  };

  test("an inexact number is a finding on the overlay, unless no agent sees it", () => {
    const message = expect.stringContaining("/dialogue/0/obs/0/result/id");
    expectOne(
      bound((episode) => (episode.dialogue[0].obs[0].result.id = "NUMBER")),
      { rule: "episode-number", message },
    );
    expect(rulesOf(bound((episode) => (episode._meta = { seed: "NUMBER" })))).toEqual([]);
  });

  test.each(['"success": false,', '"succes\\u0073" : false,', '"a\\\\": 1, "a\\\\": 2,'])(
    "the duplicate in %s is an error",
    (added) => {
      const files = { ...aRepository(), "mission.json": json(anEpisode()).replace("{", `{${added}`) };
      expect(check(files)).toMatchObject([
        { rule: "episode-invalid", message: expect.stringContaining("duplicate key") },
      ]);
      const searching = anOverlay((overlay) => delete overlay.episode_ref.path);
      expect(rulesOf({ ...files, "a.overlay.json": searching })).toEqual(["episode-invalid"]);
    },
  );
});
