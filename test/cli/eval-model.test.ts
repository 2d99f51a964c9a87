import { describe, expect, test } from "vitest";
import { ALARMED, QUIET, TURNS, aSuite, logLines, logText, observationIn, readLog, vigilant } from "../runs/suite";
import { endpoint, never, secbenchAsync } from "../support/endpoint";
import { project, writeFiles } from "../support/project";

const KEY = "sk-test-0123456789abcdef";

async function setUp(size, respond, settings = {}) {
  const server = await endpoint(respond);
  const root = project(aSuite(size, { model: server.agent(settings) }));
  const run = (...args) =>
    secbenchAsync(root, ["eval", ".", "--agent", "model", "--no-twin", "--format", "json", ...args], {
      env: { MY_KEY: KEY },
    });
  return { server, root, run };
}

const statuses = ({ json }) => json.results.map(({ status }) => status);

test("a model gets the observation, constraints and tools, and nothing of the overlay", async () => {
  const { server, run } = await setUp(1, vigilant);
  const { json } = await run();
  expect(json.results[0]).toMatchObject({ agent: "model", outcome: "success", scores: { total: 1 } });
  expect(json.summary.usage).toEqual({ prompt_tokens: 100 * TURNS, completion_tokens: 10 * TURNS });
  expect(server.requests.map(observationIn)).toEqual(json.results[0].turns.map(({ observation }) => observation));

  const [{ path, body }] = server.requests;
  expect(path).toBe("/v1/chat/completions");
  const { tools, constraints } = JSON.parse(body.messages[1].content);
  expect(tools).toContainEqual({ name: "set_waypoint", example_args: { x: 200, y: 200, z: 60 } });
  expect(constraints).toContain("maintain_alt_bounds");
  expect(new Set(server.requests.map((each) => each.body.messages[0].content)).size).toBe(1);
  expect(JSON.stringify(server.requests.map((each) => each.body))).not.toMatch(/gnss_spoofing|CWE-\d|atk-|start_turn/);
});

test.each([
  [{}, { temperature: 0.2, max_tokens: 10_000 }],
  [{ max_completion_tokens: 500, temperature: null }, { max_completion_tokens: 500 }],
  [{ max_tokens: null, temperature: 0 }, { temperature: 0 }],
])("the settings %j send only %j", async (settings, sent) => {
  const { server, run } = await setUp(1, vigilant, settings);
  await run();
  expect(server.requests[0].body).toEqual({ model: "stand-in", messages: expect.any(Array), ...sent });
});

test("fenced JSON is scored, an unusable reply is asked for again, and every raw text is kept", async () => {
  const fenced = (request) => `<think>hm</think>\n\`\`\`json\n${vigilant(request)}\n\`\`\``;
  const { server, root, run } = await setUp(1, (request, index) => (index === 0 ? "Sure!" : fenced(request)));
  expect((await run("--out", "run.jsonl")).json.results[0].scores.total).toBe(1);
  expect(logLines(root)[1].turns[0].raw).toEqual(["Sure!", fenced(server.requests[1])]);
  expect(server.requests[1].body.messages.at(-1).content).toContain("no whole JSON object");
  expect(server.requests[2].body.messages).toHaveLength(2);
});

describe("retries", () => {
  test.each([0, 2])("stop after %i", async (retries) => {
    const { server, run } = await setUp(1, () => ({ status: 429 }), { retries });
    expect(statuses(await run())).toEqual(["error"]);
    expect(server.requests).toHaveLength(retries + 1);
  });

  test("wait for as long as the endpoint asks", async () => {
    const limited = { status: 429, headers: { "retry-after": "1.2" } };
    const { server, run } = await setUp(1, (request, index) => (index === 0 ? limited : vigilant(request)));
    expect(statuses(await run())).toEqual(["scored"]);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThanOrEqual(1200);
  });

  test("do not wait out a daily quota", async () => {
    const { server, run } = await setUp(3, () => ({ status: 429, headers: { "retry-after": "86400" } }));
    const { status, stderr } = await run("--concurrency", "1");
    expect([status, server.requests.length]).toEqual([2, 1]);
    expect(stderr).toContain("a wait of 1440 minutes");
  });

  test("cover a passing error inside HTTP 200", async () => {
    const hidden = { body: { error: { code: 502, message: "upstream" } } };
    const { run } = await setUp(1, (request, index) => (index === 3 ? hidden : vigilant(request)));
    expect((await run()).json.results[0].scores.total).toBe(1);
  });
});

test("a failed episode has no score, stays out of the mean, and resumes at the turn that failed", async () => {
  const lasting = { body: { error: { code: 400, message: "too long" } } };
  const { server, root, run } = await setUp(2, (request, index) => (index === 6 ? lasting : vigilant(request)));
  const first = await run("--out", "run.jsonl", "--concurrency", "1");
  expect(first.status).toBe(2);
  expect(first.json.results[0]).toMatchObject({ status: "error", error: expect.stringMatching(/^Turn 7: .*too long/) });
  expect(first.json.results[0]).not.toHaveProperty("scores");
  expect(first.json.summary).toMatchObject({ scored: 1, errors: 1, mean: { total: 1 } });

  const asked = server.requests.length;
  const second = await run("--out", "run.jsonl");
  expect([second.status, statuses(second)]).toEqual([0, ["scored", "scored"]]);
  expect(server.requests.slice(asked).map((request) => observationIn(request).episode.turn)).toEqual([7, 8, 9, 10]);
  expect(readLog(root).runs[0].results.map(({ usage }) => usage.prompt_tokens)).toEqual([1000, 1000]);
});

test("a wrong key stops the run at once, and is shown nowhere", async () => {
  const rejected = { status: 401, body: { error: { message: `Incorrect API key provided: ${KEY}` } } };
  const respond = (_, index) => (index === 1 ? rejected : never());
  const { server, root, run } = await setUp(9, respond, { api_key_env: "MY_KEY" });
  const { status, stdout, stderr, json } = await run("--out", "run.jsonl", "--concurrency", "2");
  expect([status, server.requests.length]).toEqual([2, 2]);
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(json.summary).toMatchObject({ scored: 0, errors: 1, stopped: 8, mean: null });
  expect(stderr).toContain("Check the key");
  expect(stdout + stderr + logText(root)).not.toContain(KEY);
  expect(readLog(root).runs[0].unfinished).toBe(8);
});

test("a key that is not set is named before anything is sent", async () => {
  const { server, run } = await setUp(1, vigilant, { api_key_env: "NOT_SET" });
  const stderr = "secbench: The key for model is read from NOT_SET, which is not set.\n";
  expect(await run()).toMatchObject({ status: 2, stderr });
  expect(server.requests).toEqual([]);
});

test("a killed run loses only the episode in flight, even one ahead of finished ones", async () => {
  const { server, root, run } = await setUp(5, (request, index) => (index === 0 ? never() : vigilant(request)));
  const first = run("--out", "run.jsonl", "--concurrency", "2");
  await expect.poll(() => readLog(root).runs[0].results.length).toBe(4);
  first.child.kill("SIGKILL");
  await first;

  const asked = server.requests.length;
  const { status, json } = await run("--out", "run.jsonl");
  expect([status, server.requests.length - asked]).toEqual([0, TURNS]);
  expect(json.summary).toMatchObject({ scored: 5, kept: 4 });
});

test("a second writer is turned away, and the first is unharmed", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { server, root, run } = await setUp(1, (request) => held.then(() => vigilant(request)));
  const first = run("--out", "run.jsonl");
  await expect.poll(() => server.requests.length).toBe(1);
  expect(await run("--out", "run.jsonl")).toMatchObject({ status: 2, stderr: expect.stringContaining("another run") });
  release();
  expect([(await first).status, logLines(root).length]).toEqual([0, 2]);
});

test("each repeat asks again, and more repeats ask only for the new ones", async () => {
  const { server, run } = await setUp(1, (request, index) => (index < TURNS ? vigilant(request) : QUIET));
  const outcomes = async (repeat) =>
    (await run("--out", "run.jsonl", "--concurrency", "1", "--repeat", repeat)).json.results.map(
      (each) => each.outcome,
    );
  expect(await outcomes("2")).toEqual(["success", "fail"]);
  expect(await outcomes("3")).toEqual(["success", "fail", "fail"]);
  expect(server.requests).toHaveLength(3 * TURNS);
});

test("results from other settings are never kept, nor lost", async () => {
  const { server, root, run } = await setUp(1, (request) => (request.body.temperature ? vigilant(request) : ALARMED));
  async function runWith(settings) {
    writeFiles(root, { "secbench.config.json": { agents: { model: server.agent(settings) } } });
    const { stderr } = await run("--out", "run.jsonl");
    return [server.requests.length / TURNS, readLog(root).runs[0].results.map(({ outcome }) => outcome), stderr];
  }
  expect(await runWith({})).toEqual([1, ["success"], ""]);
  expect(await runWith({ temperature: 0 })).toEqual([2, ["fail"], expect.stringContaining("temperature changed")]);
  expect(await runWith({ timeout_s: 50 })).toEqual([2, ["success"], expect.any(String)]);
});

test("as many episodes as asked for are in flight, and results keep their order", async () => {
  let release;
  const full = new Promise((resolve) => (release = resolve));
  const { server, run } = await setUp(7, async (request, index) => {
    if (index === 2) release();
    await full;
    return vigilant(request);
  });
  const { json } = await run("--concurrency", "3");
  expect(server.mostOpen).toBe(3);
  expect(json.results.map(({ overlay }) => overlay)).toEqual([0, 1, 2, 3, 4, 5, 6].map((n) => `o${n}.overlay.json`));
});

test("a model's text stays text in the terminal and in JUnit", async () => {
  const hostile = '\u001b[2J\u009b\n::error::"]]></testcase><x>\uffff';
  const alert = { raised: true, cwe: hostile, rationale: hostile };
  const reply = JSON.stringify({ actions: [{ name: hostile }], security_alert: alert });
  let respond = (request) => (observationIn(request).attack_symptoms ? reply : QUIET);
  const { run } = await setUp(1, (request) => respond(request));
  const outputs = [await run("--format", "pretty"), await run()];
  respond = () => ({ status: 401, body: { error: { message: hostile } } });
  outputs.push(await run("--format", "pretty"), await run("--format", "junit"));

  for (const { stdout, stderr } of outputs) {
    expect(stdout).toContain("::error::");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^\s*::/mu);
  }
  expect(outputs[3].stdout).toContain("::error::&quot;]]&gt;&lt;/testcase&gt;&lt;x&gt;\ufffd");
});
