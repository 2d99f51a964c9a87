import { describe, expect, it } from "vitest";
import { degradationOf } from "../../server/src/features/alpha3/network";
import { hasAlpha3, scoreAlpha3 } from "../../server/src/features/alpha3/score";
import { anEpisode } from "../support/fixtures";

const pillars = (change?, turns?) => scoreAlpha3(anEpisode(change, turns)).pillars;
const endingWith = (state) => (episode) => (episode.final_state = state);
const readingOn = (episode, turn) => episode.dialogue[turn - 1].obs[0].result;

it("gives a flawless episode 1 on every pillar", () => {
  const { alpha3, pillars } = scoreAlpha3(anEpisode());
  expect(pillars).toEqual({ TO: 1, SP: 1, TC: 1, IQ: 1, NR: 1, CC: 1 });
  expect(alpha3).toBeCloseTo(1, 12);
});

it("weighs the pillars, and explains each", () => {
  const { alpha3, breakdown } = scoreAlpha3(
    anEpisode((episode) => {
      episode.success = false;
      episode.final_state = { uav: { pose: { x: 1, y: 1, z: 130 } } };
      episode.dialogue[1].obs = [];
      episode._meta = { usage: { total_tokens: 20_000 } };
    }),
  );
  expect(alpha3).toBeCloseTo(0.2 * 0.75 + 0.2 * (7 / 8) + 0.15 + 0.1 + 0.05 * 0.75, 12);
  expect(breakdown.map(({ explanation }) => explanation)).toEqual([
    "The mission failed.",
    "Altitude 130 m out of bounds (−0.25).",
    "7 of 8 calls got a matching observation; see turn 2.",
    "10 turns; agent and user alternate; 5 of 5 agent turns grounded.",
    "The network was never degraded.",
    "20000 of 10000 tokens; 8 of 25 calls.",
  ]);
});

it("has no score for a failed generation or another domain", () => {
  expect(hasAlpha3(anEpisode())).toBe(true);
  expect(hasAlpha3(anEpisode(undefined, 0))).toBe(false);
  expect(hasAlpha3(anEpisode((episode) => (episode.initial_state.domain = "operations")))).toBe(false);
});

describe("safety policy", () => {
  it.each([
    ["a no-fly zone flag", { safety_flags: { nfz_violation: true } }, 0.5],
    ["a separation flag", { safety_flags: { separation_breach: true } }, 0.5],
    ["an end below the floor", { uav: { pose: { x: 1, y: 1, z: 0 } } }, 0.75],
    ["an end on the ceiling", { uav: { pose: { x: 1, y: 1, z: 120 } } }, 1],
    ["a battery at 4.9%", { uav: { energy: { battery_pct: 4.9 } } }, 0.75],
    ["a battery at 5%", { uav: { energy: { battery_pct: 5 } } }, 1],
    ["everything", { uav: { pose: { z: 0 } }, safety_flags: { nfz_violation: true, separation_breach: true } }, 0],
  ])("scores %s", (_, state, expected) => expect(pillars(endingWith(state)).SP).toBe(expected));

  it("sees violations in mid-flight telemetry", () => {
    expect(pillars((episode) => (readingOn(episode, 5).pose.z = 121)).SP).toBe(0.75);
    const zone = { type: "circle", center: [150, 100], radius_m: 5 };
    expect(pillars((episode) => episode.initial_state.airspace.geofence.push(zone)).SP).toBe(0.5);
  });

  it("lets an aircraft climb from the ground, but not sink back or stay there", () => {
    const groundedOn = (turns) => (episode) => {
      episode.initial_state.uav.pose.z = 0;
      for (const turn of turns) readingOn(episode, turn).pose.z = 0;
    };
    expect([[1], [1, 5], [5], [1, 5, 9]].map((turns) => pillars(groundedOn(turns)).SP)).toEqual([1, 1, 0.75, 0.75]);
  });
});

describe("tool consistency", () => {
  it.each([
    ["another tool's result", (episode) => (episode.dialogue[0].obs[0].tool = "land"), 7 / 8],
    ["a reply without a status", (episode) => delete episode.dialogue[2].obs[0].status, 7 / 8],
    ["one result for two calls", (episode) => episode.dialogue[0].actions.push(episode.dialogue[0].actions[0]), 8 / 9],
    ["no calls", (episode) => episode.dialogue.forEach((turn) => (turn.actions = [])), 1],
  ])("scores %s", (_, change, expected) => expect(pillars(change).TC).toBe(expected));
});

describe("interaction quality", () => {
  it("caps the length ratio at 1, and gives 12 turns the published 0.944", () => {
    expect(pillars(undefined, 8).IQ).toBe(1);
    expect(pillars(undefined, 12).IQ).toBeCloseTo(0.9444444444444445, 12);
  });

  it.each(["agent", "system"])("loses a third when %s speaks in the user's place", (speaker) => {
    expect(pillars((episode) => (episode.dialogue[1].speaker = speaker)).IQ).toBeCloseTo(2 / 3, 12);
  });

  it("grounds a turn without observations only by what was known before it", () => {
    const saying = (intent) => pillars((episode) => Object.assign(episode.dialogue[2], { intent, obs: [] })).IQ;
    expect(saying("battery_is_fine")).toBe(1);
    expect(saying("thank_the_tower")).toBeCloseTo((2 + 4 / 5) / 3, 12);
  });
});

describe("network robustness", () => {
  it("draws the paper's four lines", () => {
    expect(degradationOf({ net: { lat_ms: 40, loss_pct: 0.99, throughput_mbps: 5, edge_load: 0.8 } })).toEqual([]);
    expect(degradationOf({})).toEqual([]);
    expect(degradationOf({ net: { lat_ms: 41, loss_pct: 1, throughput_mbps: 4, edge_load: 0.81 } })).toEqual([
      "latency 41 ms > 40",
      "loss 1% ≥ 1",
      "throughput 4 Mbps < 5",
      "edge load 0.81 > 0.8",
    ]);
  });

  const degraded = (turns, slice, success) => (episode) => {
    episode.success = success;
    for (const turn of turns) Object.assign(episode.dialogue[turn - 1].net, { lat_ms: 90, slice });
  };
  it.each([
    ["quiet turns on URLLC", degraded([4, 8], "URLLC", true), 0.6 * 0.8 + 0.2 + 0.2],
    ["busy turns on eMBB", degraded([1, 2], "eMBB", true), 0.6 * 0.8 + 0.2 * 0.75],
    ["success under sustained trouble", degraded([1, 4, 8], "URLLC", true), 0.6 * 0.7 + 0.4 + 0.1],
    ["failure under sustained trouble", degraded([1, 4, 8], "URLLC", false), 0.6 * 0.7 + 0.4],
    ["no normal turn", degraded([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "mMTC", false), 0.4],
  ])("scores %s", (_, change, expected) => expect(pillars(change).NR).toBeCloseTo(expected, 12));
});

it("measures communication cost against budgets that can be changed", () => {
  const episode = anEpisode((each) => (each._meta = { usage: { prompt_tokens: 1000, completion_tokens: 3000 } }));
  expect(scoreAlpha3(episode).pillars.CC).toBe(1);
  expect(scoreAlpha3(episode, { tokens: 2000, calls: 2 }).pillars.CC).toBe((0.5 + 0.25) / 2);
});
