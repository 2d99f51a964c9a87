import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../server/src/base/hash";
import { finish } from "../../server/src/base/steps";
import { lint, lintStaged } from "../../server/src/features/lint";
import { relativePath } from "../../server/src/io/paths";
import { findTargets } from "../../server/src/project/targets";
import { secbench } from "../support/cli";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { commitAll, committed, git, GIT_ENV, newRepository } from "../support/git";
import { json, project, writeFiles } from "../support/project";

const edited = anEpisode((episode) => (episode.success = false));
const at = (path, change?) =>
  anOverlay((overlay, event) => {
    overlay.episode_ref.path = path;
    change?.(overlay, event);
  });
const late = (_, event) => (event.end_turn = 14);
const run = (cwd, args, env = {}) => secbench(cwd, args, { env: { ...GIT_ENV, ...env } });
const found = ({ status, json }) => [status, ...json.diagnostics.map(({ file, rule }) => `${file} ${rule}`)];
const gate = (cwd, ...args) => run(cwd, ["lint", "--staged", "--format", "json", ...args]);

describe("--staged passes no commit whose checkout has a new error", () => {
  const put = (name, content) => (root) => {
    rmSync(join(root, name), { recursive: true, force: true });
    writeFiles(root, { [name]: content });
  };
  const remove = (name) => (root) => rmSync(join(root, name), { recursive: true, force: true });
  const link = (name, target) => (root) => {
    remove(name)(root);
    mkdirSync(dirname(join(root, name)), { recursive: true });
    symlinkSync(target, join(root, name));
  };
  const untrack = (name) => (root) => {
    // What was never tracked would stay as external data, which a clone does not get.
    git(root, "clean", "--quiet", "-fd", "--", name);
    git(root, "rm", "-r", "--force", "--quiet", "--cached", "--ignore-unmatch", name);
    writeFileSync(join(root, ".gitignore"), `/${name}\n`, { flag: "a" });
  };
  const CONFIG = { ignore: ["drafts/**"], taxonomy: ["own.taxonomy"], episodes: ["extra"] };

  const START = [
    put("settings/config.txt", CONFIG),
    link("secbench.config.json", "settings/config.txt"),
    put("own.taxonomy", { threats: [] }),
    put("extra/README", "More episodes"),
    put("data/mission.json", anEpisode()),
    put("data/mission.txt", anEpisode()),
    put("a.overlay.json", at("data/mission.json")),
    put("text.overlay.json", at("data/mission.txt")),
    put("search.json", at(undefined)),
    put("drafts/linked.overlay.json", at("../data/mission.json")),
    link("linked.overlay.json", "drafts/linked.overlay.json"),
  ];
  const HARMFUL = {
    "untrack and ignore an episode": untrack("data/mission.json"),
    "untrack and ignore the episodes": untrack("data"),
    "untrack and ignore a listed folder": untrack("extra"),
    "edit an episode": put("data/mission.json", edited),
    "edit an episode without .json": put("data/mission.txt", edited),
    "spoil an episode without .json": put("data/mission.txt", "Gone"),
    "delete an episode without .json": remove("data/mission.txt"),
    "break a link's ignored target": put("drafts/linked.overlay.json", at("../data/mission.json", late)),
    "delete a link's target": remove("drafts/linked.overlay.json"),
    "break the taxonomy": put("own.taxonomy", '{"thr'),
    "break the linked configuration": put("settings/config.txt", { ...CONFIG, rules: { nonsense: "off" } }),
    "delete a listed folder": remove("extra"),
    "add an overlay in UTF-16": put("wide.json", Buffer.from(JSON.stringify(anOverlay()), "utf16le")),
    "force an ignored overlay in": (root) => {
      writeFiles(root, { "build/b.overlay.json": at("../data/mission.json", late), "build/.gitignore": "*" });
      git(root, "add", "--force", "build");
    },
    ...(process.platform === "linux" && {
      "add a folder with a Latin-1 name": (root) => {
        mkdirSync(Buffer.from(`${root}/é`, "latin1"), { recursive: true });
        writeFileSync(Buffer.from(`${root}/é/note.txt`, "latin1"), "");
      },
    }),
  };
  const HARMLESS = {
    "add a note": put("note.txt", "Hello"),
    "add a broken draft": put("drafts/b.overlay.json", "{"),
    "reword an overlay": put(
      "a.overlay.json",
      at("data/mission.json", (overlay) => (overlay.description = "New")),
    ),
    "add many overlays": (root) => {
      for (let index = 0; index < 33; index++) put(`many/${index}.overlay.json`, at("../data/mission.json"))(root);
    },
  };
  const CHANGES = {
    ...HARMFUL,
    ...HARMLESS,
    "delete an episode": remove("data/mission.json"),
    "put other JSON in an episode's place": put("data/mission.json", { name: "other" }),
    "add a namesake": put("extra/mission.json", edited),
    "stop ignoring drafts": put("settings/config.txt", { ...CONFIG, ignore: [] }),
    "allow missing episodes": put("settings/config.txt", { ...CONFIG, rules: { "episode-missing": "off" } }),
    "delete the configuration": remove("secbench.config.json"),
    "link the drafts": link("shown", "drafts"),
    "link an episode": link("data/mission.json", "mission.txt"),
  };

  const errorsIn = (root, { reports }) =>
    reports.flatMap(({ file, diagnostics }) =>
      diagnostics
        .filter(({ severity }) => severity === "error")
        .map(({ rule }) => `${relativePath(root, file)} ${rule}`),
    );

  /** Commits, and lints a fresh clone. */
  function errorsOfCommit(root) {
    git(root, "commit", "--quiet", "--allow-empty", "-m", "Change");
    const clone = project();
    git(clone, "clone", "--quiet", root, ".");
    const workspace = workspaceAt(clone);
    return errorsIn(clone, finish(lint(workspace, finish(findTargets(workspace, [clone])))));
  }

  async function outcomeOf(earlier, changes) {
    const root = newRepository();
    const stage = (steps) => {
      for (const step of steps) step(root);
      git(root, "add", "--all");
    };
    stage(START);
    stage(earlier.map((name) => CHANGES[name]));
    const before = errorsOfCommit(root);
    // What an earlier commit has stopped tracking is external data from then on, which a clone does not get.
    git(root, "clean", "--quiet", "-fdx");
    stage(changes.map((name) => CHANGES[name]));
    const reported = errorsIn(root, await lintStaged({ top: root, open: (files) => workspaceAt(root, { files }) }));
    const after = errorsOfCommit(root);
    return { reported, after, added: after.filter((error) => !before.includes(error)) };
  }

  test.each(Object.keys(HARMFUL))("%s", async (name) => {
    const { reported, added } = await outcomeOf([], [name]);
    expect(added).not.toEqual([]);
    expect(reported).toEqual(added);
  });

  test("other text where an episode is allowed to be missing", async () => {
    const earlier = ["allow missing episodes", "delete an episode without .json"];
    const { reported, added } = await outcomeOf(earlier, ["spoil an episode without .json"]);
    expect([reported, added]).toEqual(Array(2).fill(["text.overlay.json episode-invalid"]));
  });

  test("harmless changes pass", async () => {
    expect(await outcomeOf([], Object.keys(HARMLESS))).toEqual({ reported: [], after: [], added: [] });
  });

  test("after any history and any changes", async () => {
    const names = Object.keys(CHANGES);
    // Writing a file that is ignored makes external data too.
    const lastOnly = (name) => name.startsWith("untrack");
    const some = (from, least) => fc.shuffledSubarray(from, { minLength: least, maxLength: 3 });
    const history = some(
      names.filter((name) => !lastOnly(name)),
      0,
    );
    const property = fc.asyncProperty(history, some(names, 1), async (earlier, changes) => {
      const { reported, after, added } = await outcomeOf(
        earlier,
        changes.toSorted((a, b) => Number(lastOnly(a)) - Number(lastOnly(b))),
      );
      if (reported.length === 0) expect(added).toEqual([]);
      if (after.length === 0) expect(reported).toEqual([]);
    });
    await fc.assert(property, { seed: 11, numRuns: 40 });
  });
});

describe("--staged and --since convert files as a checkout does", () => {
  const episode = json(anEpisode((each) => (each.note = "$Id$ é")));
  const boundTo = (text) => anOverlay((overlay) => (overlay.episode_ref.source_hash = sha256(text)));
  const [LF, CRLF] = ["lf.overlay.json episode-hash", "crlf.overlay.json episode-hash"];

  test.each([
    ["", "*.json eol=crlf", [1, LF]],
    ["", "* text=auto eol=crlf", [1, LF]],
    ["*.json eol=crlf", "", [1, CRLF]],
    ["*.json eol=crlf", "*.json eol=crlf\n*.bat eol=crlf", [0]],
    ["", "* eol=crlf\nmission.json binary", [0]],
    ["", "*.json ident", [1, CRLF, LF]],
    ["", "lf.* working-tree-encoding=UTF-16", [1, "lf.overlay.json unreadable"]],
    ["", "*.overlay.json working-tree-encoding=ISO-8859-1", [0]],
    [
      "",
      "mission.json working-tree-encoding=ISO-8859-1",
      [1, "crlf.overlay.json episode-invalid", "lf.overlay.json episode-invalid"],
    ],
  ])("from %j to %j", (before, after, expected) => {
    const root = committed({
      ".gitattributes": before,
      "mission.json": episode,
      "lf.overlay.json": boundTo(episode),
      "crlf.overlay.json": boundTo(episode.replaceAll("\n", "\r\n")),
    });
    writeFiles(root, { ".gitattributes": after });
    git(root, "add", ".gitattributes");
    expect(found(gate(root))).toEqual(expected);
    git(root, "commit", "--quiet", "-m", "Change");
    const clone = project();
    git(clone, "clone", "--quiet", root, ".");
    expect(found(run(clone, ["lint", "--since", "HEAD~", "--format", "json"]))).toEqual(expected);
    expect(found(run(clone, ["lint", "--format", "json"])).slice(1)).toEqual(expect.arrayContaining(expected.slice(1)));
  });
});

test("a tracked overlay is checked although .gitignore matches it, and its untracked neighbour is not", () => {
  const root = committed({ ...aRepository(), ".gitignore": "build/\n" });
  writeFiles(root, { "build/b.overlay.json": at("../mission.json", late), "build/c.overlay.json": "{" });
  const whole = (env = {}) => found(run(root, ["lint", "--format", "json"], env));
  expect(whole()).toEqual([0]);
  git(root, "add", "--force", "build/b.overlay.json");
  expect([whole(), found(gate(root))]).toEqual(Array(2).fill([1, "build/b.overlay.json window-range"]));
  // Without git, nothing tells the two apart.
  expect(whole({ PATH: "" })).toEqual([1, "build/b.overlay.json window-range", "build/c.overlay.json syntax"]);
});

describe("paths", () => {
  test("count from a current folder that is not a real path", () => {
    const root = committed(aRepository());
    writeFiles(root, { "overlays/b.overlay.json": at("../mission.json", late) });
    git(root, "add", "--all");
    // As on Windows, where the current folder may be a junction.
    const folder = project({ "junction.cjs": 'process.cwd = () => require("node:path").join(__dirname, "link");' });
    symlinkSync(root, join(folder, "link"), "junction");
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "junction.cjs"))}` };
    for (const args of [["--staged", "overlays"], ["--pre-commit", "overlays/b.overlay.json"], ["overlays"]])
      expect(found(run(root, ["lint", "--format", "json", ...args], env))).toEqual([
        1,
        "overlays/b.overlay.json window-range",
      ]);
  });

  test("outside the work tree are refused", () => {
    expect(gate(committed(aRepository()), project())).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("outside"),
    });
  });
});

describe.each([
  ["sparse", []],
  ["sparse and blob-less", ["--filter=blob:none"]],
  ["sparse and tree-less", ["--filter=tree:0"]],
])("in a %s clone", (_, filter) => {
  const isPartial = filter.length > 0;
  const OVERLAYS = {
    "work/a.overlay.json": at("../data/mission.json"),
    "work/line.overlay.json": at("../data/set.jsonl", (overlay) => (overlay.episode_ref.episode_id = "set#1")),
    "work/linked.overlay.json": at("../data/current/mission.json"),
    "work/search.overlay.json": at(undefined),
  };

  function cloned(config = {}) {
    const origin = newRepository({
      ...OVERLAYS,
      "secbench.config.json": config,
      "data/mission.json": anEpisode(),
      "data/set.jsonl": JSON.stringify(anEpisode()),
      "data/threats.json": { threats: [] },
      "data/far.overlay.json": anOverlay(),
    });
    symlinkSync(".", join(origin, "data/current"));
    commitAll(origin);
    git(origin, "config", "uploadpack.allowFilter", "true");
    const root = project();
    git(root, "clone", "--quiet", "--sparse", ...filter, pathToFileURL(origin).href, ".");
    git(root, "sparse-checkout", "set", "work");
    rmSync(join(origin, ".git"), { recursive: true });
    return root;
  }

  function stage(root, files) {
    writeFiles(root, files);
    git(root, "add", ...Object.keys(files));
  }

  test.each([{}, { taxonomy: ["data/threats.json"] }])(
    "a valid commit passes with %j, and says what it could not check",
    (config) => {
      const root = cloned(config);
      const reworded = Object.entries(OVERLAYS).map(([name, overlay]) => [name, { ...overlay, description: "New" }]);
      stage(root, { ...Object.fromEntries(reworded), "work/new.json": edited });
      const hook = run(root, ["lint", "--format", "json", "--pre-commit", ...Object.keys(OVERLAYS)]);
      for (const result of [gate(root), hook]) {
        expect(found(result)).toEqual([0]);
        expect(result.stderr).toMatch(isPartial ? /^secbench: This partial clone .*\n$/ : /^$/);
      }
    },
  );

  test("mistakes that can be seen are reported", () => {
    const root = cloned();
    stage(root, {
      "work/a.overlay.json": at("../data/mission.json", (_, event) => (event.stealth = "loud")),
      "work/b.overlay.json": at("../data/none.json"),
    });
    expect(found(gate(root))).toEqual([1, "work/a.overlay.json schema", "work/b.overlay.json episode-missing"]);
  });
});
