import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TEST_ENV } from "../support/cli";
import { aRepository, anOverlay } from "../support/fixtures";
import { GIT_ENV, commitAll, committed, git, newRepository } from "../support/git";
import { ROOT, project, writeFiles } from "../support/project";

/** A user's shell, in which neither this checkout's tools nor the npm that started the tests are at hand. */
const ENV = {
  ...Object.fromEntries(
    Object.entries(TEST_ENV).filter(([name]) => !/^npm_(?!config_)|^npm_config_.*prefix$/.test(name)),
  ),
  ...GIT_ENV,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
};

const attempt = (cwd, [command, ...args], env = {}) =>
  spawnSync(command, args, { cwd, env: { ...ENV, ...env }, encoding: "utf8" });

function run(cwd, ...command) {
  const { status, stdout, stderr } = attempt(cwd, command);
  if (status !== 0) throw new Error(`${command.join(" ")} gave ${status}:\n${stdout}${stderr}`);
  return stdout;
}

const install = (cwd, ...args) =>
  run(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--allow-git=root", ...args);
const broken = anOverlay((_, event) => (event.end_turn = 14));

/** A fresh clone of the working tree, and what `npm pack` prints in it. */
let clone, packed;
const tarball = () => join(clone, packed.trim());
const gitUrl = () => `git+${pathToFileURL(clone)}`;

beforeAll(() => {
  clone = mkdtempSync(join(tmpdir(), "secbench-clone-"));
  const files = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  git(clone, "init", "--quiet");
  commitAll(clone);
  run(clone, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline");
  packed = run(clone, "npm", "pack");
});

afterAll(() => rmSync(clone, { recursive: true, force: true }));

function expectToWork(command) {
  const root = project(aRepository());
  expect(run(root, command, "lint")).toContain("Checked 1 overlay: no findings");
  const { results } = JSON.parse(run(root, command, "eval", "a.overlay.json", "--agent", "ideal", "--format", "json"));
  expect(results).toMatchObject([{ status: "scored", scores: { security: 1 } }]);
  writeFiles(root, { "a.overlay.json": broken });
  expect(attempt(root, [command, "lint"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("window-range"),
  });
}

describe("the command lints and evaluates when installed", () => {
  test.each([
    ["the tarball", tarball],
    ["a git URL", gitUrl],
  ])("globally, from %s", (_, source) => {
    const prefix = project();
    install(prefix, "--global", "--prefix", prefix, source());
    expectToWork(join(prefix, "bin/secbench"));
  });

  test("into a project, from a git URL, where the hook finds it", () => {
    const root = newRepository({ ...aRepository(), "package.json": {}, ".gitignore": "node_modules" });
    install(root, "--save-dev", gitUrl());
    const command = join(root, "node_modules/.bin/secbench");
    expectToWork(command);
    run(root, command, "init", "--hook");
    writeFiles(root, { "a.overlay.json": broken });
    git(root, "add", "--all");
    expect(attempt(root, ["git", "commit", "-m", "Start"]).stderr).toContain("window-range");
  });

  test("by the script of the CI job", () => {
    const root = project();
    cpSync(tarball(), join(root, "vendor/studio.tgz"));
    run(root, process.execPath, join(clone, "dist/secbench.js"), "init", "--ci", "--from", "vendor/studio.tgz");
    const workflow = readFileSync(join(root, ".github/workflows/secbench.yml"), "utf8");
    const script = ["sh", "-ec", /run: \|\n((?: {10}.*\n)+)/.exec(workflow)[1]];
    const env = { TOOLS: join(project(), "tools"), GITHUB_PATH: join(root, "path") };
    expect(attempt(root, script, env).stderr).toContain("must be a tarball or git URL");
    const SECBENCH_PACKAGE = JSON.parse(/SECBENCH_PACKAGE: (.*)/.exec(workflow)[1]);
    expect(attempt(root, script, { ...env, SECBENCH_PACKAGE }).status).toBe(0);
    expectToWork(join(readFileSync(env.GITHUB_PATH, "utf8").trim(), "secbench"));
  });
});

describe("the pre-commit framework", () => {
  test("gets nothing but the tarball's name from npm pack", () => expect(packed).toMatch(/^[\w.-]+\.tgz\n$/));

  test.skipIf(attempt(ROOT, ["pre-commit", "--version"]).status !== 0)("installs the hook and runs it", () => {
    const hook = { id: "secbench-lint", language_version: "system" };
    const config = { repos: [{ repo: clone, rev: git(clone, "rev-parse", "HEAD").trim(), hooks: [hook] }] };
    const root = committed({ ...aRepository(), "old.overlay.json": broken, ".pre-commit-config.yaml": config });
    const env = { PRE_COMMIT_HOME: project() };
    const output = (...command) => {
      const { status, stdout, stderr } = attempt(root, command, env);
      return `${status} ${stdout}${stderr}`;
    };
    expect(output("pre-commit", "install", "--install-hooks")).toMatch(/^0/);
    expect(output("pre-commit", "run", "--all-files")).toMatch(/^1.*old\.overlay\.json.*window-range/s);

    writeFiles(root, { "a.overlay.json": { ...anOverlay(), description: "Staged" } });
    git(root, "add", "--all");
    writeFiles(root, { "a.overlay.json": broken });
    expect(output("git", "commit", "-m", "Describe")).toMatch(/^0/);

    git(root, "rm", "--quiet", "mission.json");
    expect(output("git", "commit", "-m", "Delete")).toMatch(/^1.*episode-missing/s);
  });
});

describe.each([
  [
    "the tarball",
    () => run(clone, "tar", "-tzf", tarball()).replace(/^package\//gm, ""),
    "dist/secbench.js",
    "dist/timeline.js",
  ],
  [
    "the .vsix",
    () => run(clone, "node_modules/.bin/vsce", "ls", "--no-dependencies"),
    "dist/extension.js",
    "dist/commands.js",
  ],
])("%s", (_, list, entryPoint, foreign) => {
  const WANTED = [
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE)$/,
    /^dist\/([\w-]+\.(js|json|css)|THIRD-PARTY-NOTICES)$/,
    /^client\/(lenient\.schema\.json|README\.md)$/,
    /^(media|snippets|examples)\//,
    // Findings link to the rules' page, which links to the others and to the schemas.
    /^(docs|schemas)\//,
  ];

  test("holds what runs, with the licences, and nothing else", () => {
    const files = list().trim().split("\n");
    expect(files.filter((file) => !WANTED.some((pattern) => pattern.test(file)))).toEqual([]);
    expect(files).toEqual(
      expect.arrayContaining([entryPoint, "dist/server.js", "LICENSE", "dist/THIRD-PARTY-NOTICES"]),
    );
    expect(files).not.toContain(foreign);
  });

  test("holds every file that its programs load", () => {
    const files = list().trim().split("\n");
    const loadedBy = (file) =>
      [
        ...readFileSync(join(clone, file), "utf8").matchAll(/(?:require\("\.\/|__dirname,")([\w-]+\.js(?:on)?)"\)/g),
      ].map(([, name]) => `dist/${name}`);
    const loaded = files
      .filter((file) => /^dist.*\.js$/.test(file) && (file !== "dist/extension.js" || file === entryPoint))
      .flatMap(loadedBy);
    expect(loaded).toEqual(expect.arrayContaining(["dist/undici.js", "dist/threats.json", "dist/hash-thread.js"]));
    expect(loaded.filter((file) => !files.includes(file))).toEqual([]);
  });
});

test("the notices give the terms of all that is bundled, and nothing else needs installing", () => {
  const notices = readFileSync(join(clone, "dist/THIRD-PARTY-NOTICES"), "utf8").split(/\n-{80}\n\n/);
  // Packages with the same terms share a notice, each on a line of its heading.
  const names = notices.map((notice) => notice.split("\n\n")[0].match(/^\S+/gm));
  expect(names.flat()).toEqual(expect.arrayContaining(["ajv", "commander", "jsonc-parser", "vscode-languageclient"]));
  expect(notices[0]).toContain("MITRE");
  expect(names.filter((_, index) => !/copyright|permission|licensed/i.test(notices[index]))).toEqual([]);
  expect(JSON.parse(readFileSync(join(clone, "package.json"), "utf8")).dependencies).toBeUndefined();
});
