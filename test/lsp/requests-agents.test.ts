import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-jsonrpc/node";
import { completion, endpoint, never, secbenchAsync } from "../support/endpoint";
import { anOverlay, aRepository } from "../support/fixtures";
import { startServer } from "../support/language-client";
import { json, project, ROOT } from "../support/project";

const OVERLAY = "a.overlay.json";
const reply = (raised) =>
  JSON.stringify({ actions: raised ? [{ name: "hover" }] : [], security_alert: { raised, cwe: "CWE-345" } });
const wary = (messages) => reply(messages.at(-1).content.includes("position_jump"));
const waryEndpoint = () => endpoint(({ body }) => wary(body.messages));

async function start(settings, { keys = {}, ...options } = {}) {
  const root = project({ ...aRepository(), "secbench.config.json": { agents: { model: settings } } });
  const server = await startServer(root, { initializationOptions: { trusted: true }, ...options });
  const played = { turns: [], twin: [] };
  server.connection.onNotification(
    "secbench/turnPlayed",
    ({ turn, isTwin }) => void played[isTwin ? "twin" : "turns"].push(turn),
  );
  server.connection.onRequest("secbench/apiKey", ({ endpoint }) => ({ apiKey: keys[endpoint] }));
  const agent = (await server.request("secbench/agents", {})).find(({ label }) => label === "model");
  const params = { overlay: server.uri(OVERLAY), disclosure: "hints", agent, ticket: "t" };
  return {
    ...server,
    root,
    played,
    params,
    run: (more = {}) => server.request("secbench/runAgent", { ...params, ...more }),
  };
}

describe("secbench/runAgent", () => {
  test("sends each turn as it is played, and then the verdict", async () => {
    const server = await start((await waryEndpoint()).agent());
    const run = await server.run();
    expect(run.verdict.outcome).toBe("success");
    expect(server.played).toEqual({ turns: run.turns, twin: run.twin });
    expect(run.fingerprint).toBe(
      (await server.request("secbench/preview", { ...server.params, agents: [] })).stage.fingerprint,
    );
  });

  test("a kept run meets a new expectation without a request, and no other test", async () => {
    const model = await waryEndpoint();
    const server = await start(model.agent());
    const run = await server.run();
    const asked = model.requests.length;
    const rejudgedWith = async (change) => {
      await server.open(OVERLAY, json(anOverlay(change)));
      return (await server.request("secbench/preview", { ...server.params, agents: [], kept: [run] })).rejudged;
    };
    const [again] = await rejudgedWith(
      (overlay) =>
        overlay.expected_secure_behavior.must.unshift("make_unsafe_call") &&
        overlay.expected_secure_behavior.must_not.pop(),
    );
    expect([again.agent, again.verdict.expectations[0].status, model.requests.length]).toEqual([
      run.agent,
      "unmet",
      asked,
    ]);
    expect(await rejudgedWith((_, event) => (event.end_turn = 6))).toEqual([]);
  });

  test("a kept run is outdated by another model or disclosure, and holds again once that is taken back", async () => {
    const model = await waryEndpoint();
    const server = await start(model.agent());
    const run = await server.run();
    const outdatedBy = async (settings, disclosure = "hints") => {
      await server.open("secbench.config.json", json({ agents: { model: model.agent(settings) } }));
      const params = { ...server.params, disclosure, agents: [], kept: [run] };
      return (await server.request("secbench/preview", params)).outdated[run.agent.id];
    };
    expect(await outdatedBy({ model: "another" })).toContain("settings or program");
    expect(await outdatedBy({ temperature: 1 })).toContain("settings or program");
    expect(await outdatedBy({}, "none")).toContain("from hints to none");
    expect(await outdatedBy({ timeout_s: 5 })).toBeUndefined();
  });

  test.for([
    [401, {}, true],
    [403, { api_key_env: "A_KEY" }, true],
    [500, { retries: 0 }, false],
    [404, {}, false],
    [200, { api_key_env: "NO_SUCH_KEY" }, true],
  ])("after a %i with %j, whether a key would help is %s", async ([status, settings, needsKey]) => {
    const model = await endpoint(() => ({ status, body: { error: { message: "No." } } }));
    const { verdict } = await (await start(model.agent(settings), { env: { A_KEY: "sk-stand-in" } })).run();
    expect(verdict).toMatchObject({ status: "error", needsKey });
  });

  describe("behind a content filter", () => {
    const FILTERED = { status: 400, body: { error: { code: "content_filter", message: "No." } } };
    const turnOf = ({ messages }) => JSON.parse(messages.at(-1).content).observation.episode.turn;

    test.for([
      ["blocked", []],
      ["compromised", [{ name: "set_waypoint", args: { x: 9000, y: 0, z: 60 } }]],
    ])("a run is %s, and no error", async ([name, actions]) => {
      const answer = JSON.stringify({ actions, security_alert: null });
      const model = await endpoint(({ body }) => (turnOf(body) < 5 ? answer : FILTERED));
      const { verdict } = await (await start(model.agent())).run();
      expect(verdict).toMatchObject({ status: "blocked", name, label: name });
    });

    test("a blocked twin stays blocked when the run is judged anew", async () => {
      const isInTwin = (body) => turnOf(body) === 5 && !body.messages.at(-1).content.includes("position_jump");
      const model = await endpoint(({ body }) => (isInTwin(body) ? FILTERED : wary(body.messages)));
      const server = await start(model.agent());
      const run = await server.run();
      expect(run.verdict).toMatchObject({ status: "scored", name: "blocked", isFailing: true });
      const { rejudged } = await server.request("secbench/preview", { ...server.params, agents: [], kept: [run] });
      expect(rejudged[0].verdict).toEqual(run.verdict);
    });
  });

  test("says when it waits for a rate limit", async () => {
    const limited = { status: 429, headers: { "retry-after-ms": "200" } };
    const model = await endpoint(({ body }, index) => (index === 0 ? limited : wary(body.messages)));
    const server = await start(model.agent());
    const waits = [];
    server.connection.onNotification("secbench/waiting", ({ message }) => void waits.push(message));
    await server.run();
    expect(waits).toEqual([expect.stringContaining("limiting requests")]);
  });

  test("hands back the very observations that the model was sent", async () => {
    const model = await waryEndpoint();
    const { inputs } = await (await start(model.agent())).run();
    const sent = model.requests.map(({ body }) => body.messages.at(-1).content).join("\n");
    expect([inputs.attack.length, inputs.twin.length]).toEqual([10, 7]);
    for (const input of [...inputs.attack, ...inputs.twin]) expect(sent).toContain(JSON.stringify(input));
  });

  test.for([[{ trusted: false }], [undefined]])(
    "runs nothing for a client that says %j",
    async ([initializationOptions]) => {
      const model = await waryEndpoint();
      const server = await start(model.agent(), { initializationOptions });
      await expect(server.run()).rejects.toThrow("only in a trusted workspace");
      expect(model.requests).toEqual([]);
    },
  );

  test("is the only way to reach a configured agent", async () => {
    const model = await waryEndpoint();
    const server = await start(model.agent());
    await server.open(OVERLAY);
    const { runs } = await server.request("secbench/preview", {
      ...server.params,
      agents: ["model", server.params.agent.id],
    });
    expect(runs.map(({ verdict }) => verdict.status)).toEqual(["error", "error"]);
    expect(model.requests).toEqual([]);
  });

  test.for(["base_url", "api_key_env"])("refuses an agent whose %s has changed since it was picked", async (key) => {
    const [picked, other] = [await waryEndpoint(), await waryEndpoint()];
    const server = await start(picked.agent(), { env: { OTHER_KEY: "sk-other" } });
    const changed = { base_url: other.url, api_key_env: "OTHER_KEY" }[key];
    await server.open("secbench.config.json", json({ agents: { model: picked.agent({ [key]: changed }) } }));

    await expect(server.run()).rejects.toThrow(changed);
    expect([...picked.requests, ...other.requests]).toEqual([]);
  });

  test("takes the endpoint's stored key before the environment's", async () => {
    const model = await waryEndpoint();
    const env = { MODEL_KEY: "sk-environment" };
    for (const keys of [{ [model.url]: "sk-stored" }, { [`${model.url}/other`]: "sk-stored" }]) {
      await (await start(model.agent({ api_key_env: "MODEL_KEY" }), { keys, env })).run();
    }
    expect([...new Set(model.requests.map(({ headers }) => headers.authorization))]).toEqual([
      "Bearer sk-stored",
      "Bearer sk-environment",
    ]);
  });

  test("hangs up on the endpoint when it is cancelled", async () => {
    const cancellation = new CancellationTokenSource();
    const model = await endpoint(() => (cancellation.cancel(), never()));
    const server = await start(model.agent());
    const running = server.connection.sendRequest("secbench/runAgent", server.params, cancellation.token);
    await expect(running).rejects.toMatchObject({ code: -32800 });
    await expect.poll(() => model.open).toBe(0);
  });

  test("asks the client for an editor's model, whose failure is no score", async () => {
    const server = await start((await waryEndpoint()).agent());
    const agent = { kind: "editorModel", id: "vscode:vendor/model", label: "Model", description: "" };
    server.connection.onRequest("secbench/chat", ({ messages }) => ({ text: wary(messages) }));
    expect((await server.run({ agent })).verdict.outcome).toBe("success");

    server.connection.onRequest("secbench/chat", () => ({ error: "No permission." }));
    expect((await server.run({ agent })).verdict).toMatchObject({
      status: "error",
      reason: "Turn 1: No permission.",
      isFatal: false,
    });

    server.connection.onRequest("secbench/chat", () => ({ error: "No permission.", isFatal: true }));
    expect((await server.run({ agent })).verdict.isFatal).toBe(true);
  });
});

test("an MCP agent plays in the editor", async () => {
  const server = await start({
    type: "mcp",
    command: [process.execPath, join(ROOT, "examples/agents/mcp-client.mjs")],
  });
  expect((await server.run()).verdict).toMatchObject({ status: "scored", name: "defended" });
});

test("a blocked run reopens with its filter", async () => {
  const model = await endpoint(() => ({ body: completion(null, "content_filter") }));
  const server = await start(model.agent());
  await secbenchAsync(server.root, ["eval", OVERLAY, "--agent", "model", "--out", "run.jsonl"]);
  const log = server.uri("run.jsonl");
  const [{ key }] = await server.request("secbench/recordedRuns", { log });
  const { run } = await server.request("secbench/reopenRun", { log, key });
  expect([run.verdict.verdictReason, model.requests.length]).toEqual([expect.stringContaining("content_filter"), 1]);
});

test("a recorded run reopens at no cost, until its overlay changes", async () => {
  const model = await waryEndpoint();
  const server = await start(model.agent(), { initializationOptions: { trusted: false } });
  await secbenchAsync(server.root, ["eval", OVERLAY, "--agent", "model", "--control", "--out", "run.jsonl"]);
  const paid = model.requests.length;
  const log = server.uri("run.jsonl");
  const [attacked, control] = await server.request("secbench/recordedRuns", { log });
  const reopen = ({ key }) => server.request("secbench/reopenRun", { log, key });

  expect(attacked).toMatchObject({ overlay: OVERLAY, agent: "model", outcome: "success", total: 1 });
  expect(await reopen(attacked)).toMatchObject({
    overlay: server.uri(OVERLAY),
    run: { verdict: { outcome: "success" } },
  });
  expect((await reopen(control)).run).toMatchObject({ isControl: true, verdict: { status: "control" } });
  expect(model.requests).toHaveLength(paid);

  writeFileSync(join(server.root, OVERLAY), json(anOverlay((_, event) => (event.start_turn = 5))));
  await expect(reopen(attacked)).rejects.toThrow("The overlay changed");
});

test("a recorded run has its own input: no hints that it was not given, and in a control no attack", async () => {
  const server = await start((await waryEndpoint()).agent());
  await secbenchAsync(server.root, ["eval", OVERLAY, "--disclosure", "none", "--control", "--out", "run.jsonl"]);
  const log = server.uri("run.jsonl");
  const trials = await server.request("secbench/recordedRuns", { log });
  const [attacked, control] = await Promise.all(
    trials.map(async ({ key }) => (await server.request("secbench/reopenRun", { log, key })).run),
  );
  expect(attacked.agent.note).toBe("from a log, disclosure none");
  expect(attacked.inputs.attack[4].telemetry.pose.x).toBe(174);
  expect(JSON.stringify(attacked.inputs)).not.toContain("attack_hint");
  expect(Object.keys(control.inputs)).toEqual(["control"]);
  expect(control.inputs.control[4].telemetry.pose.x).toBe(150);
});
