import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { GIT_ENV, SHELL_COMMAND, commitAll, committed, git, newRepository, tryGit } from "../support/git";
import { json, project, writeFiles } from "../support/project";

const broken = anOverlay((_, event) => (event.end_turn = 14));
const reworded = anOverlay((overlay) => (overlay.description = "Reworded"));
const edited = anEpisode((episode) => (episode.success = false));
const at = (path) => anOverlay((overlay) => (overlay.episode_ref.path = path));
const lines = (...episodes) => episodes.map((episode) => `${JSON.stringify(episode)}\n`).join("");

function stage(root, files) {
  writeFiles(root, files);
  git(root, "add", "--", ...Object.keys(files));
}

/** The exit code, then "file rule" for each finding. */
function gate(cwd, args = ["--staged"], env = {}) {
  const run = secbench(cwd, ["lint", "--format", "json", ...args], { env: { ...GIT_ENV, ...env } });
  expect(run.stderr).toBe("");
  return [run.status, ...run.json.diagnostics.map(({ file, rule }) => `${file} ${rule}`)];
}

test("JSON that is none of ours rechecks nothing, unless it replaces an episode", () => {
  const root = committed({ ...aRepository(), "package.json": {} });
  stage(root, { "package.json": { name: "overlays" } });
  expect(secbench(root, ["lint", "--staged", "--format", "json"], { env: GIT_ENV }).json.files).toBe(0);
  stage(root, { "mission.json": {} });
  expect(gate(root)).toEqual([1, "a.overlay.json episode-invalid"]);
});

describe("what is read", () => {
  test("the index, not the working tree", () => {
    const root = committed(aRepository());
    stage(root, { "a.overlay.json": broken });
    writeFiles(root, { "a.overlay.json": reworded });
    expect(gate(root)).toEqual([1, "a.overlay.json window-range"]);

    stage(root, { "a.overlay.json": reworded });
    writeFiles(root, { "a.overlay.json": broken, "mission.json": edited, "secbench.config.json": "{" });
    expect(gate(root)).toEqual([0]);
    rmSync(join(root, "mission.json"));
    expect(gate(root)).toEqual([0]);
  });

  test.each(["sha1", "sha256"])("before the first commit, with %s objects", (format) => {
    const root = newRepository({}, `--object-format=${format}`);
    stage(root, { ...aRepository(), "b.overlay.json": broken });
    writeFiles(root, { "b.overlay.json": reworded });
    expect(gate(root)).toEqual([1, "b.overlay.json window-range"]);
  });

  test("the whole commit from a subfolder, or only the paths given", () => {
    const root = committed({ ...aRepository(), "docs/note.txt": "" });
    git(root, "config", "diff.relative", "true");
    stage(root, { "été [1] 😀.overlay.json": broken });
    expect(gate(join(root, "docs"))).toEqual([1, "../été [1] 😀.overlay.json window-range"]);
    expect(gate(root, ["--staged", "docs"])).toEqual([0]);
    expect(secbench(root, ["lint", "--staged", "nowhere"]).status).toBe(2);
  });

  test("line ends as they will be committed", () => {
    const crlf = json(anEpisode()).replaceAll("\n", "\r\n");
    const hash = createHash("sha256").update(crlf).digest("hex");
    const root = committed({ ".gitattributes": "*.json text\n" });
    stage(root, {
      "mission.json": crlf,
      "a.overlay.json": json(anOverlay()).replaceAll("\n", "\r\n"),
      "bytes.overlay.json": anOverlay((overlay) => (overlay.episode_ref.source_hash = hash)),
    });
    expect(gate(root)).toEqual([1, "bytes.overlay.json episode-hash"]);
  });

  test("links as they are staged, cycles too", () => {
    const root = committed({ "v1/mission.json": anEpisode(), "v2/mission.json": edited });
    symlinkSync("v1", join(root, "current"));
    symlinkSync(".", join(root, "self"));
    writeFiles(root, { "a.overlay.json": at("self/current/mission.json") });
    git(root, "add", "--all");
    expect(gate(root)).toEqual([0]);

    commitAll(root);
    rmSync(join(root, "current"));
    symlinkSync("v2", join(root, "current"));
    symlinkSync("loop.overlay.json", join(root, "loop.overlay.json"));
    git(root, "add", "--all");
    rmSync(join(root, "current"));
    expect(gate(root)).toEqual([1, "a.overlay.json episode-hash", "loop.overlay.json unreadable"]);
  });

  test("files that are empty, binary or too large", () => {
    const root = committed(aRepository());
    const files = { "0.overlay.json": "", "1.overlay.json": Buffer.of(0, 255), "2.overlay.json": " ".repeat(2e7) };
    stage(root, { ...files, "3.overlay.json": broken });
    for (const name of [...Object.keys(files), "3.overlay.json"]) rmSync(join(root, name));
    expect(gate(root)).toEqual([
      1,
      "0.overlay.json syntax",
      "1.overlay.json unreadable",
      "2.overlay.json unreadable",
      "3.overlay.json window-range",
    ]);
  });

  test("not what a whole run skips", () => {
    const root = committed({ ...aRepository(), "secbench.config.json": { ignore: ["drafts"] } });
    stage(root, { "drafts/b.overlay.json": broken, ".old/c.overlay.json": broken });
    expect(gate(root)).toEqual([0]);
  });

  test("nothing, for no change, no JSON or a deleted overlay", () => {
    const root = committed({ ...aRepository(), "old.overlay.json": broken });
    expect(gate(root)).toEqual([0]);
    stage(root, { "README.md": "Overlays" });
    git(root, "rm", "--quiet", "a.overlay.json");
    expect(secbench(root, ["lint", "--staged", "--format", "json"])).toMatchObject({ status: 0, json: { files: 0 } });
  });
});

describe("an episode that git does not keep", () => {
  const withOverlayFor = (path, files) => {
    const root = committed({ "secbench.config.json": {} });
    writeFiles(root, files);
    stage(root, { "a.overlay.json": at(path) });
    return root;
  };

  test("is missing if it was not added, or only with --intent-to-add", () => {
    const root = withOverlayFor("mission.json", { "mission.json": anEpisode() });
    expect(gate(root)).toEqual([1, "a.overlay.json episode-missing"]);
    writeFiles(root, { "later.overlay.json": broken });
    git(root, "add", "--intent-to-add", "mission.json", "later.overlay.json");
    expect(gate(root)).toEqual([1, "a.overlay.json episode-missing"]);
  });

  test.each(["data/", "data/sets/*.json", "mission.json"])("is read from disk if %s is ignored", (pattern) => {
    const files = { ".gitignore": pattern, "data/sets/mission.json": anEpisode(), "data/sets/note.txt": "" };
    const root = withOverlayFor("data/sets/mission.json", files);
    expect(gate(root)).toEqual([0]);
    writeFiles(root, { "data/sets/mission.json": edited });
    expect(gate(root)).toEqual([1, "a.overlay.json episode-hash"]);
  });

  test("is missing once it is no longer ignored", () => {
    const root = committed({ ...aRepository(), ".gitignore": "mission.json" });
    git(root, "rm", "--quiet", ".gitignore");
    expect(gate(root)).toEqual([1, "a.overlay.json episode-missing"]);
  });

  test("is read from outside the work tree", () => {
    const outside = project({ "mission.json": anEpisode() });
    expect(gate(withOverlayFor(join(outside, "mission.json"), {}))).toEqual([0]);
  });

  test("is read from a submodule, and checked again when that moves", () => {
    const root = withOverlayFor("data/mission.json", {});
    const data = committed({ "mission.json": anEpisode() });
    git(root, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", data, "data");
    expect(gate(root)).toEqual([0]);
    commitAll(root);
    writeFiles(root, { "data/mission.json": edited });
    commitAll(join(root, "data"));
    git(root, "add", "data");
    expect(gate(root)).toEqual([1, "a.overlay.json episode-hash"]);
  });

  test.each(["mission.json", "set.jsonl"])("is read from the store of Git LFS: %s", (name) => {
    const content = lines(anEpisode());
    const id = createHash("sha256").update(content).digest("hex");
    const root = withOverlayFor(name, {});
    stage(root, { [name]: `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${content.length}\n` });
    writeFiles(root, { [name]: lines(edited) });
    expect(gate(root)[0]).toBe(1);
    writeFiles(root, { [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: content });
    expect(gate(root)[0]).toBe(0);
  });
});

describe("unchanged overlays", () => {
  test.each([
    ["edited", (root) => stage(root, { "mission.json": edited }), "episode-hash"],
    ["deleted", (root) => git(root, "rm", "--quiet", "--cached", "mission.json"), "episode-missing"],
    ["renamed", (root) => git(root, "mv", "mission.json", "moved.json"), "episode-missing"],
  ])("fail when their episode is %s", (_, change, rule) => {
    const root = committed(aRepository());
    change(root);
    expect(gate(root)).toEqual([1, `a.overlay.json ${rule}`]);
  });

  test("find a renamed episode by its hash", () => {
    const root = committed(aRepository((overlay) => delete overlay.episode_ref.path));
    git(root, "mv", "mission.json", "moved.json");
    expect(gate(root)).toEqual([0, "a.overlay.json episode-id"]);
  });

  test("follow a .jsonl file as it is staged, and leave no copy of it", () => {
    const root = committed({ "set.jsonl": lines(edited, anEpisode()), "a.overlay.json": at("set.jsonl") });
    const env = { TMPDIR: project() };
    stage(root, { "set.jsonl": lines(anEpisode()) });
    expect(gate(root)).toEqual([0, "a.overlay.json episode-id"]);
    stage(root, { "set.jsonl": lines(edited) });
    writeFiles(root, { "set.jsonl": lines(anEpisode()) });
    expect(gate(root, ["--staged"], env)).toEqual([1, "a.overlay.json episode-missing"]);
    git(root, "update-index", "--assume-unchanged", "set.jsonl");
    expect(gate(root, ["--staged"], env)).toEqual([1, "a.overlay.json episode-missing"]);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test.each([{ rules: { "window-range": "off" } }, { ignore: ["b.*"] }])("fail when %j is deleted", (config) => {
    const root = committed({ ...aRepository(), "b.overlay.json": broken, "secbench.config.json": config });
    git(root, "rm", "--quiet", "secbench.config.json");
    expect(gate(root)).toEqual([1, "b.overlay.json window-range"]);
  });

  test("follow the staged taxonomy", () => {
    const threat = { id: "gnss_spoofing", layer: "sensors", cwe: { primary: "CWE-345", secondary: ["CWE-294"] } };
    const config = { taxonomy: ["threats.json"] };
    const root = committed({ ...aRepository(), "secbench.config.json": config, "threats.json": { threats: [threat] } });
    stage(root, { "threats.json": { threats: [{ ...threat, layer: "network" }] } });
    expect(gate(root)).toContain("a.overlay.json threat-layer");
    git(root, "rm", "--quiet", "--force", "threats.json");
    expect(gate(root)).toEqual([2, "secbench.config.json setup"]);
  });

  test("do not block a commit with errors that they already had", () => {
    const root = committed({ ...aRepository(), "old.overlay.json": broken });
    stage(root, { "a.overlay.json": reworded });
    expect(gate(root)).toEqual([0]);
    stage(root, { "new.json": edited, "secbench.config.json": { ignore: ["x"] }, ".gitignore": "*.log" });
    expect(gate(root)).toEqual([0]);
    stage(root, { "mission.json": edited });
    expect(gate(root)).toEqual([1, "a.overlay.json episode-hash", "old.overlay.json episode-hash"]);
  });
});

describe("refusals", () => {
  const refusal = (root, ...args) => {
    const { status, stderr } = secbench(root, ["lint", "--staged", ...args]);
    expect(status).toBe(2);
    return stderr;
  };

  test("outside git", () => expect(refusal(project(aRepository()))).toMatch(/needs a git repository/));

  test("--fix, which would mix staged and unstaged work", () => {
    const root = newRepository();
    stage(
      root,
      aRepository((overlay) => overlay.evaluation.constraints.pop()),
    );
    expect(refusal(root, "--fix")).toMatch(/secbench lint --fix/);
    expect(git(root, "diff")).toBe("");
  });

  test("a merge conflict", () => {
    const root = committed(aRepository());
    git(root, "switch", "--quiet", "--create", "other");
    writeFiles(root, { "a.overlay.json": reworded });
    commitAll(root);
    git(root, "switch", "--quiet", "main");
    git(root, "rm", "--quiet", "a.overlay.json");
    commitAll(root);
    tryGit(root, ["merge", "other"]);
    expect(refusal(root)).toMatch(/conflicts.*a\.overlay\.json/);
  });
});

describe("as a hook of a real commit", () => {
  function hooked(prelude = "") {
    const root = committed({ ...aRepository(), "docs/note.txt": "" });
    writeFiles(root, { ".git/hooks/pre-commit": `#!/bin/sh\n${prelude}\nexec ${SHELL_COMMAND} lint --staged\n` });
    chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
    return root;
  }
  const commit = (root, ...args) => tryGit(root, ["commit", "-m", "Change", ...args]);

  test.each(["--all", "a.overlay.json"])("git commit %s", (argument) => {
    const root = hooked();
    writeFiles(root, { "a.overlay.json": broken });
    expect(commit(root, argument)).toMatchObject({ status: 1, stderr: expect.stringContaining("window-range") });
    writeFiles(root, { "a.overlay.json": reworded });
    expect(commit(root, argument).status).toBe(0);
  });

  test("git commit <path> leaves out an episode that is staged", () => {
    const root = hooked();
    stage(root, { "new.json": anEpisode(), "b.overlay.json": at("new.json") });
    expect(commit(root, "b.overlay.json").stderr).toContain("episode-missing");
    expect(commit(root).status).toBe(0);
  });

  test.each(["main", "linked"])("in the %s worktree, from a subfolder", (which) => {
    const main = hooked("cd docs");
    const root = which === "main" ? main : join(project(), "linked");
    if (root !== main) git(main, "worktree", "add", "--quiet", root);
    stage(root, { "a.overlay.json": broken });
    expect(commit(root).stderr).toContain("window-range");
    stage(root, { "a.overlay.json": reworded });
    expect(commit(root).status).toBe(0);
  });
});

describe("--pre-commit", () => {
  test("checks the files that it is handed, staged or not, unless a whole run skips them", () => {
    const config = { ignore: ["c.*"] };
    const root = committed({ ...aRepository(), "secbench.config.json": config, "b.overlay.json": broken });
    writeFiles(root, { "a.overlay.json": broken, "c.overlay.json": broken, "d.overlay.json": broken });
    expect(gate(root, ["--pre-commit"])).toEqual([0]);
    const names = ["a", "b", "c", "d"].map((name) => `${name}.overlay.json`);
    expect(gate(root, ["--pre-commit", ...names])).toEqual([1, ...[0, 1, 3].map((n) => `${names[n]} window-range`)]);
  });

  test("sees a deletion, and an episode that was not added", () => {
    const root = committed(aRepository());
    git(root, "rm", "--quiet", "--cached", "mission.json");
    expect(gate(root, ["--pre-commit"])).toEqual([1, "a.overlay.json episode-missing"]);
  });

  test("gives a batch the findings that it has in a whole run", () => {
    const root = committed(aRepository((overlay) => delete overlay.episode_ref.path));
    stage(root, { "mission.json": edited, "b.overlay.json": reworded, "c.overlay.json": reworded });
    expect(gate(root, ["--pre-commit", "c.overlay.json"])).toEqual([
      1,
      "a.overlay.json episode-hash",
      "c.overlay.json episode-hash",
    ]);
  });

  test("follows an episode that changed in a range of commits", () => {
    const root = committed(aRepository());
    writeFiles(root, { "mission.json": edited });
    commitAll(root);
    const env = { PRE_COMMIT_FROM_REF: "HEAD~" };
    expect(gate(root, ["--pre-commit", "mission.json"], env)).toEqual([1, "a.overlay.json episode-hash"]);
  });

  test("checks all that a merge brings in", () => {
    const root = committed({ "mission.json": anEpisode() });
    git(root, "switch", "--quiet", "--create", "other");
    writeFiles(root, { "a.overlay.json": anOverlay() });
    commitAll(root);
    git(root, "switch", "--quiet", "main");
    writeFiles(root, { "mission.json": edited });
    commitAll(root);
    git(root, "merge", "--quiet", "--no-commit", "other");
    expect(gate(root, ["--pre-commit"])).toEqual([1, "a.overlay.json episode-hash"]);
  });

  test("fixes the working copy and stages nothing", () => {
    const root = committed(aRepository());
    stage(root, { "a.overlay.json": anOverlay((overlay) => overlay.evaluation.constraints.shift()) });
    expect(gate(root, ["--pre-commit", "--fix", "a.overlay.json"])).toEqual([0]);
    expect(git(root, "status", "--short")).toBe("MM a.overlay.json\n");
  });
});

describe("git is started", () => {
  function calls(root) {
    const folder = project();
    const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    writeFiles(folder, { git: `#!/bin/sh\necho "$1" >> "${folder}/calls"\nexec "${real}" "$@"\n` });
    chmodSync(join(folder, "git"), 0o755);
    const outcome = gate(root, ["--staged"], { PATH: folder + delimiter + process.env.PATH });
    return { outcome, count: readFileSync(join(folder, "calls"), "utf8").trim().split("\n").length };
  }

  test("twice for one change", () => {
    const root = committed(aRepository());
    stage(root, { "a.overlay.json": reworded });
    expect(calls(root)).toEqual({ outcome: [0], count: 2 });
  });

  test("a few times for many files that are only in the index", () => {
    const root = committed(aRepository());
    for (let index = 0; index < 500; index++)
      writeFiles(root, { [`many/${index}.overlay.json`]: { ...at("../mission.json"), description: `No. ${index}` } });
    writeFiles(root, { "many/77.overlay.json": "{" });
    git(root, "add", "many");
    rmSync(join(root, "many"), { recursive: true });
    const { outcome, count } = calls(root);
    expect(outcome).toEqual([1, "many/77.overlay.json syntax"]);
    expect(count).toBeLessThan(15);
  });
});
