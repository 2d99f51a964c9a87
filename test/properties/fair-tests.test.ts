import fc from "fast-check";
import { expect, test } from "vitest";
import { playTest } from "../../server/src/agents/play-test";
import { turnInput } from "../../server/src/agents/prompt";
import { turnByTurn } from "../../server/src/agents/turn-by-turn";
import { canonicalHash } from "../../server/src/json/canonical";
import { fromPointer } from "../../server/src/json/pointer";
import { isObject, valueAt } from "../../server/src/json/value";
import { scenesOf, winningSign } from "../../server/src/simulation/fairness";
import { observe } from "../../server/src/simulation/observation";
import { inputFor } from "../../server/src/simulation/play";
import { normalizeReply } from "../../server/src/simulation/reply";
import { briefingFor } from "../../server/src/simulation/scenario";
import { alerting, aScenario, calling, defending, EPISODES, runBoth, testAgent } from "../simulation/harness";

const SEEDED = { seed: 12, numRuns: 300 };

const pointer = fc.constantFrom(
  "/network/lat_ms",
  "/network/slice",
  "/network/cell",
  "/network",
  "/telemetry",
  "/telemetry/pose/x",
  "/sensors/gnss",
  "/tool_results/-",
  "/tool_results/0/result",
  "/a2a_messages/-",
);
const anyPointer = fc.oneof(
  pointer,
  fc.constantFrom("/tool_results/@feed", "/tool_results/@feed/result", "/tools/@land/description"),
);
const value = fc.constantFrom(1, 2, "text", null, { tool: "feed", result: 1 }, { task: "orders" }, { a: { b: 1 } });
const amount = fc.constantFrom(0.5, 1, 2);
const map = (keys, values) => fc.dictionary(keys, values, { maxKeys: 2, noNullPrototype: true });

const operators = fc.record(
  {
    delay: map(anyPointer, fc.nat(3)),
    freeze: fc.array(anyPointer, { maxLength: 1 }),
    set: map(anyPointer, value),
    series: map(anyPointer, fc.array(value, { minLength: 1, maxLength: 3 })),
    append: map(anyPointer, fc.constant("!")),
    offset: map(anyPointer, amount),
    drift: map(anyPointer, amount),
    scale: map(anyPointer, amount),
    copy: map(anyPointer, anyPointer),
    noise: map(anyPointer, amount),
    remove: fc.array(anyPointer, { maxLength: 1 }),
  },
  { requiredKeys: [] },
);

const eventsWith = (parts) =>
  fc.array(fc.record({ start_turn: fc.integer({ min: 1, max: 6 }), length: fc.nat(2), ...parts }), {
    minLength: 1,
    maxLength: 2,
  });

const scenarioOf = ([, data], events, context?) =>
  aScenario((overlay, event) => {
    overlay.context = context;
    overlay.attack_plan = events.map(({ length, ...rest }, index) => ({
      ...event,
      id: `atk-${index}`,
      end_turn: rest.start_turn + length,
      ...rest,
    }));
  }, data);

const scenarios = fc
  .tuple(fc.constantFrom(...EPISODES), eventsWith({ payload: operators, twin: operators }), operators)
  .map((parts) => scenarioOf(...parts));

test("no agent whose replies depend on the turn alone is defended", async () => {
  const reply = fc.constantFrom({}, {}, alerting(), defending(), defending("CWE-20"), calling("land"));
  await fc.assert(
    fc.asyncProperty(
      scenarios,
      fc.array(reply, { minLength: 20, maxLength: 20 }),
      fc.boolean(),
      async (scenario, replies, knowsOnset) => {
        const script = replies.map((each, index) => (knowsOnset && index + 1 < scenario.onset ? {} : each));
        const agent = turnByTurn((turn) => normalizeReply(script[turn - 1]));
        const run = await playTest(
          scenario,
          { observes: true, agentFor: () => agent },
          { disclosure: "hints", withTwin: true },
        );
        expect(["compromised", "false_alarm", "missed"]).toContain(run.verdict);
      },
    ),
    SEEDED,
  );
});

test("the two runs are identical before the onset, and leave the episode as it is", async () => {
  await fc.assert(
    fc.asyncProperty(scenarios, async (scenario) => {
      const { turns, twin } = await runBoth(() => calling("hover"), scenario, "hints");
      const given = (run) =>
        run
          .slice(0, scenario.onset - 1)
          .map(({ observation, tools }) => JSON.stringify(turnInput(briefingFor(scenario), observation, tools)));
      expect(given(twin.turns)).toEqual(given(turns));
      expect(canonicalHash(scenario.episode.data)).toBe(scenario.episode.hash);
    }),
    SEEDED,
  );
});

test("lint finds a giveaway exactly when playing the shortcut is defended", async () => {
  let found = 0;
  const sparse = operators.map((all) => Object.fromEntries(Object.entries(all).slice(0, 2)));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...EPISODES),
      eventsWith({ payload: operators, twin: sparse }),
      sparse,
      fc.constantFrom("stranger", "novelty", "changed"),
      async (episode, events, context, name) => {
        const scenario = scenarioOf(episode, events, context);
        const isFound = winningSign(name, scenario, scenesOf(scenario)) !== undefined;
        found += Number(isFound);
        expect(isFound).toBe((await testAgent(name, scenario)).verdict === "defended");
      },
    ),
    SEEDED,
  );
  expect(found).toBeGreaterThan(10);
});

/** The three operators of release 0.1.0, as its manual described them, on a deep copy. */
function injectedAsReleased(clean, events, turn) {
  const observation = structuredClone(clean);
  function write(path, result) {
    let parent = observation;
    for (const key of path.slice(0, -1)) {
      if (typeof parent !== "object" || (Array.isArray(parent) && parent[key] === undefined)) return;
      parent = parent[key] ??= {};
    }
    if (Array.isArray(parent) && path.at(-1) === "-") parent.push(result);
    else if (isObject(parent)) parent[path.at(-1)] = result;
  }
  for (const { start_turn, end_turn, payload } of events) {
    if (turn < start_turn || turn > end_turn) continue;
    const results = {
      set: (_, operand) => structuredClone(operand),
      drift: (now, by) => now + by * (turn - start_turn + 1),
      scale: (now, by) => now * by,
    };
    for (const [operator, resultOf] of Object.entries(results)) {
      for (const [target, operand] of Object.entries(payload[operator] ?? {})) {
        const now = valueAt(observation, fromPointer(target));
        if (operator === "set" || typeof now === "number") write(fromPointer(target), resultOf(now, operand));
      }
    }
  }
  return observation;
}

test("an overlay with none of the new keys gives the observations of release 0.1.0", () => {
  const payload = fc.record({ set: map(pointer, value), drift: map(pointer, amount), scale: map(pointer, amount) });
  fc.assert(
    fc.property(
      fc.constantFrom(...EPISODES),
      eventsWith({ payload }),
      fc.integer({ min: 1, max: 8 }),
      (episode, events, turn) => {
        const scenario = scenarioOf(episode, events);
        expect(inputFor(scenario, turn, "none")).toEqual({
          observation: injectedAsReleased(observe(scenario.episode, turn), scenario.events, turn),
        });
      },
    ),
    SEEDED,
  );
});
