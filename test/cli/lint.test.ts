import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, lstatSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, TEST_ENV, secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { json, project, writeFiles } from "../support/project";

const lateEnd = (_, event) => (event.end_turn = 14);
const broken = anOverlay(lateEnd);
const BOM = "\ufeff";
const crlf = (text) => text.replaceAll("\n", "\r\n");
const read = (root, name) => readFileSync(join(root, name), "utf8");

const lint = (root, ...args) => secbench(root, ["lint", "--format", "json", ...args]);
const found = ({ json }) => json.diagnostics.map(({ file, rule }) => `${file} ${rule}`);

/** Root may read and write anything, so under root a copy of the command runs as an ordinary user. */
function lintUnprivileged(root, ...args) {
  if (process.getuid() !== 0) return lint(root, ...args);
  const copy = project();
  cpSync(dirname(BIN), copy, { recursive: true });
  for (const folder of [copy, root]) chmodSync(folder, 0o777);
  const command = [join(copy, basename(BIN)), "lint", "--format", "json", "--no-cache", ...args];
  const run = spawnSync(process.execPath, command, { cwd: root, uid: 65534, gid: 65534, encoding: "utf8" });
  return { ...run, json: run.stdout && JSON.parse(run.stdout) };
}

describe("exit codes", () => {
  test("0 when clean, 1 with an error, 2 with a broken configuration", () => {
    expect(secbench(project(aRepository()), ["lint"])).toMatchObject({
      status: 0,
      stdout: "Checked 1 overlay: no findings.\n",
      stderr: "",
    });
    expect(lint(project(aRepository(lateEnd))).status).toBe(1);
    expect(lint(project({ ...aRepository(), "secbench.config.json": { rules: 4 } })).status).toBe(2);
  });

  test("warnings fail only past --max-warnings", () => {
    const root = project(aRepository((overlay) => Object.assign(overlay, { colour: 1, flavour: 2 })));
    expect(lint(root).status).toBe(0);
    expect(lint(root, "--max-warnings", "2").status).toBe(0);
    expect(lint(root, "--max-warnings", "1")).toMatchObject({ status: 1, stderr: expect.stringContaining("warnings") });
  });

  test.each([
    [["a.overlay.json", "nowhere.overlay.json"], /nowhere\.overlay\.json does not exist/],
    [["empty"], /No overlay was found in empty/],
    [["package.json"], /No overlay was found/],
    [["--max-warnings", "many"], /whole number/],
    [["--format", "yaml"], /pretty, json, sarif, github/],
    [["--stdin-filename", "a.overlay.json", "--staged"], /cannot be used with/],
    [["--stdin-filename", "a.overlay.json", "a.overlay.json"], /cannot be combined/],
  ])("2 for %j", (args, message) => {
    const root = project({ ...aRepository(), "empty/note.txt": "", "package.json": {} });
    expect(lint(root, ...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  test("a closed pipe is quiet, and the code still tells the result", async () => {
    const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`${index}.overlay.json`, broken]));
    const child = spawn(process.execPath, [BIN, "lint"], {
      cwd: project({ ...aRepository(), ...many }),
      env: TEST_ENV,
    });
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: [] });
  });
});

describe("files as people save them", () => {
  const SAVED = {
    "a byte-order mark": (text) => BOM + text,
    CRLF: crlf,
    comments: (text) => text.replace("{\n", "{ // note\n").replace(/\n$/, " /* end */\n"),
    "trailing commas": (text) => text.replace(/([^,[{\s])(\n *[\]}])/g, "$1,$2"),
    "no last line break": (text) => text.trimEnd(),
  };
  const files = { ...aRepository(lateEnd), "secbench.config.json": { rules: { "window-range": "warning" } } };

  test.each(Object.entries(SAVED))("with %s", (_, save) => {
    const saved = Object.fromEntries(Object.entries(files).map(([name, value]) => [name, save(json(value))]));
    const expected = lint(project(files)).json;
    expect(expected.diagnostics).toMatchObject([{ rule: "window-range", severity: "warning" }]);
    expect(lint(project(saved)).json).toEqual(expected);
  });

  test.each(["../vols d'été/mission n°1.json", "..\\vols d'été\\mission n°1.json"])("with the path %s", (path) => {
    const overlay = anOverlay((each, event) =>
      lateEnd(Object.assign(each.episode_ref, { path, episode_id: "mission n°1" }), event),
    );
    const root = project({ "vols d'été/mission n°1.json": anEpisode(), "attaques é/a b.overlay.json": overlay });
    expect(found(lint(root))).toEqual(["attaques é/a b.overlay.json window-range"]);
  });

  test("behind links, each file once, and through cycles", () => {
    const outside = project({ "mission.json": anEpisode() });
    const root = project({ "real/a.overlay.json": broken });
    symlinkSync(join(outside, "mission.json"), join(root, "real/mission.json"));
    symlinkSync("real", join(root, "alias"));
    symlinkSync("..", join(root, "real/up"));
    symlinkSync("real/a.overlay.json", join(root, "link.overlay.json"));
    expect(found(lint(root))).toEqual(["real/a.overlay.json window-range"]);
    expect(found(lint(root, "link.overlay.json", "alias"))).toEqual(["real/a.overlay.json window-range"]);
  });
});

describe("a file that cannot be read gets one finding, and the rest are checked", () => {
  const holding = (content) => (path) => writeFiles(dirname(path), { [basename(path)]: content });
  const KINDS: [string, (path: string) => unknown, RegExp][] = [
    ["empty", holding(""), /empty/],
    ["binary", holding(Buffer.of(0x89, 0x50, 0, 0xff)), /binary/],
    ["UTF-16", holding(Buffer.from(BOM + json(anEpisode()), "utf16le")), /UTF-16/],
    ["Latin-1", holding(Buffer.from('{"description": "été"}', "latin1")), /Latin-1/],
    ["too large", holding(" ".repeat(2 ** 24 + 1)), /limit of (1|16) MiB/],
    ["nested too deeply", holding("[".repeat(50_000)), /100/],
    ["a named pipe", (path) => execFileSync("mkfifo", [path]), /not a regular file/],
    ["a link to itself", (path) => symlinkSync(basename(path), path), /leads back to itself/],
    ["a link to nothing", (path) => symlinkSync("gone", path), /does not exist/],
  ];

  test.each(KINDS)("an overlay that is %s", (_, make, cause) => {
    const root = project(aRepository(lateEnd));
    make(join(root, "0.overlay.json"));
    const { status, json } = lint(root);
    expect(status).toBe(1);
    expect(json.diagnostics).toMatchObject([
      { file: "0.overlay.json", severity: "error", line: 1, message: expect.stringMatching(cause) },
      { file: "a.overlay.json", rule: "window-range" },
    ]);
  });

  test.each([
    ...KINDS,
    ["a folder", (path) => mkdirSync(path), /not a regular file/],
    ["too long", holding(JSON.stringify(anEpisode(undefined, 10_001))), /10,?000/],
  ])("an episode that is %s", (_, make, cause) => {
    const overlay = anOverlay((each) => (each.episode_ref.path = "bad.json"));
    const root = project({ ...aRepository(lateEnd), "0.overlay.json": overlay });
    make(join(root, "bad.json"));
    expect(lint(root).json.diagnostics).toMatchObject([
      { file: "0.overlay.json", severity: "error", message: expect.stringMatching(cause) },
      { file: "a.overlay.json", rule: "window-range" },
    ]);
  });

  test("a JSON file without permission, which may be an overlay", () => {
    const root = project({ ...aRepository(), "b.json": broken });
    chmodSync(join(root, "b.json"), 0);
    expect(found(lintUnprivileged(root))).toEqual(["b.json unreadable"]);
  });

  test("a file or folder without permission", () => {
    const root = project({ ...aRepository(lateEnd), "0.overlay.json": broken });
    chmodSync(join(root, "0.overlay.json"), 0);
    mkdirSync(join(root, "closed"), { mode: 0 });
    const run = lintUnprivileged(root);
    chmodSync(join(root, "closed"), 0o700);
    expect(found(run)).toEqual(["0.overlay.json unreadable", "a.overlay.json window-range", "closed unreadable"]);
    expect(run.json.diagnostics[0].message).toMatch(/permission/);
  });
});

describe("--fix", () => {
  const right = json(anOverlay());
  const sloppy = right
    .replace('"CWE-345"', '"cwe-345"')
    .replace('"start_turn": 4', '"start_turn": "4"')
    .replace('"maintain_alt_bounds",\n      "no_separation_breach"', '"maintain_alt_bounds"');
  const styled = (text) => BOM + crlf(text.replace('"stealth": "medium",', '"stealth": "medium", // é 😀'));

  test("keeps the byte-order mark, comments, line ends and mode, and then has nothing to do", () => {
    const root = project({ ...aRepository(), "a.overlay.json": styled(sloppy) });
    const file = join(root, "a.overlay.json");
    chmodSync(file, 0o640);
    const before = statSync(file);
    expect(lint(root, "--fix")).toMatchObject({ status: 0, json: { fixed: 3, diagnostics: [] } });
    expect(read(root, "a.overlay.json")).toBe(styled(right));

    // Another inode: the file was replaced in one step, not written in place.
    const after = statSync(file);
    expect(after.ino).not.toBe(before.ino);
    expect(after.mode).toBe(before.mode);
    expect(readdirSync(root)).toHaveLength(3);

    expect(lint(root, "--fix").json.fixed).toBe(0);
    expect(statSync(file).ctimeMs).toBe(after.ctimeMs);
  });

  test("writes through a link", () => {
    const root = project({ ...aRepository(), "a.overlay.json": sloppy });
    symlinkSync("a.overlay.json", join(root, "link.overlay.json"));
    lint(root, "--fix", "link.overlay.json");
    expect(lstatSync(join(root, "link.overlay.json")).isSymbolicLink()).toBe(true);
    expect(read(root, "a.overlay.json")).toBe(right);
  });

  test("leaves choices, a changed hash and broken text alone", () => {
    const files = {
      "a.overlay.json": json(broken),
      "b.overlay.json": json(anOverlay((overlay) => (overlay.episode_ref.source_hash = "0".repeat(64)))),
      "c.overlay.json": sloppy.slice(0, -3),
    };
    const root = project({ ...aRepository(), ...files });
    expect(lint(root, "--fix")).toMatchObject({ status: 1, json: { fixed: 0 } });
    for (const [name, text] of Object.entries(files)) expect(read(root, name)).toBe(text);
  });

  test("does not override a read-only file", () => {
    const root = project({ ...aRepository(), "a.overlay.json": sloppy });
    chmodSync(join(root, "a.overlay.json"), 0o444);
    expect(lintUnprivileged(root, "--fix")).toMatchObject({ status: 2, stderr: expect.stringMatching(/be written/) });
    expect(read(root, "a.overlay.json")).toBe(sloppy);
  });

  test("with --stdin-filename prints the text, and findings to standard error", () => {
    const root = project(aRepository());
    const late = (text) => styled(text).replace('"end_turn": 7', '"end_turn": 14');
    const fix = (input) => secbench(root, ["lint", "--fix", "--stdin-filename", "a.overlay.json"], { input });
    expect(fix(late(sloppy))).toMatchObject({
      status: 1,
      stdout: late(right),
      stderr: expect.stringMatching(/3 fixed/),
    });
    expect(fix(right)).toMatchObject({ status: 0, stdout: right });
    expect(fix("{ broken")).toMatchObject({ status: 1, stdout: "{ broken" });
    expect(read(root, "a.overlay.json")).toBe(right);
  });
});

describe("--stdin-filename", () => {
  const lintInput = (root, name, input, ...args) =>
    secbench(root, ["lint", "--format", "json", "--stdin-filename", name, ...args], { input });

  test("gives the findings that the file would have there", () => {
    const root = project(aRepository());
    const expected = lint(project(aRepository(lateEnd))).json;
    expect(lintInput(root, "a.overlay.json", json(broken))).toMatchObject({ status: 1, json: expected });
    expect(found(lintInput(root, "new.json", json(broken), "-"))).toEqual(["new.json window-range"]);
    expect(found(lintInput(root, "new/a.overlay.json", json(broken)))).toEqual(["new/a.overlay.json episode-missing"]);
  });

  test("takes an episode or a configuration too", () => {
    const root = project(aRepository());
    expect(found(lintInput(root, "e.json", json(anEpisode(undefined, 4))))).toEqual(["e.json episode-length"]);
    expect(found(lintInput(root, "secbench.config.json", '{"rules": 4}'))).toEqual(["secbench.config.json setup"]);
  });

  test("passes neither empty, binary nor foreign input", () => {
    const root = project(aRepository());
    expect(found(lintInput(root, "a.overlay.json", ""))).toEqual(["a.overlay.json syntax"]);
    expect(found(lintInput(root, "a.overlay.json", Buffer.of(0xff)))).toEqual(["a.overlay.json unreadable"]);
    expect(lintInput(root, "package.json", "{}").status).toBe(2);
  });
});

test("the last line counts every file that was named", () => {
  const root = project({ ...aRepository(), "secbench.config.json": {} });
  const said = (...paths) => secbench(root, ["lint", ...paths]).stdout;
  expect(said("mission.json")).toContain("Checked 1 episode file: ");
  expect(said(".", "mission.json", "secbench.config.json")).toContain("1 overlay, 1 episode file and 1 other file: ");
});

test.each([["lint"], ["coverage"], ["eval", "."], ["generate", ".", "--out", "made"], ["episode", "score", "."]])(
  "%s calls an empty current folder that",
  (...args) => {
    expect(secbench(project({}), args).stderr).toMatch(/ was found in the current folder\.\n$/);
  },
);
