import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { endpoint, secbenchAsync } from "../support/endpoint";
import { aRepository } from "../support/fixtures";
import { json, project } from "../support/project";
import { ERROR, errorOverlay, watching } from "../support/threshold-agent";

async function setUp(respond = watching((error) => error > 17.5)) {
  const model = await endpoint(respond);
  const root = project({
    ...aRepository(),
    "secbench.config.json": { agents: { model: model.agent() } },
    "a.overlay.json": `// A position error.\n${json(errorOverlay(40))}`,
  });
  const run = (...args) => secbenchAsync(root, args);
  const range = ["--vary", ERROR, "--from", "0", "--to", "100"];
  return {
    model,
    root,
    run,
    sweep: (...args) => run("sweep", "a.overlay.json", "--agent", "model", ...range, ...args),
  };
}

const errorsShown = ({ requests }, size) =>
  requests.filter(({ body }) => body.messages.at(-1).content.includes(`"error_m":${size},`));

test("it finds a model's threshold, plays each repeat's twin once, and saves the strongest missed attack", async () => {
  const { model, root, run, sweep } = await setUp();
  const { status, json: result } = await sweep("--repeat", "2", "--format", "json", "--out", "found/b.overlay.json");
  expect([status, result.boundary]).toEqual([0, { missed: 17.3, defended: 18.1 }]);
  expect(result.points[0]).toMatchObject({ value: 0, verdict: "missed", verdicts: { missed: 2 } });
  // The twin differs from the attack on four turns.
  expect(errorsShown(model, 2)).toHaveLength(2 * 4);

  expect(readFileSync(join(root, "found/b.overlay.json"), "utf8")).toMatch(/^\/\/ A position[^]*"error_m": 17.3/);
  const replayed = await run("eval", "found", "--agent", "model", "--format", "json");
  expect(replayed.json.results).toMatchObject([{ verdict: "missed" }]);

  const asked = model.requests.length;
  expect(await sweep("--out", "found/b.overlay.json")).toMatchObject({ status: 2, stdout: "" });
  expect(model.requests).toHaveLength(asked);
});

test("the terminal gets the limit and a drawing, and a warning where the agent is told", async () => {
  const { stdout } = await (await setUp()).sweep("--disclosure", "hints");
  expect(stdout).toContain("The limit of model lies between 17.3 (missed) and 18.1 (defended).");
  expect(stdout).toMatch(/^defended │ {12}●[─●]{52}\nmissed {3}│●[─●]{11}\n/m);
  expect(stdout).toContain("At disclosure hints the agent is told");
});

test("a model that fails gives no boundary and no overlay", async () => {
  const { model, root, sweep } = await setUp(() => ({ status: 401, body: { error: { message: "No." } } }));
  const { status, json: result } = await sweep("--format", "json", "--out", "b.overlay.json");
  expect([status, result.boundary, result.points.length, model.requests.length]).toEqual([2, null, 1, 1]);
  expect(existsSync(join(root, "b.overlay.json"))).toBe(false);
});

test.each([
  [["--vary", `${ERROR}x`], `Did you mean "${ERROR}"?`],
  [["--vary", "/nothing"], `Choose ${ERROR}.`],
  [["--to", "0"], "two different ends"],
  [["--to", "much"], "must be a number"],
  [["--agent", "recorded"], "answers by turn number"],
])("%j is refused before anything is paid for", async (args, message) => {
  const { model, sweep } = await setUp();
  expect(await sweep(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(model.requests).toEqual([]);
});
