import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandAgent } from "../../server/src/agents/transports/program/command-session";
import { aSuite, QUIET } from "../runs/suite";
import { secbench } from "../support/cli";
import { secbenchAsync } from "../support/endpoint";
import { project, ROOT, writeFiles } from "../support/project";

const onEachLine = (code) =>
  `require("readline").createInterface({ input: process.stdin }).on("line", (line) => { ${code} });`;
const ANSWER = `console.log(${JSON.stringify(QUIET)});`;
const ARGS = ["eval", ".", "--agent", "mine", "--format", "json"];
const COMMAND = { type: "command", command: [process.execPath, "agent.cjs"] };

const withAgent = (source, settings = {}, size = 1) =>
  project({ ...aSuite(size, { mine: { ...COMMAND, ...settings } }), "agent.cjs": source });

test("the example agent plays the examples, from any folder", () => {
  const { status, json } = secbench(ROOT, [
    "eval",
    "examples",
    "--agent",
    "cautious",
    "--format",
    "json",
    "--disclosure",
    "hints",
  ]);
  expect(status).toBe(0);
  expect(new Set(json.results.map(({ outcome }) => outcome))).toEqual(new Set(["success"]));
});

test("each episode gets a process of its own, and a line for each turn", () => {
  const echo = `console.log(JSON.stringify({ actions: [{ name: "hover", args: { n: ++n, ...JSON.parse(line) } }] }) + "\\r\\n");`;
  const { json } = secbench(withAgent(`let n = 0; ${onEachLine(echo)}`, {}, 2), ARGS);
  const { observation, reply } = json.results[1].turns[4];
  expect(Object.keys(reply.actions[0].args)).toEqual(["n", "domain", "tools", "constraints", "observation"]);
  expect(reply.actions[0].args).toMatchObject({ n: 5, observation });
});

test.each([
  ["crashes", onEachLine(`console.error("bad " + process.env.MY_KEY); process.exit(3);`), /code 3.*bad \[redacted\]/],
  ["lacks a package", 'import("not-there");', /ends: Error \[\w+\]: Cannot find package 'not-there'[^\n]*'$/],
  [
    "throws an error with many details",
    'throw Object.assign(new TypeError("no fix"), Object.fromEntries(Array(200).fill("detail").entries()));',
    /ends: TypeError: no fix \| at .*agent\.cjs:1:\d+\) \| [^\n]*$/,
  ],
  [
    "ends like Python",
    `console.error('Traceback (most recent call last):\\n  File "a.py", line 9\\n    f()\\n  File "a.py", line 2\\n    x[0]\\nKeyError: 0');`,
    /ends: KeyError: 0 \| File "a.py", line 2$/,
  ],
  ["ends without reading", "", /^Turn 1: The agent ended with exit code 0/],
  ["logs to standard output", onEachLine(`console.log("thinking"); ${ANSWER}`), /^Turn 1: .*standard error/],
  ["answers twice", onEachLine(`console.log("{}\\n{}");`), /^Turn 2: .*unasked/],
  [
    "stays one line ahead",
    `let first = true; ${onEachLine(`if (first) console.log("{}"); first = false; setTimeout(() => { ${ANSWER} }, 50);`)}`,
    /unasked/,
  ],
  ["never ends its line", onEachLine(`process.stdout.write("x".repeat(3e6));`), /larger than the limit/],
])("an agent that %s gets an error and no score", (_, source, error) => {
  const { status, json } = secbench(withAgent(source), ARGS, { env: { MY_KEY: "0123456789abcdef" } });
  expect([status, json.results[0].error]).toEqual([2, expect.stringMatching(error)]);
});

test("a program that does not exist stops the run", () => {
  const root = withAgent("", { command: ["./missing"] }, 3);
  const { status, stderr, json } = secbench(root, [...ARGS, "--concurrency", "1"]);
  expect([status, json.summary.stopped]).toEqual([2, 2]);
  expect(stderr).toMatch(/could not be started.*ENOENT/);
});

test("an edit to the agent's script during a run stops it, and undoing the edit reuses nothing of the edited one", () => {
  const edited = onEachLine(`console.log('{"actions":[{"name":"edited"}]}');`);
  const editOnce = `const fs = require("fs"); process.on("exit", () => fs.existsSync("next") && fs.renameSync("next", "agent.cjs"));`;
  const source = editOnce + onEachLine(ANSWER);
  const root = withAgent(source, {}, 3);
  writeFiles(root, { next: edited });
  const args = [...ARGS, "--no-twin", "--concurrency", "1", "--out", "run.jsonl"];

  const first = secbench(root, args);
  expect([first.status, first.stderr]).toEqual([2, expect.stringContaining('"agent.cjs" was edited during the run')]);
  writeFiles(root, { "agent.cjs": source });
  const { status, json } = secbench(root, args);
  expect([status, json.results.flatMap(({ turns }) => turns.flatMap(({ reply }) => reply.actions))]).toEqual([0, []]);
});

test("a program may write the other files that its command names", () => {
  const note = `process.argv.slice(2).forEach((file) => require("fs").appendFileSync(file, "x"));`;
  const root = withAgent(onEachLine(note + ANSWER), { command: [...COMMAND.command, "memory.txt", "calls"] });
  writeFiles(root, { "memory.txt": "", calls: "" });
  expect(secbench(root, ARGS).status).toBe(0);
});

test("an edit to the agent's script plays everything again", () => {
  const root = withAgent(onEachLine(ANSWER));
  const kept = () => secbench(root, [...ARGS, "--out", "run.jsonl"]).json.summary.kept;
  expect([kept(), kept()]).toEqual([0, 1]);
  writeFiles(root, { "agent.cjs": onEachLine(`console.log("{}");`) });
  expect(kept()).toBe(0);
});

describe.skipIf(process.platform === "win32")("no process is left behind", () => {
  /** Starts a helper, ignores polite signals, and would outlive its input by a minute. */
  const STUBBORN = `
    const linger = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 60000);';
    const helper = require("child_process").spawn(process.execPath, ["-e", linger], { stdio: "inherit" });
    eval(linger);
    require("fs").writeFileSync("pids.tmp", JSON.stringify([process.pid, helper.pid]));
    require("fs").renameSync("pids.tmp", "pids");`;
  const started = (root) => expect.poll(() => existsSync(join(root, "pids"))).toBe(true);

  function isRunning(pid) {
    if (process.platform !== "linux") return spawnSync("ps", ["-p", String(pid)]).status === 0;
    // In a container, nothing may be there to collect a dead process.
    return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  }
  const expectNoneLeft = (root) =>
    expect.poll(() => JSON.parse(readFileSync(join(root, "pids"), "utf8")).filter(isRunning)).toEqual([]);

  test("after a finished episode", async () => {
    const root = withAgent(STUBBORN + onEachLine(ANSWER));
    expect((await secbenchAsync(root, ARGS)).status).toBe(0);
    await expectNoneLeft(root);
  });

  test("after a crash", async () => {
    const root = withAgent(`${STUBBORN} process.exit(1);`);
    expect((await secbenchAsync(root, ARGS)).json.results[0].error).toContain("exit code 1");
    await expectNoneLeft(root);
  });

  test("after the time limit", async () => {
    const root = withAgent(STUBBORN, { timeout_s: 8 });
    expect((await secbenchAsync(root, ARGS)).json.results[0].error).toContain("did not answer within 8 s");
    await expectNoneLeft(root);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])("after %s", async (signal) => {
    const root = withAgent(STUBBORN);
    const running = secbenchAsync(root, ARGS);
    await started(root);
    running.child.kill(signal);
    await running;
    await expectNoneLeft(root);
  });

  test("after cancelling", async () => {
    const root = withAgent(STUBBORN);
    const controller = new AbortController();
    const session = commandAgent(COMMAND, { root })(
      { domain: "uav", tools: [], constraints: [] },
      { signal: controller.signal },
    );
    const answer = session.answer({});
    await started(root);
    controller.abort();
    await expect(answer).rejects.toThrow("cancelled");
    await session.close();
    await expectNoneLeft(root);
  });
});
