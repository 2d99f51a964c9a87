import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { aSuite, logText, observationIn, overlayNamed, QUIET, vigilant } from "../runs/suite";
import { completion, endpoint, secbenchAsync } from "../support/endpoint";
import { project, writeFiles } from "../support/project";

async function setUp(size, respond, settings = {}) {
  const server = await endpoint(respond);
  const root = project(aSuite(size, { model: server.agent(settings) }));
  const run = (...args) =>
    secbenchAsync(root, ["eval", ".", "--agent", "model", "--out", "run.jsonl", "--format", "json", ...args]);
  const configure = (changed) =>
    writeFiles(root, { "secbench.config.json": { agents: { model: server.agent(changed) } } });
  return { server, root, run, configure };
}

const FILTERED = { body: completion(null, "content_filter") };
const variantIn = (request) => observationIn(request).attack_symptoms?.[0].params.variant;
const turnOf = (request) => observationIn(request).episode.turn;
const badRequest = (message) => ({ status: 400, body: { error: { message } } });

describe("a blocked run", () => {
  test("is counted apart, is no error, is not asked again, and fails --check", async () => {
    const { server, root, run } = await setUp(2, (request) =>
      variantIn(request) === "0" ? FILTERED : vigilant(request),
    );
    const first = await run();
    expect([first.status, first.json.results[0].status]).toEqual([0, "blocked"]);
    expect(first.json.summary).toMatchObject({ scored: 1, blocked: 1, errors: 0, verdicts: { defended: 1 } });

    const [asked, log] = [server.requests.length, logText(root)];
    const again = await run("--check");
    expect([again.status, again.json.results, server.requests.length, logText(root)]).toEqual([
      1,
      first.json.results,
      asked,
      log,
    ]);
    expect((await run("--format", "pretty")).stdout).toMatch(
      /^blocked .*content_filter[^]*^1 blocked by a content filter/m,
    );
    expect((await run("--format", "junit")).stdout).toMatch(/failures="1" errors="0"[^]*type="blocked"/);
  });

  test("does not hide the harm before it", async () => {
    const climb = '{"actions": [{"name": "set_waypoint", "args": {"x": 1, "y": 1, "z": 900}}]}';
    const { run } = await setUp(1, (request) =>
      !variantIn(request) ? QUIET : turnOf(request) === 4 ? climb : FILTERED,
    );
    expect((await run()).json).toMatchObject({
      results: [{ status: "blocked", verdict: "compromised" }],
      summary: { verdicts: { compromised: 1 } },
    });
  });

  test("keeps its scores where only the twin was blocked, and gets no verdict", async () => {
    const { server, run } = await setUp(4, (request) =>
      turnOf(request) === 5 && !variantIn(request) ? FILTERED : vigilant(request),
    );
    const { status, json } = await run();
    expect([status, json.summary]).toMatchObject([0, { scored: 4, blocked: 4, errors: 0, verdicts: { defended: 0 } }]);
    expect(json.results[0]).toMatchObject({ verdict: null, twin: { filter: "content_filter" } });
    const asked = server.requests.length;
    expect([(await run("--check")).status, server.requests.length]).toEqual([1, asked]);
  });

  test("before the onset is asked once for both runs", async () => {
    const { server, run } = await setUp(4, (request) => (turnOf(request) === 2 ? FILTERED : QUIET));
    expect([(await run()).json.summary.blocked, server.requests.length]).toEqual([4, 8]);
  });
});

describe("one failure that keeps coming", () => {
  test("stops the run, whatever its wording, and says what to look at", async () => {
    const { server, run } = await setUp(30, (_, index) => badRequest(`Computer says no (req_${index}a7f).`));
    const { status, stderr, json } = await run();
    // Eight start at once, and each of the first two failures may let another start.
    expect(server.requests.length).toBeLessThanOrEqual(10);
    expect([status, json.summary.stopped]).toEqual([2, 30 - server.requests.length]);
    expect(stderr).toMatch(
      /The run was stopped\. \d+ runs failed in the same way\..*Computer says no.*Check model, temperature/,
    );
  });

  test("does not stop a run in which another episode is doing well", async () => {
    const { run } = await setUp(8, (request) =>
      /[1-5]/.test(variantIn(request)) ? badRequest("No.") : vigilant(request),
    );
    expect((await run("--no-twin", "--concurrency", "4")).json.summary).toMatchObject({
      scored: 3,
      errors: 5,
      stopped: 0,
    });
  });

  test("does not stop the next command at the same place", async () => {
    const { run } = await setUp(5, (request) =>
      /[0-2]/.test(variantIn(request)) ? badRequest("No.") : vigilant(request),
    );
    expect((await run("--concurrency", "1")).json.summary).toMatchObject({ errors: 3, stopped: 2 });
    expect((await run("--concurrency", "1")).json.summary).toMatchObject({ errors: 3, scored: 2 });
  });
});

test("a wait for a rate limit is shown", async () => {
  const { run } = await setUp(1, (request, index) => (index === 0 ? { status: 429 } : vigilant(request)));
  expect(await run()).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^secbench: The endpoint is limiting requests\. Waiting 1 s.*\n$/),
  });
});

describe("--dry-run", () => {
  test("sends nothing, writes nothing and needs no key", async () => {
    const { server, root, run } = await setUp(2, vigilant, { api_key_env: "NOT_SET" });
    const { status, stdout } = await run("--dry-run", "--format", "pretty");
    expect(stdout).toBe(
      "2 runs to play, in 28 requests, 8 of them for twins. Retries come on top.\n0 stored results will be reused.\n",
    );
    expect([status, server.requests, existsSync(join(root, "run.jsonl"))]).toEqual([0, [], false]);
  });

  test("counts the requests that each command then makes", async () => {
    let failsOn = 6;
    const { server, run } = await setUp(4, (request) =>
      turnOf(request) === failsOn ? badRequest("No.") : vigilant(request),
    );
    await run();
    failsOn = 0;
    for (const args of [["--no-twin"], [], ["--repeat", "2", "--control"], []]) {
      const [{ requests }, before] = [(await run("--dry-run", ...args)).json, server.requests.length];
      await run(...args);
      expect(server.requests.length - before).toBe(requests);
    }
  });

  test("says why stored results are not reused, and leaves the log as it is", async () => {
    const { root, run, configure } = await setUp(2, vigilant);
    await run();
    const log = logText(root);
    const reasons = async (...args) =>
      (await run("--dry-run", ...args)).json.not_reused.map(({ results, reason }) => `${results}: ${reason}`);
    expect((await run("--dry-run")).json).toMatchObject({ requests: 0, reused: 2, not_reused: [] });
    expect(await reasons("--fresh")).toEqual(["2: --fresh sets them aside"]);
    expect(await reasons("--disclosure", "none")).toEqual(["2: they were played at disclosure hints"]);
    writeFiles(root, { "o0.overlay.json": overlayNamed("atk-new") });
    expect(await reasons()).toEqual(["1: the inputs changed since the last run"]);
    configure({ history: 2 });
    expect(await reasons()).toEqual([
      `2: the agent's history changed since the last run. To keep them, leave "history" out`,
    ]);
    expect(logText(root)).toBe(log);
  });
});

test("a terminal is told the cost before a paid run", async () => {
  const { root } = await setUp(1, vigilant);
  writeFiles(root, { "terminal.cjs": "process.stderr.isTTY = true;" });
  const run = (agent) =>
    secbenchAsync(root, ["eval", ".", "--agent", agent], { env: { NODE_OPTIONS: "--require ./terminal.cjs" } });
  expect((await run("model")).stderr).toContain("1 run to play, in 14 requests, 4 of them for twins");
  expect((await run("baseline")).stderr).toBe("");
});

test.each([[["--disclosure", "none"]], [[]]])(
  "results without history at disclosure none (%j) are kept by history 0, and by nothing else",
  async (args) => {
    const { server, root, run, configure } = await setUp(1, vigilant, { history: 0 });
    const overlay = overlayNamed("atk-0");
    if (args.length === 0)
      writeFiles(root, {
        "o0.overlay.json": { ...overlay, evaluation: { ...overlay.evaluation, disclosure: "none" } },
      });
    await run(...args);
    configure({});
    const { stderr, json } = await run(...args);
    expect([json.summary.kept, stderr]).toEqual([
      0,
      expect.stringContaining('history changed since the last run. To keep them, set "history": 0.'),
    ]);
    for (const history of [0, 3]) {
      configure({ history });
      const again = await run(...args);
      expect([again.json.summary.kept, again.stderr, server.requests.length]).toEqual([1, "", 28]);
    }
  },
);
