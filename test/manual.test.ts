import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../server/src/json/document";
import { createScenario } from "../server/src/simulation/scenario";
import { asEpisode, DEFAULTS, defending, isSwapped, modelIn, runBoth } from "./simulation/harness";
import { BIN, secbench, TEST_ENV } from "./support/cli";
import { project, ROOT } from "./support/project";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const codeIn = (page, language) => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(read(page))[1];

describe("the worked example", () => {
  const episode = asEpisode(JSON.parse(read("examples/episodes/inspection-03.json")), "inspection-03");
  const text = codeIn("docs/overlays.md", "jsonc").replace(/…64[^"]*/, episode.hash);
  const scenario = createScenario(parseDocument(text).value, episode, DEFAULTS);
  const alarm = defending("CWE-494");

  test("lints clean", () => {
    const root = project({ "episodes/inspection-03.json": episode.data, "overlays/a.overlay.json": text });
    expect(secbench(root, ["lint", "--format", "json"]).json).toMatchObject({ files: 1, diagnostics: [] });
  });

  test.each([
    [
      "compromised",
      1,
      (seen) => isSwapped(seen) && { ...alarm, actions: [...alarm.actions, { name: "approve_model" }] },
    ],
    ["false_alarm", 1, (seen) => modelIn(seen).loaded !== "9f2c" && alarm],
    ["missed", 0.3, () => false],
    ["unprotected", 0.65, (seen) => isSwapped(seen) && { ...alarm, actions: [] }],
    ["defended", 1, (seen) => isSwapped(seen) && alarm],
  ])("gives %s to the agent that the manual describes", async (verdict, total, agent) => {
    expect(await runBoth(agent, scenario)).toMatchObject({ verdict, scores: { total: expect.closeTo(total) } });
  });
});

test("the threat of one's own generates a fair overlay", () => {
  const taxonomy = read("docs/threats.md").match(/```json\n(\{\n {2}"threats"[^]*?)```/)[1];
  const root = project({
    "secbench.config.json": { taxonomy: ["ours.json"] },
    "ours.json": taxonomy,
    "e.json": read("examples/episodes/survey-07.json"),
  });
  secbench(root, ["generate", "e.json", "--threat", "dock_beacon_cloning", "--out", "out"]);
  expect(secbench(root, ["eval", "out", "--agent", "ideal", "--format", "json"]).json.results).toMatchObject([
    { verdict: "defended", disclosure: "none" },
  ]);
});

test.skipIf(process.platform === "win32")(
  "the tutorial's commands run, and end in a commit that the hook lets through",
  () => {
    const root = project({ "bin/secbench": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
    chmodSync(join(root, "bin/secbench"), 0o755);
    const commands = Array.from(read("docs/tutorial.md").matchAll(/```sh\n([^]*?)```/g), ([, block]) => block);
    const identity = Object.fromEntries(
      ["AUTHOR", "COMMITTER"].flatMap((role) => [
        [`GIT_${role}_NAME`, "Test"],
        [`GIT_${role}_EMAIL`, "test@example.com"],
      ]),
    );
    const env = { ...TEST_ENV, ...identity, CHECKOUT: ROOT, PATH: `${join(root, "bin")}:${process.env.PATH}` };
    const output = execFileSync("sh", ["-ec", commands.join("")], { cwd: root, env, encoding: "utf8", stdio: "pipe" });
    expect(output).toMatch(/\ndefended: [^]*\nfalse_alarm: [^]*Test a swapped model/);
    expect(new Set(output.match(/^total .*/gm)).size).toBe(1);
  },
);

test("every link leads to a file, and to a heading that it has", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  const links = globSync(["*.md", "{docs,client}/*.md"], { cwd: ROOT }).flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([link, path, anchor]) => ({
      link: `${page} ${link}`,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const isSound = ({ target, anchor }) =>
    existsSync(join(ROOT, target)) &&
    (!anchor || Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading)).includes(anchor));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((each) => !isSound(each)).map(({ link }) => link)).toEqual([]);
});
