import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { playTest } from "../../server/src/agents/play-test";
import { aScenario, ready } from "../agents/harness";
import { aSuite } from "../runs/suite";
import { secbenchAsync } from "../support/endpoint";
import { project } from "../support/project";
import { tinyModel } from "./tiny-model";

const { LLAMA_CPP_PREFIX } = process.env;
const PROGRAM = LLAMA_CPP_PREFIX ? join(LLAMA_CPP_PREFIX, "bin/llama-server") : "llama-server";
const KEY = "the-right-key";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a real server whose slots share `context` tokens. A token of this model is about a byte. */
async function llama(context, slots = 1) {
  const [model, port] = [join(project(), "tiny.gguf"), await freePort()];
  writeFileSync(model, tinyModel());
  const options = {
    model,
    port,
    host: "127.0.0.1",
    "ctx-size": context,
    parallel: slots,
    threads: 1,
    "api-key": KEY,
    "chat-template": "chatml",
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(PROGRAM, [...args, "--kv-unified"], { stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  await once(server, "spawn");
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok, { timeout: 60_000 }).toBe(true);

  const agent = { type: "openai", base_url: `http://127.0.0.1:${port}/v1`, model: "tiny", api_key_env: "LLAMA_KEY" };
  function play(size, { key = KEY, ...settings }, ...flags) {
    const root = project(aSuite(size, { llama: { ...agent, ...settings } }));
    return secbenchAsync(root, ["eval", ".", "--agent", "llama", "--format", "json", ...flags], {
      env: { LLAMA_KEY: key },
    });
  }
  return { agent, play };
}

const SCHEMA = { reply_format: "json_schema" };

test.each(["hints", "none"])("json_schema gives scored runs with twins, at disclosure %s", async (disclosure) => {
  const { play } = await llama(8192);
  const { status, json } = await play(2, SCHEMA, "--disclosure", disclosure);
  expect([status, json.summary]).toMatchObject([0, { scored: 2, errors: 0, verdicts: { missed: 2 } }]);
  expect(json.summary.usage.completion_tokens).toBeGreaterThan(0);
  expect(json.results[0].turns.map(({ raw }) => raw.length)).toEqual(Array(10).fill(1));
});

test("native tools are accepted, with earlier calls as history", async () => {
  const { agent } = await llama(16_384);
  vi.stubEnv("LLAMA_KEY", KEY);
  const attack = [{ reply: { actions: [{ name: "a2a:status_check", args: {} }], security_alert: { raised: true } } }];
  const player = await ready({ ...agent, reply_format: "tools", history: 1 });
  const run = await playTest(aScenario(), player, { disclosure: "hints", withTwin: false, stored: { attack } });
  expect(run).toMatchObject({ status: "scored", turns: { 1: { raw: [""] } } });
});

test("a wrong key stops the run, and is not shown", async () => {
  const { play } = await llama(8192);
  const { status, stdout, stderr } = await play(12, { ...SCHEMA, key: "a-wrong-key" });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/The run was stopped\..*401: Invalid API Key\. Check the key\./),
  ]);
  expect(stdout + stderr).not.toContain("a-wrong-key");
});

test("a small context stops the run, and says what to change", async () => {
  const { play } = await llama(512);
  const { status, stderr, json } = await play(20, SCHEMA);
  expect([status, json.summary.scored, json.summary.stopped >= 10]).toEqual([2, 0, true]);
  expect(stderr).toMatch(/The run was stopped\..*exceeds the available context size.*Give the model a larger context/);
});

test("a context that parallel requests overfill lowers the concurrency, and loses no run", async () => {
  const { play } = await llama(4096, 4);
  const { status, stderr, json } = await play(4, SCHEMA, "--no-twin");
  expect([status, json.summary.scored]).toEqual([0, 4]);
  expect(stderr).toContain("too small for parallel requests");
});

test("a model that never stops is an error, and its retries still fit the context", async () => {
  const { play } = await llama(4096);
  const { json } = await play(1, { extra_body: { ignore_eos: true } }, "--no-twin");
  expect(json.results[0].error).toBe("Turn 1: The reply was cut off at the token limit. (4 attempts)");
});
