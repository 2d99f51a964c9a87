import { join } from "node:path";
import { expect, test } from "vitest";
import { finish } from "../../server/src/base/steps";
import { relativePath } from "../../server/src/io/paths";
import { matchGlobs } from "../../server/src/model/config/globs";
import { workspaceAt } from "../support/engine";
import { project } from "../support/project";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, "{}"]));

function found(files, from = ".") {
  const root = project(files);
  const paths = finish(workspaceAt(root).finder.discover([join(root, from)])).files.map((file) =>
    relativePath(root, file),
  );
  return paths.filter((path) => !path.endsWith("secbench.config.json"));
}

test("nested .gitignore files apply as in git, also from above the folder that is walked", () => {
  const files = {
    ".gitignore": "*.tmp.json\r\n/top.json\nbuild/\n",
    "a/.gitignore": "!keep.tmp.json\n",
    ...empty("top.json", "a/top.json", "a/x.tmp.json", "a/keep.tmp.json", "a/build/x.json", "a/x.txt"),
  };
  expect([found(files), found(files, "a")]).toEqual(Array(2).fill(["a/keep.tmp.json", "a/top.json"]));
});

test("the nearest configuration's globs apply, relative to it", () => {
  const files = {
    "secbench.config.json": { ignore: ["drafts", "./old/*.{json,jsonc}", "*.wip.json", "!good.wip.json"] },
    "team/secbench.config.json": { ignore: ["x.json"] },
    ...empty(
      "a/drafts/x.json",
      "old/x.jsonc",
      "a/b.wip.json",
      "a/good.wip.json",
      "team/x.json",
      "team/drafts/y.json",
      "x.json",
    ),
  };
  expect(found(files)).toEqual(["a/good.wip.json", "team/drafts/y.json", "x.json"]);
});

test("a folder that is named is walked even if it is ignored", () => {
  expect(found({ ".gitignore": "out/\n", ...empty("out/x.json") }, "out")).toEqual(["out/x.json"]);
});

test("the repository is the nearest configuration's folder, else the git root, else the workspace folder", () => {
  const root = project({ "git/.git/HEAD": "", "git/team/secbench.config.json": {}, "plain/a/x.json": {} });
  const rootOf = (file) => relativePath(root, workspaceAt(root).repositoryOf(join(root, file)).root);
  expect(["git/team/a/x.json", "git/a/x.json", "plain/a/x.json"].map(rootOf)).toEqual(["git/team", "git", ""]);
});

test.each([
  [["legacy", "!legacy/new.json"], "legacy/new.json", false],
  [["legacy", "!legacy/new.json"], "a/legacy/old.json", true],
  [["legacy/"], "legacy/a/b.json", true],
  [["a/b"], "c/a/b/x.json", false],
  [["./x.json"], "a/x.json", false],
  [["a\\b"], "a/b/x.json", true],
  [["**/{a,b}/*.json"], "x/b/y.json", true],
  [["#old"], "#old/x.json", true],
  [["."], "a/x.json", true],
  [["A.json"], "a.json", false],
])("the globs %j match %s: %s", (globs, path, matches) => expect(matchGlobs(globs)(path)).toBe(matches));
