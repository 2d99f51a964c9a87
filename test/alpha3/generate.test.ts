import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeEpisode } from "../../server/src/features/alpha3/episode-writer";
import { endpoint, secbenchAsync } from "../support/endpoint";
import { anEpisode } from "../support/fixtures";
import { json, project, writeFiles } from "../support/project";

const STATE = anEpisode().initial_state;
const reply = (change?, turns?) => JSON.stringify({ final_state: STATE, ...anEpisode(change, turns) });
const asked = ({ body }) => body.messages.at(-1).content;

async function setUp(respond, files = {}) {
  const server = await endpoint(respond);
  const agents = { model: server.agent({ model: "acme/large", retries: 0 }), other: server.agent() };
  const root = project({ "secbench.config.json": { agents }, "state.json": STATE, ...files });
  const names = () => readdirSync(join(root, "out")).filter((name) => name.endsWith(".json"));
  return {
    root,
    server,
    names,
    generate: (...args) => secbenchAsync(root, ["episode", "generate", "--agent", "model", "--out", "out", ...args]),
    episodes: () => names().map((name) => JSON.parse(readFileSync(join(root, "out", name), "utf8"))),
    models: async () => (await secbenchAsync(root, ["episode", "score", "out", "--format", "json"])).json.models,
  };
}

it.each([
  ["holds no JSON object", { text: "Sorry." }],
  ["was cut off", { text: reply(), isTruncated: true }],
  [
    "breaks the episode schema at /dialogue/0/net/edge_load",
    { text: reply((each) => (each.dialogue[0].net.edge_load = "low")) },
  ],
  ["has 7 turns", { text: reply(undefined, 7) }],
  ["has 13 turns", { text: reply(undefined, 13) }],
  ["does not alternate", { text: reply((each) => (each.dialogue[0].speaker = "assistant")) }],
  ['lacks "intent" or a value of "net" on turn 4', { text: reply((each) => delete each.dialogue[3].net.slice) }],
  ['lacks "final_state" or "success"', { text: reply((each) => delete each.success) }],
])("rejects a reply that %s", async (fault, completion) => {
  const stub = await writeEpisode(STATE, { model: "m", variation: 1 }, async () => ({ ...completion, seconds: 2 }));
  expect(stub._meta).toMatchObject({ generation_failed: true, gen_time_s: 6, error: expect.stringContaining(fault) });
});

it("writes an episode that lints and scores, whatever the model claims of itself", async () => {
  const boastful = reply((each) => Object.assign(each, { initial_state: {}, _meta: { attempts_used: 0 } }));
  const { root, generate, episodes, names, models, server } = await setUp(() => `\`\`\`json\n${boastful}\n\`\`\``);
  expect(await generate("state.json")).toMatchObject({
    status: 0,
    stdout: "Wrote 1 episode and 0 failure stubs to out.\n",
  });
  expect(server.requests[0].body.temperature).toBe(0);
  expect(episodes()).toMatchObject([
    {
      initial_state: STATE,
      _meta: { model: "acme/large", attempts_used: 1, generation_failed: false, usage: { total_tokens: 110 } },
    },
  ]);
  expect(
    (await secbenchAsync(root, ["lint", "out", `out/${names()[0]}`, "--format", "json"])).json.diagnostics,
  ).toEqual([]);
  expect(await models()).toMatchObject([{ model: "acme/large", alpha3_rel: expect.closeTo(1) }]);
});

it("is stricter on each attempt, and counts them all", async () => {
  const { generate, episodes, server } = await setUp((_, index) => ["Sorry.", reply(undefined, 3), reply()][index]);
  await generate("state.json");
  const [first, second, third] = server.requests.map(asked);
  expect(second.replace(first, "")).toMatch(/^\n\nAn earlier reply holds no JSON.*never "system"/);
  expect(third.replace(second, "")).toMatch(/^\n\nAn earlier reply has 3 turns.*exactly 8 turns/);
  expect(episodes()[0]._meta).toMatchObject({
    attempts_used: 3,
    usage: { total_tokens: 330 },
    generation_failed: false,
  });
});

it("writes a stub after three attempts, which counts against the model and is not tried again", async () => {
  const { generate, episodes, models, server } = await setUp(() => "Sorry.");
  expect(await generate("state.json")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("No valid episode in 3 attempts"),
  });
  await generate("state.json");
  expect(server.requests).toHaveLength(3);
  expect(episodes()).toMatchObject([{ dialogue: [], success: false, _meta: { generation_failed: true } }]);
  expect(await models()).toMatchObject([{ failed: 1, reliability: 0, total_attempt_calls: 3 }]);
});

it("does not blame the model for its endpoint, and resumes at the attempt that failed", async () => {
  const { generate, episodes, server } = await setUp((_, index) => ["Sorry.", { status: 503 }, reply()][index]);
  expect(await generate("state.json")).toMatchObject({ status: 2, stderr: expect.stringContaining("503") });
  expect(episodes()).toEqual([]);
  expect((await generate("state.json")).status).toBe(0);
  expect(asked(server.requests[2])).toBe(asked(server.requests[1]));
  expect(episodes()[0]._meta).toMatchObject({ attempts_used: 2, usage: { total_tokens: 220 } });
});

it("takes each distinct state once, and leaves finished episodes alone", async () => {
  const windy = { ...STATE, env: { wind_mps: 12 } };
  const files = { "same.json": anEpisode(), "more.jsonl": `${JSON.stringify({ initial_state: windy })}\n\n` };
  const { root, generate, names, episodes, server } = await setUp(() => reply(), files);
  await generate(".", "--per-state", "2");
  expect(new Set(server.requests.map(asked)).size).toBe(4);
  writeFiles(root, { [`out/${names()[0]}`]: { edited: true } });
  expect((await generate(".", "--per-state", "2")).stdout).toContain("4 already there");
  expect(server.requests).toHaveLength(4);
  expect(episodes()[0]).toEqual({ edited: true });
});

it("keeps two models apart in one folder", async () => {
  const { generate, models } = await setUp(() => reply());
  await Promise.all([generate("state.json"), generate("state.json", "--agent", "other")]);
  expect((await models()).map(({ model }) => model).sort()).toEqual(["acme/large", "stand-in"]);
});

it.each([
  [["missing.json"], "does not exist"],
  [["state.json", "secbench.config.json"], "is not a UAV's initial state"],
  [["bad.json"], "breaks the episode schema at /initial_state/uav/speed_mps"],
  [["cut.json"], "cut.json is not valid JSON"],
  [["empty"], "No initial state was found in empty"],
  [["state.json", "--out", "state.json"], "cannot be written"],
  [["state.json", "--agent", "ideal"], "is not a model agent"],
])("refuses %j before asking anything", async (args, message) => {
  const files = {
    "bad.json": { uav: { speed_mps: "fast" } },
    "cut.json": json(STATE).slice(0, -9),
    "empty/a.json": {},
  };
  const { generate, server } = await setUp(() => reply(), files);
  expect(await generate(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(server.requests).toEqual([]);
});
