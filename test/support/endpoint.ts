import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { BIN, TEST_ENV } from "./cli";

/** The body of a chat completion. */
export const completion = (content, finish_reason = "stop") => ({
  object: "chat.completion",
  choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
  usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
});

/** For `respond`: the request stays open. */
export const never = () => new Promise(() => undefined);

/**
 * An OpenAI-compatible stand-in on the loopback interface, closed after the test. `respond({ body, headers, path }, index)`
 * gives the model's text, or `{ status, headers, body }`, or a promise of either.
 */
export async function endpoint(respond) {
  const seen = { requests: [], open: 0, mostOpen: 0 };
  const server = createServer(async (incoming, response) => {
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    response.on("close", () => seen.open--);
    const sent = await text(incoming).catch(() => undefined);
    if (sent === undefined) return;
    const request = { path: incoming.url, headers: incoming.headers, body: JSON.parse(sent || "null"), at: Date.now() };
    const answer = await respond(request, seen.requests.push(request) - 1);
    const {
      status = 200,
      headers = {},
      body = "",
    } = typeof answer === "string" ? { body: completion(answer) } : answer;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const agent = (settings = {}) => ({ type: "openai", base_url: url, model: "stand-in", ...settings });
  return Object.assign(seen, { url, agent, close });
}

/** Like `secbench`, but leaves this process free to answer requests. The promise has the running `child` on it. */
export function secbenchAsync(cwd, args, { env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...TEST_ENV, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const result = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({
      status,
      stdout,
      stderr,
      get json() {
        return JSON.parse(stdout);
      },
    }),
  );
  return Object.assign(result, { child });
}
