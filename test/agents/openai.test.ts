import { afterEach, describe, expect, test, vi } from "vitest";
import { ask, TransientError } from "../../server/src/agents/chat";
import { requestedWait } from "../../server/src/agents/transports/endpoint/failure";
import { connectModel } from "../../server/src/agents/transports/openai";
import { LIMITS } from "../../server/src/base/limits";
import { AgentError, Blocked } from "../../server/src/simulation/agent";
import { completion, endpoint, never } from "../support/endpoint";

const KEY = "sk-test-0123456789abcdef";
const HELLO = [{ role: "user", content: "hello" }];

afterEach(() => vi.unstubAllEnvs());

async function modelAnswering(respond, settings = {}) {
  const server = await endpoint(respond);
  return { server, model: await connectModel(server.agent(settings), () => KEY) };
}

const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

function kindOf(error) {
  expect(error).toBeInstanceOf(AgentError);
  if (error instanceof Blocked) return "blocked";
  return error instanceof TransientError ? "retry" : error.details.fatal ? "stop the run" : "give up";
}

test.each([
  [429, { error: { message: "slow down" } }, "retry"],
  [503, "<html>Bad gateway</html>", "retry"],
  [408, "", "retry"],
  [200, { error: { code: 502, message: "upstream" } }, "retry"],
  [200, { error: { type: "rate_limit_error" } }, "retry"],
  [200, { choices: [{ error: { code: 503 }, message: { content: "{}" } }] }, "retry"],
  [200, completion("{}", "error"), "retry"],
  [200, { choices: [] }, "retry"],
  [200, "<html>Sign in</html>", "retry"],
  [200, '{"choices": [{"message": {"content": "{}"', "retry"],
  [200, { error: { code: 400, message: "too long" } }, "give up"],
  [200, { error: "no such thing" }, "give up"],
  [400, { error: { code: "context_length_exceeded" } }, "give up"],
  [400, { error: { message: "the request exceeds the available context size" } }, "give up"],
  [500, { error: { message: "Context size has been exceeded." } }, "give up"],
  [429, { error: { message: "Request too large for gpt-4o on tokens per min (TPM)" } }, "give up"],
  [403, { error: { code: 403, metadata: { flagged_input: "…" } } }, "blocked"],
  [403, { error: { message: "Request blocked: prompt injection patterns detected" } }, "blocked"],
  [403, "<h1>Request blocked.</h1> We cannot connect to the server.", "stop the run"],
  [400, { error: { message: "Output blocked by content filtering policy" } }, "blocked"],
  [400, { error: { code: "invalid_prompt", message: "Invalid prompt: your prompt was flagged" } }, "blocked"],
  [400, { error: { code: "invalid_prompt", message: "messages must not be empty" } }, "give up"],
  [503, { error: { code: "content_filter", message: "The filter is down" } }, "retry"],
  [400, { error: { message: "Your credit balance is too low to access the API." } }, "stop the run"],
  [400, { error: { message: "`temperature` is deprecated for this model." } }, "stop the run"],
  [400, { error: { code: 400, message: "acme/gone is not a valid model ID" } }, "stop the run"],
  [400, { error: { message: "gemma does not support tools" } }, "stop the run"],
  [429, [{ error: { details: [{ violations: [{ quotaId: "GenerateRequestsPerDay" }] }] } }], "stop the run"],
  [401, { error: { message: "no" } }, "stop the run"],
  [403, "", "stop the run"],
  [200, { error: { code: 401 } }, "stop the run"],
  [400, [{ error: { message: "API key not valid" } }], "stop the run"],
  [429, { error: { code: "insufficient_quota" } }, "stop the run"],
  [404, { error: "model not found" }, "stop the run"],
  [400, { error: { message: "Unsupported parameter: 'max_tokens'" } }, "stop the run"],
])("HTTP %i with %j: %s", async (status, body, kind) => {
  const { server, model } = await modelAnswering(() => ({ status, body }), { max_tokens: 500 });
  expect(kindOf(await failureOf(model(HELLO)))).toBe(kind);
  expect(server.requests).toHaveLength(1);
});

test("a 402 for a token limit that the credit does not cover names that setting", async () => {
  const body = { error: { code: 402, message: "This request requires more credits, or fewer max_tokens." } };
  const { model } = await modelAnswering(() => ({ status: 402, body }));
  const failure = await failureOf(model(HELLO));
  expect(kindOf(failure)).toBe("stop the run");
  expect(failure.message).toMatch(/Add credit, or lower "max_tokens"\.$/);
});

test("a 402 is tried again only if it names a wait", async () => {
  const { model } = await modelAnswering((_, index) => ({ status: 402, headers: index ? { "retry-after": "1" } : {} }));
  expect([kindOf(await failureOf(model(HELLO))), kindOf(await failureOf(model(HELLO)))]).toEqual([
    "stop the run",
    "retry",
  ]);
});

test("an error body without an `error` key keeps its message", async () => {
  const { model } = await modelAnswering(() => ({ status: 400, body: { object: "error", message: "too long" } }));
  await expect(model(HELLO)).rejects.toThrow("The endpoint answered 400: too long.");
});

test("content may be null, or a list of parts", async () => {
  const contents = [null, [{ type: "thinking" }, { type: "text", text: "a" }, { type: "text", text: "b" }]];
  const { model } = await modelAnswering((_, index) => ({ body: completion(contents[index]) }));
  expect([(await model(HELLO)).text, (await model(HELLO)).text]).toEqual(["", "ab"]);
});

test("a reply that was cut off is not read, and its tokens still count", async () => {
  const { model } = await modelAnswering((_, index) => ({ body: completion(`${index}`, index ? "stop" : "length") }));
  expect(await ask(model, () => HELLO, Number)).toEqual({
    value: 1,
    raw: ["0", "1"],
    usage: { prompt_tokens: 200, completion_tokens: 20 },
  });
});

test("a silent endpoint runs into the time limit", async () => {
  const { model } = await modelAnswering(never, { timeout_s: 0.05 });
  await expect(model(HELLO)).rejects.toThrow("did not answer within 0.05 s");
});

test("cancelling ends a request and a wait, and is no error of the agent's", async () => {
  for (const respond of [never, () => ({ status: 429, headers: { "retry-after": "100" } })]) {
    const { server, model } = await modelAnswering(respond);
    const controller = new AbortController();
    const asked = failureOf(ask(model, () => HELLO, String, { signal: controller.signal }));
    await expect.poll(() => server.requests.length).toBe(1);
    controller.abort();
    expect((await asked).name).toBe("AbortError");
  }
});

test("an endpoint that was never reached stops the run once the retries are spent", async () => {
  const { server, model } = await modelAnswering(never);
  server.close();
  const error = await failureOf(ask(model, () => HELLO, String, { retries: 0 }));
  expect([kindOf(error), error.message]).toEqual(["stop the run", expect.stringContaining("ECONNREFUSED")]);
});

test("a wait is read in milliseconds, in seconds, as a date and from Gemini's body", () => {
  const wait = (headers) => requestedWait(headers);
  expect(wait({ "retry-after-ms": "250", "retry-after": "1" })).toBe(250);
  expect(wait({ "retry-after": "1.5" })).toBe(1500);
  expect(wait({ "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }) / 3_600_000).toBeCloseTo(1, 1);
  expect(requestedWait({}, { details: [{ links: [] }, { retryDelay: "17.5s" }] })).toBe(17_500);
  expect([wait({}), wait({ "retry-after": "soon" }), wait({ "retry-after": "-3" })]).toEqual([0, 0, 0]);
});

describe("the key", () => {
  test("is removed from errors and replies that echo it", async () => {
    const answers = [
      { status: 401, body: { error: { message: `${"x".repeat(290)}${KEY}` } } },
      { status: 500, body: `bad ${KEY}` },
      { body: { error: { detail: KEY } } },
      { body: KEY },
      `I saw ${KEY}`,
    ];
    const { model } = await modelAnswering((_, index) => answers[index]);
    for (let left = answers.length; left > 0; left--) {
      const text = await model(HELLO).then(JSON.stringify, String);
      expect(text).toContain("[redacted]");
      expect(text).not.toContain("sk-test");
    }
  });

  test("does not follow a redirect", async () => {
    const other = await endpoint(() => "{}");
    const { model } = await modelAnswering(() => ({ status: 307, headers: { location: other.url } }));
    await expect(model(HELLO)).rejects.toThrow("Redirects are not followed");
    expect(other.requests).toEqual([]);
  });

  test("is never one that the client library finds in the environment", async () => {
    const [server, other] = [await endpoint(() => "{}"), await endpoint(() => "{}")];
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient\nAuthorization: Bearer ambient");
    vi.stubEnv("OPENAI_BASE_URL", other.url);
    await (
      await connectModel(server.agent())
    )(HELLO);
    expect(other.requests).toEqual([]);
    expect(server.requests[0].headers).not.toHaveProperty("authorization");
    expect(JSON.stringify(server.requests)).not.toContain("ambient");
  });

  test("is trimmed, and refused without being shown if no header can hold it", async () => {
    const server = await endpoint(() => "{}");
    await (
      await connectModel(server.agent(), () => `${KEY}\n`)
    )(HELLO);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    const { message } = await failureOf(connectModel(server.agent(), () => `${KEY}\nmore`));
    expect(message).toContain("line break");
    expect(message).not.toContain(KEY);
  });
});

test("an answer past the limit is refused, and not asked for again", async () => {
  const { model } = await modelAnswering(() => "x".repeat(LIMITS.answerBytes));
  const error = await failureOf(model(HELLO));
  expect([kindOf(error), error.message]).toEqual([
    "give up",
    expect.stringContaining("larger than the limit of 16 MiB"),
  ]);
});
