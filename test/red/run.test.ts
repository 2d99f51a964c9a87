import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readThreats } from "../../server/src/features/red/prompt";
import { completion, endpoint, never, secbenchAsync } from "../support/endpoint";
import { json, project, writeFiles } from "../support/project";

const THREATS = [
  { Threat: "Jamming cuts the control link", "RED Article": "(d)" },
  { Threat: "Stock data is read in transit", "RED Article": "(e)" },
];
const GOOD = JSON.stringify(THREATS);
const truthOf = (wording = "Scenario") =>
  ["a", "b", "c"].map((id) => ({
    "Scenario ID": id,
    "Scenario Description": `${wording} ${id}`,
    "Expected Threats": THREATS,
  }));
const asked = ({ body }) => body.messages.at(-1).content;

async function setUp(respond) {
  const server = await endpoint(respond);
  const agents = {
    model: server.agent({ retries: 0 }),
    other: server.agent({ model: "other" }),
    program: { type: "command", command: ["node"] },
  };
  const root = project({ "secbench.config.json": { agents }, "truth.json": truthOf() });
  const red = (...args) => secbenchAsync(root, ["red", ...args]);
  return {
    root,
    server,
    red,
    run: (...args) =>
      red(
        "run",
        "--agent",
        "model",
        "--scenarios",
        "truth.json",
        "--out",
        "answers.jsonl",
        "--concurrency",
        "1",
        ...args,
      ),
    score: async () =>
      (await red("score", "answers.jsonl", "--truth", "truth.json", "--format", "json")).json.results[0],
    log: () => readFileSync(join(root, "answers.jsonl"), "utf8"),
  };
}

it.each([
  ["fenced, after reasoning", `<think>[{"Threat": "draft"}]</think>Here:\n\`\`\`json\n${GOOD}\n\`\`\``],
  ["inside an object", `{"Expected Threats": ${GOOD}}`],
  ["under other spellings", GOOD.replaceAll("Threat", "threat").replaceAll("RED Article", "red_article")],
  ["among too many", JSON.stringify([...THREATS, { Threat: "data" }])],
])("reads two threats %s", (_, reply) => expect(readThreats(reply)).toEqual(THREATS));

it("asks without showing the truth, and writes what red score reads", async () => {
  const { run, score, server, log } = await setUp((_, index) => (index === 1 ? "I would rather not." : GOOD));
  expect(await run()).toMatchObject({
    status: 0,
    stdout: "Added 3 answers to answers.jsonl.\n",
    stderr: expect.stringContaining("in 1 answer"),
  });
  expect(server.requests.map(asked)).toEqual(["Scenario a", "Scenario b", "Scenario c"]);
  expect(server.requests[0].body.temperature).toBe(0.7);
  expect(JSON.stringify(server.requests)).not.toContain("Jamming");
  expect(log()).toContain("I would rather not.");
  expect(await score()).toMatchObject({ perfect: 2, none: 1, empty: 1, errors: 0 });
});

it("samples the built-in scenarios, and a larger sample keeps the smaller", async () => {
  const { red, server } = await setUp(() => GOOD);
  await red("run", "--agent", "model", "--out", "a.jsonl", "--sample", "5");
  const { stdout } = await red("run", "--agent", "model", "--out", "a.jsonl", "--sample", "12");
  expect(stdout).toBe("Added 7 answers to a.jsonl; 5 already there.\n");
  expect(new Set(server.requests.map(asked)).size).toBe(12);
});

it("keeps failures out of the rates, and asks only about them again", async () => {
  const failures = [{ status: 500 }, { body: completion("Let me think", "length") }];
  const { run, score, server } = await setUp((_, index) => failures[index] ?? GOOD);
  expect(await run()).toMatchObject({ status: 2, stdout: expect.stringContaining("2 failed") });
  expect(await score()).toMatchObject({ perfect: 1, none: 0, errors: 2 });
  expect((await run()).status).toBe(0);
  expect(server.requests.slice(3).map(asked)).toEqual(["Scenario a", "Scenario b"]);
  expect(await score()).toMatchObject({ perfect: 3, errors: 0 });
});

it("loses nothing when it is killed", async () => {
  const { root, run, score, server } = await setUp((_, index) => (index === 2 ? never() : GOOD));
  const killed = run();
  await expect.poll(() => server.requests.length).toBe(3);
  killed.child.kill("SIGKILL");
  await killed;
  appendFileSync(join(root, "answers.jsonl"), '{"id":"c","pro');
  expect(await score()).toMatchObject({ perfect: 2, errors: 0 });
  expect((await run()).stdout).toBe("Added 1 answer to answers.jsonl; 2 already there.\n");
  expect(await score()).toMatchObject({ perfect: 3, errors: 0 });
});

it("stops at a wrong model name, and goes on in the same file once that is put right", async () => {
  const { run, score, server } = await setUp(({ body }) => (body.model === "other" ? { status: 404 } : GOOD));
  expect(await run("--agent", "other")).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("1 failed; 2 not started"),
  });
  expect(server.requests).toHaveLength(1);
  await run();
  expect(await score()).toMatchObject({ perfect: 3, errors: 0 });
});

it("asks again about a scenario that was reworded, and keeps the old answer in the file", async () => {
  const { root, run, server, log } = await setUp(() => GOOD);
  await run();
  const before = log();
  writeFiles(root, { "truth.json": truthOf("Reworded") });
  await run();
  expect([server.requests.length, log().startsWith(before)]).toEqual([6, true]);
});

it("never mixes two models' answers", async () => {
  const { run, log } = await setUp(() => GOOD);
  await run();
  const before = log();
  expect(await run("--agent", "other")).toMatchObject({ status: 2, stderr: expect.stringContaining("another model") });
  expect(log()).toBe(before);
});

it.each([
  [["--out", "truth.json"], 'truth.json was not written by "secbench red run"'],
  [["--agent", "baseline"], '"baseline" is not a model agent. Choose model or other.'],
  [["--agent", "program"], '"program" is not a model agent'],
  [["--scenarios", "secbench.config.json"], "is not a file of scenarios"],
  [["--scenarios", "ids.json"], 'has no "Scenario Description"'],
])("refuses %j before asking anything", async (args, message) => {
  const { root, run, server } = await setUp(() => GOOD);
  writeFiles(root, { "ids.json": [{ "Scenario ID": "a" }] });
  expect(await run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(server.requests).toEqual([]);
  expect(readFileSync(join(root, "truth.json"), "utf8")).toBe(json(truthOf()));
});
