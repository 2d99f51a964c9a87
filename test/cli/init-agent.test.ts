import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { secbench, TEST_ENV } from "../support/cli";
import { aRepository } from "../support/fixtures";
import { GIT_ENV, newRepository, SHELL_COMMAND } from "../support/git";
import { project, writeFiles } from "../support/project";

const init = (cwd, ...args) => secbench(cwd, ["init", ...args], { env: GIT_ENV });
const read = (root, name) => readFileSync(join(root, name), "utf8");
const WORKFLOW = ".github/workflows/secbench.yml";

const ALERT = { 4: { security_alert: { raised: true }, actions: [{ name: "hover" }] } };

describe.skipIf(process.platform === "win32").each([
  ["github", WORKFLOW, "suite", "summary", (text) => text.match(/(?<=run: )secbench (eval|compare).*/g)],
  [
    "gitlab",
    ".gitlab/secbench.yml",
    ".",
    "secbench.xml",
    (text) =>
      text
        .slice(text.indexOf('    - "cd '))
        .match(/(?<=- )".*/g)
        .map((line) => JSON.parse(line)),
  ],
])("the %s job", (service, file, folder, output, commandsIn) => {
  test.each([
    [ALERT, 0],
    [{}, 1],
  ])("with the replies %j ends with %i", (turns, status) => {
    const root = newRepository({});
    const suite = join(root, "suite");
    writeFiles(suite, { ...aRepository(), "pilot.json": { turns: ALERT } });
    const { stdout } = init(suite, "--ci", service, "--agent", "script:pilot.json");
    expect(secbench(suite, stdout.match(/secbench (eval .*)/)[1].split(" ")).status).toBe(0);
    writeFiles(suite, { "pilot.json": { turns } });

    const tools = project({ "node_modules/.bin/secbench": `#!/bin/sh\nexec ${SHELL_COMMAND} "$@"\n` });
    chmodSync(join(tools, "node_modules/.bin/secbench"), 0o755);
    const env = {
      ...TEST_ENV,
      PATH: `${join(tools, "node_modules/.bin")}${delimiter}${process.env.PATH}`,
      TOOLS: tools,
      RUNNER_TEMP: tools,
      CI_PROJECT_DIR: root,
      GITHUB_STEP_SUMMARY: join(root, "summary"),
    };
    const job = spawnSync("sh", ["-ec", commandsIn(read(root, file)).join("\n")], { cwd: join(root, folder), env });
    expect([job.status, /a\.overlay\.json.*missed/s.test(read(root, output))]).toEqual([status, status === 1]);
  });
});

test("a model's key comes from a secret, and its job is added beside an earlier lint job", () => {
  const model = { type: "openai", base_url: "https://models.example/v1", model: "m", api_key_env: "MY_KEY" };
  const root = newRepository({ "secbench.config.json": { agents: { model } } });
  init(root, "--ci");
  const before = read(root, WORKFLOW);
  expect(init(root, "--ci", "--agent", "model").stdout).toContain("Set the CI secret MY_KEY.");
  const added = read(root, ".github/workflows/secbench-agent.yml");
  expect([read(root, WORKFLOW), added.includes("secbench lint")]).toEqual([before, false]);
  expect([before, added].map((text) => text.split("\n")[0])).toEqual(["name: SecBench", "name: SecBench agent"]);
  expect(added).toContain("MY_KEY: ${{ secrets.MY_KEY }}");
});

test.each([[["--agent", "baseline"]], [["--ci", "--agent", "a; b"]], [["--ci", "--agent", "${{ secrets.A }}"]]])(
  "refuses %j whole",
  (args) => {
    const root = project();
    expect([init(root, ...args).status, existsSync(join(root, "secbench.config.json"))]).toEqual([2, false]);
  },
);

test("the job gets the secrets of the agent's headers too", () => {
  const headers = { "X-Gateway": { env: "GATEWAY" }, "X-Again": { env: "KEY" }, "X-Team": "red" };
  const pilot = { type: "openai", base_url: "http://127.0.0.1:9", model: "m", api_key_env: "KEY", headers };
  const root = newRepository({ "secbench.config.json": { agents: { pilot } } });
  expect(init(root, "--ci", "--agent", "pilot").stdout).toContain("Set the CI secrets KEY and GATEWAY.");
  expect(read(root, WORKFLOW)).toContain(
    "env:\n          KEY: ${{ secrets.KEY }}\n          GATEWAY: ${{ secrets.GATEWAY }}\n        run:",
  );
});
