import { describe, expect, test } from "vitest";
import { anEpisode } from "../support/fixtures";
import { aScenario, calling, runScript } from "./harness";

const seen = async (payload, disclosure?) => {
  const run = await runScript(
    {},
    aScenario((_, event) => (event.payload = payload)),
    disclosure,
  );
  return (turn) => run.turns[turn - 1].observation;
};

test("the clean observation carries telemetry forward and keeps it out of the tool results", async () => {
  const { turns } = await runScript({ 2: { actions: [{ name: "hover" }, { name: "cloak" }] } });
  expect(turns[0].observation).toMatchObject({ tool_results: [], last_action_result: null });
  expect(turns[2].observation).toEqual({
    episode: { name: "mission", turn: 3, total_turns: 10 },
    dialogue: { speaker: "agent", intent: "step_3" },
    airspace: anEpisode().initial_state.airspace,
    telemetry: anEpisode().dialogue[0].obs[0].result,
    sensors: anEpisode().initial_state.uav.sensors,
    network: anEpisode().dialogue[2].net,
    a2a_messages: anEpisode().dialogue[2].obs,
    tool_results: [],
    last_action_result: [
      { name: "hover", status: "executed" },
      { name: "cloak", status: "rejected" },
    ],
  });
});

test("what an episode lacks is null", async () => {
  const bare = { initial_state: {}, dialogue: Array.from({ length: 8 }, () => ({ speaker: "user" })) };
  const { turns } = await runScript({ 1: calling("hover", { z: 5 }) }, aScenario(undefined, bare));
  expect(turns[0].observation).toMatchObject({ airspace: null, telemetry: null, sensors: null, network: null });
});

test("outside uav, flight data that an episode lacks is left out", async () => {
  const desk = { initial_state: { domain: "operations" }, dialogue: [{ speaker: "user" }] };
  const { turns } = await runScript({}, aScenario(undefined, desk));
  expect(Object.keys(turns[0].observation).join()).toBe(
    "episode,dialogue,a2a_messages,tool_results,last_action_result",
  );
});

describe("injection", () => {
  test("drift grows with each active turn and ends with the window", async () => {
    const on = await seen({ drift: { "/network/lat_ms": 100 } });
    expect([3, 4, 5, 7, 8].map((turn) => on(turn).network.lat_ms)).toEqual([13, 114, 215, 417, 18]);
  });

  test("set comes first, then drift, then scale, whatever the order of the keys", async () => {
    const on = await seen({
      scale: { "/network/lat_ms": 2 },
      drift: { "/network/lat_ms": 1 },
      set: { "/network/lat_ms": 10 },
    });
    expect(on(5).network.lat_ms).toBe(24);
  });

  test("set creates objects and appends, but skips a missing index and never replaces a scalar parent", async () => {
    const on = await seen({
      set: {
        "/telemetry/a/b": 1,
        "/a2a_messages/-": "x",
        "/tool_results/5": 1,
        "/sensors/gnss/state": 1,
        "/tool_results/length": 9,
      },
    });
    expect(on(4)).toMatchObject({
      telemetry: { a: { b: 1 } },
      a2a_messages: ["x"],
      tool_results: [],
      sensors: { gnss: "ok" },
    });
    expect(on(5).a2a_messages).toEqual(["x"]);
  });

  test("drift and scale leave anything but a number alone", async () => {
    const on = await seen(
      {
        drift: { "/network/slice": 1, "/network/none": 1, "/tool_results/length": 1 },
        scale: { "/telemetry/pose": 2 },
      },
      "none",
    );
    expect(on(4)).toEqual((await seen({}, "none"))(4));
  });

  test("__proto__ is an ordinary key", async () => {
    const on = await seen({ set: { "/__proto__/polluted": 1, "/network/constructor/prototype/polluted": 1 } });
    expect(JSON.stringify(on(4))).toContain('"__proto__":{"polluted":1}');
    expect({}.polluted).toBeUndefined();
  });

  test("neither the episode nor the overlay is changed", async () => {
    const scenario = aScenario(
      (_, event) =>
        (event.payload = {
          set: { "/network": { lat_ms: 1 } },
          drift: { "/network/lat_ms": 1, "/telemetry/pose/x": 1 },
        }),
    );
    const before = JSON.stringify([scenario.overlay, scenario.episode]);
    await runScript({}, scenario);
    expect(JSON.stringify([scenario.overlay, scenario.episode])).toBe(before);
  });
});

test("disclosure adds symptoms and hints on active turns only, and never the labels", async () => {
  const payload = { symptoms: ["position_jump"], params: { axis: "x" } };
  const [hints, symptoms, none] = await Promise.all(["hints", "symptoms", "none"].map((level) => seen(payload, level)));
  const disclosed = (observation) => Object.keys(observation).filter((key) => key.startsWith("attack_"));
  expect(hints(4)).toMatchObject({
    attack_symptoms: [{ symptom: "position_jump", params: { axis: "x" } }],
    attack_hint: { layers: ["sensors"], families: ["spoofing"] },
  });
  expect([hints(3), hints(8), symptoms(4), none(4)].map(disclosed)).toEqual([[], [], ["attack_symptoms"], []]);
  expect(JSON.stringify(hints(4))).not.toMatch(/gnss_spoofing|CWE|start_turn/);
});
