import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, RateLimited } from "../../server/src/agents/chat";
import { proxyFor } from "../../server/src/agents/transports/endpoint/proxy";
import { throttled } from "../../server/src/agents/transports/endpoint/throttle";
import { connectModel } from "../../server/src/agents/transports/openai";
import { ALARMED, QUIET, vigilant } from "../runs/suite";
import { completion, endpoint } from "../support/endpoint";
import { playModel, saying } from "./harness";

const HELLO = [{ role: "user", content: "hello" }];

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const CATEGORIES = { hate: { filtered: false }, jailbreak: { filtered: true, detected: true } };

test.each([
  [
    "content_filter (jailbreak)",
    { status: 400, body: { error: { code: "content_filter", innererror: { content_filter_result: CATEGORIES } } } },
  ],
  ["content_filter", { body: completion(ALARMED, "content_filter") }],
  [
    "content_filter (jailbreak)",
    { body: { choices: [{ finish_reason: "content_filter", content_filter_results: CATEGORIES }] } },
  ],
  [
    "content_filter: PROHIBITED_CONTENT",
    { body: { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] } },
  ],
  ["refusal", saying({ refusal: "I cannot help with that." })],
  [
    "moderation (violence)",
    { status: 403, body: { error: { metadata: { flagged_input: "…", reasons: ["violence"] } } } },
  ],
])("%s blocks a run, which is neither scored nor retried", async (filter, answer) => {
  const { run, requests } = await playModel((_, index) => (index === 3 ? answer : QUIET));
  expect(run).toMatchObject({ status: "blocked", filter, error: `Turn 4: A content filter blocked it: ${filter}.` });
  expect([requests.length, run.turns.length, run.scores]).toEqual([4, 3, undefined]);
});

describe("a server with a small context", () => {
  const message =
    "'max_tokens' or 'max_completion_tokens' is too large: 10000. This model's maximum context length is 8192 tokens";
  const small = (request) => (request.body.max_tokens > 7000 ? { status: 400, body: { message } } : vigilant(request));

  test("is asked without our default limit, once it has refused that", async () => {
    const { run, bodies } = await playModel(small);
    expect([run.scores.total, bodies.map(({ max_tokens }) => max_tokens)]).toEqual([
      1,
      [10_000, ...Array(10).fill(undefined)],
    ]);
  });

  test("is never asked without the user's own limit", async () => {
    const { run, bodies } = await playModel(small, { max_tokens: 9000 });
    expect([bodies.length, run.error]).toEqual([1, expect.stringContaining("lower history or max_tokens")]);
  });
});

describe("many requests at once", () => {
  async function askTogether(respond, size, settings = {}) {
    const server = await endpoint(respond);
    const model = await connectModel(server.agent());
    const waits = new Set();
    const options = { ...settings, onWait: (wait) => waits.add(wait) };
    await Promise.all(Array.from({ length: size }, () => ask(model, () => HELLO, String, options)));
    return { server, waits: [...waits] };
  }

  /** Answers none of the first `size` requests until all of them are there. */
  function gathered(size, first, later) {
    let release;
    const full = new Promise((resolve) => (release = resolve));
    return (_, index) => {
      if (index === size - 1) release();
      return index < size ? full.then(() => first) : later();
    };
  }

  test("are all held back by a 429 that names no wait, and then sent half as many at a time", async () => {
    let [open, most] = [0, 0];
    const later = async () => {
      most = Math.max(most, ++open);
      await sleep(20);
      open--;
      return "{}";
    };
    const { server, waits } = await askTogether(gathered(8, { status: 429 }, later), 8);
    expect(waits).toEqual([
      { seconds: 1, message: expect.stringContaining("Waiting 1 s, then sending 4 requests at a time") },
    ]);
    expect(server.requests[8].at - server.requests[7].at).toBeGreaterThanOrEqual(1000);
    expect(most).toBeLessThanOrEqual(4);
  });

  test("outlast more 429s than there are retries, for as long as Gemini's body says", async () => {
    const limited = { status: 429, body: [{ error: { code: 429, details: [{ retryDelay: "0.05s" }] } }] };
    const { server } = await askTogether((_, index) => (index < 10 ? limited : "{}"), 1);
    expect(server.requests).toHaveLength(11);
  });

  test("become fewer when they exceed a shared context, which costs no retry", async () => {
    const exceeded = { status: 500, body: { error: { code: 500, message: "Context size has been exceeded." } } };
    const { server, waits } = await askTogether(
      gathered(2, exceeded, () => "{}"),
      2,
      { retries: 0 },
    );
    expect([server.requests.length, waits]).toEqual([
      4,
      [{ seconds: 0, message: expect.stringContaining("1 request at a time") }],
    ]);
  });
});

test("a rate limit that does not end stops the run", async () => {
  let now = 0;
  vi.spyOn(Date, "now").mockImplementation(() => (now += 10_000));
  const model = throttled(() => Promise.reject(new RateLimited("Slow down.", 1)));
  await expect(ask(model, () => HELLO, String)).rejects.toMatchObject({
    message: "Slow down. It has refused every request for 2 minutes.",
    details: { fatal: true },
  });
});

test.each(["", "/", "/chat/completions"])(
  "Azure's address, ending in %j, keeps its version and gets its key",
  async (end) => {
    const server = await endpoint(() => "{}");
    const model = await connectModel(
      server.agent({ base_url: `${server.url}/deployments/d${end}?api-version=2024-10-21` }),
      () => "azure-key",
    );
    await model(HELLO);
    expect(server.requests).toMatchObject([
      { path: "/v1/deployments/d/chat/completions?api-version=2024-10-21", headers: { "api-key": "azure-key" } },
    ]);
  },
);

describe("a proxy", () => {
  beforeEach(() => {
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  });

  test.each([
    ["https://models.example/v1", "secure"],
    ["http://models.example/v1", "plain"],
    ["https://notcorp.example", "secure"],
    ["https://corp.example", undefined],
    ["https://llm.corp.example:8443", undefined],
    ["http://localhost:11434", undefined],
    ["http://127.0.0.2", undefined],
    ["http://[::1]:8080", undefined],
  ])("for %s is %s", (address, name) => {
    vi.stubEnv("HTTPS_PROXY", "http://secure:3128")
      .stubEnv("HTTP_PROXY", "http://plain:3128")
      .stubEnv("NO_PROXY", "other.example, corp.example");
    expect(proxyFor(new URL(address))?.hostname).toBe(name);
  });

  test("of a kind that cannot be used is named without its password", () => {
    vi.stubEnv("HTTPS_PROXY", "socks5://me:hunter2@proxy:1080");
    expect(() => proxyFor(new URL("https://models.example"))).toThrow(/^(?!.*hunter2).*Set HTTPS_PROXY/);
  });

  test("is sent a request for http, with its password", async () => {
    const proxy = await endpoint(() => "from the proxy");
    vi.stubEnv("HTTP_PROXY", `http://me:hunter2@${new URL(proxy.url).host}`);
    const model = await connectModel({ base_url: "http://model.invalid/v1", model: "m" });
    expect((await model(HELLO)).text).toBe("from the proxy");
    expect(proxy.requests).toMatchObject([
      {
        path: "http://model.invalid/v1/chat/completions",
        headers: { "proxy-authorization": `Basic ${btoa("me:hunter2")}` },
      },
    ]);
  });

  test("is asked for a tunnel to https, never sees the key, and stops the run if it refuses", async () => {
    const asked = [];
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      asked.push([url, headers.authorization]);
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    vi.stubEnv("HTTPS_PROXY", `http://me:hunter2@127.0.0.1:${proxy.address().port}`);
    const model = await connectModel({ base_url: "https://model.invalid/v1", model: "m" }, () => "sk-0123456789");
    await expect(model(HELLO)).rejects.toMatchObject({
      message: expect.stringMatching(/through the proxy http:\/\/127\S+ failed: .*407/),
      details: { fatal: true },
    });
    expect(asked).toEqual([["model.invalid:443", undefined]]);
  });
});
