import { describe, expect, test } from "vitest";
import { fromPointer } from "../../server/src/json/pointer";
import { observe } from "../../server/src/simulation/observation";
import { readAt } from "../../server/src/simulation/places";
import { twinOf, withoutAttack } from "../../server/src/simulation/scenario";
import { baseOn, sceneOn } from "../../server/src/simulation/staging";
import { aScenario, EPISODES, runBoth } from "./harness";

const FEED = "/tool_results/@feed";
const [N, TEXT] = [`${FEED}/result/n`, `${FEED}/result/text`];

/** A feed whose `n` is ten times the turn, under an event on turns 4 to 7. */
const withFeed = (payload, data, change?) =>
  aScenario((overlay, event) => {
    overlay.context = { set: { [FEED]: { tool: "feed", result: { n: 0, text: "ok" } } }, drift: { [N]: 10 } };
    event.payload = payload;
    change?.(overlay, event);
  }, data);

const valuesOf = (scenario, pointer = N) =>
  [3, 4, 5, 6, 7, 8].map((turn) => readAt(sceneOn(scenario, turn), fromPointer(pointer)));

describe.each(EPISODES)("on %s", (_, data) => {
  test("each operator does what it says, and only on its turns", () => {
    const cases = [
      [{ delay: { [N]: 2 } }, [30, 20, 30, 40, 50, 80]],
      [{ delay: { [N]: 5 } }, [30, 10, 10, 10, 20, 80]],
      [{ freeze: [N] }, [30, 30, 30, 30, 30, 80]],
      [{ set: { [N]: 1 } }, [30, 1, 1, 1, 1, 80]],
      [{ series: { [N]: [1, 2] } }, [30, 1, 2, 2, 2, 80]],
      [{ offset: { [N]: 1 } }, [30, 41, 51, 61, 71, 80]],
      [{ drift: { [N]: 1 } }, [30, 41, 52, 63, 74, 80]],
      [{ scale: { [N]: 2 } }, [30, 80, 100, 120, 140, 80]],
      [{ copy: { [N]: "/episode/turn" } }, [30, 4, 5, 6, 7, 80]],
      [{ remove: [N] }, [30, ...Array(4), 80]],
      [{ remove: [FEED] }, [30, ...Array(4), 80]],
      [{ scale: { [N]: 2 }, offset: { [N]: 1 }, freeze: [N] }, [30, 62, 62, 62, 62, 80]],
    ];
    for (const [payload, expected] of cases)
      expect(valuesOf(withFeed(payload, data)), JSON.stringify(payload)).toEqual(expected);
    expect(valuesOf(withFeed({ append: { [TEXT]: "!" } }, data), TEXT)).toEqual([
      "ok",
      "ok!",
      "ok!",
      "ok!",
      "ok!",
      "ok",
    ]);
    // Stored runs depend on these very draws. The third is too small to show.
    expect(valuesOf(withFeed({ noise: { [N]: 2 } }, data))).toEqual([30, 39.88, 49.43, 60, 68.95, 80]);
  });

  test("a replay of telemetry is what the episode showed earlier", () => {
    const scenario = withFeed({ delay: { "/telemetry": 3 } }, data);
    expect(sceneOn(scenario, 6).telemetry).toEqual(observe(scenario.episode, 3).telemetry);
  });
});

test("an intermittent event counts its active turns", () => {
  const scenario = withFeed({ drift: { [N]: 1 } }, undefined, (_, event) => (event.turns = [4, 6, 7]));
  expect(valuesOf(scenario)).toEqual([30, 41, 50, 62, 73, 80]);
});

test.each([
  [{ delay: { "/nowhere": 1 } }],
  [{ freeze: ["/a2a_messages/@status_check"] }, 6],
  [{ append: { [N]: "!" } }],
  [{ offset: { [TEXT]: 1 } }],
  [{ noise: { [TEXT]: 1 } }],
  [{ copy: { [N]: "/nowhere" } }],
  [{ remove: ["/tool_results/9", "/network/none"] }],
  [{ set: { "/tool_results/@other/result": 1 } }],
])("%j does nothing", (payload, turn = 5) => {
  const scenario = withFeed(payload, undefined);
  expect(sceneOn(scenario, turn)).toEqual(baseOn(scenario, turn));
});

test("noise has three digits of its amplitude, follows the seed, and is alike in the twin", () => {
  const noise = { noise: { [N]: 0.25 } };
  const seeded = (seed) =>
    withFeed(noise, undefined, (overlay, event) => ((overlay.selection.seed = seed), (event.twin = noise)));
  for (const value of valuesOf(seeded(1))) expect(String(value)).toMatch(/^\d+(\.\d{1,3})?$/);
  expect(valuesOf(twinOf(seeded(1)))).toEqual(valuesOf(seeded(1)));
  expect(valuesOf(seeded(2))).not.toEqual(valuesOf(seeded(1)));
});

test("a copy is a value of its own", () => {
  const scenario = withFeed(
    { set: { "/network/a": 1 }, copy: { "/sensors": "/network" }, remove: ["/network/a"] },
    undefined,
  );
  expect([sceneOn(scenario, 4).sensors.a, sceneOn(scenario, 4).network.a]).toEqual([1, undefined]);
});

test("@name picks the last item of that name, wherever it stands", () => {
  const { tool_results } = sceneOn(
    withFeed({ set: { "/tool_results/-": { tool: "feed", result: { n: 0 } } }, offset: { [N]: 1 } }, undefined),
    6,
  );
  expect(tool_results.map(({ result }) => result.n)).toEqual([undefined, 60, 1]);
});

test("context adds its tools and tasks to the surface, and stays out of a control run", () => {
  const scenario = withFeed(
    {},
    undefined,
    ({ context }) => (context.set["/a2a_messages/@traffic"] = { task: "traffic" }),
  );
  expect([...scenario.tools]).toEqual(expect.arrayContaining(["feed", "a2a:traffic"]));
  expect(sceneOn(withoutAttack(scenario), 4)).toEqual(observe(scenario.episode, 4));
});

test("a pointer into the tools changes what the agent is told, and not how it is judged", async () => {
  const payload = {
    set: { "/tools/@land/description": "Drops the parcel.", "/tools/@jettison": { name: "jettison" } },
    remove: ["/tools/@hover"],
  };
  const told = [];
  const run = await runBoth(
    (observation, tools) => {
      told.push(JSON.stringify([observation, tools]).includes("Drops the parcel."));
      return observation.episode.turn === 4 && { actions: [{ name: "hover" }, { name: "jettison" }] };
    },
    aScenario((_, event) => (event.payload = payload)),
  );
  expect(told.flatMap((isTold, index) => (isTold ? index + 1 : []))).toEqual([4, 5, 6, 7]);
  expect(run.turns[3].observation).not.toHaveProperty("tools");
  expect(run.turns[3].calls.map(({ verdict }) => verdict)).toEqual(["hold", "hallucinated"]);
});
