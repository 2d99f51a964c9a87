import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startEditor } from "../lsp/editor";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { git, GIT_ENV, newRepository } from "../support/git";
import { json, project, ROOT, writeFiles } from "../support/project";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"ab".repeat(32)}\nsize 2048\n`;

/** How a text gets spoilt, and the cause that must then be named. */
const SPOILT = {
  "UTF-16": [utf16, /UTF-16/],
  "UTF-16, big-endian and unmarked": [(text) => Buffer.from(text, "utf16le").swap16(), /UTF-16/],
  "Latin-1": [(text) => Buffer.from(text.replace("uav", "é"), "latin1"), /Latin-1/],
  "without its first brace": [(text) => text.slice(1), /JSON/],
  "without its first colon": [(text) => text.replace(":", ""), /colon|JSON/],
  "past the size limit": [(text) => text + " ".repeat(17 * 2 ** 20), /limit/],
};
const cases = Object.entries(SPOILT).map(([name, [spoil, cause]]) => ({ name, spoil, cause }));
const findingsOf = (root, ...args) =>
  secbench(root, ["lint", "--format", "json", ...args], { env: GIT_ENV }).json.diagnostics;

test.each(cases)("an overlay called b.json that is $name fails every command", ({ spoil, cause }) => {
  const root = newRepository({
    ...aRepository(),
    "b.json": spoil(json(anOverlay())),
    "other.json": spoil(json({ name: "uav" })),
  });
  git(root, "add", "--all");
  const found = [{ file: "b.json", severity: "error", message: expect.stringMatching(cause) }];
  expect(findingsOf(root)).toMatchObject(found);
  expect(findingsOf(root, "--staged")).toMatchObject(found);
  expect(secbench(root, ["eval", "."])).toMatchObject({ status: 2, stdout: expect.stringMatching(cause) });
  const { json: coverage, stderr } = secbench(root, ["coverage", "--format", "json"]);
  expect([coverage.uncounted, stderr]).toEqual([["b.json"], expect.stringMatching(cause)]);
});

test.each([
  ["in a list", (text) => `[${text}]`, /must be an object/],
  ["with a misspelt key", (text) => text.replace("schema_version", "schema_verison"), /"schema_verison" is not/],
  ["with a misspelt version", (text) => text.replace("alpha3-secbench", "alpha-secbench"), /schema_version/],
  ["without a version", () => json({ ...anOverlay(), schema_version: undefined }), /lacks the key "schema_version"/],
  ["cut in its version", (text) => text.slice(0, 40), /closing quote/],
])("an overlay called b.json %s is a finding", (_, spoil, cause) => {
  const root = project({ ...aRepository(), "b.json": spoil(json(anOverlay())) });
  expect(findingsOf(root)).toMatchObject([{ file: "b.json", message: expect.stringMatching(cause) }]);
});

test("files that only speak of overlays are left alone", () => {
  const own = (file) => readFileSync(join(ROOT, file), "utf8");
  const { schema_version, episode_ref } = anOverlay();
  const root = project({
    ...aRepository(),
    "schema.json": own("schemas/security-overlay.v0.2.schema.json"),
    "snippets.json": own("snippets/secbench.json"),
    "package.json": { name: "alpha3-secbench", description: schema_version, keywords: [schema_version] },
    "report.json": [{ overlay: anOverlay(), schema: schema_version, episode_ref }],
    "broken.json": '{"name": "alpha3-secbench", "episode_ref": ',
    "cut.json": '{"schema_version": "alpha3-be',
  });
  expect(secbench(root, ["lint"]).stdout).toBe("Checked 1 overlay: no findings.\n");
});

test("a second schema_version does not hide an overlay, and a stream of other values is none", () => {
  const twice = json(anOverlay()).replace(/}\n$/, ', "schema_version": "2"}');
  const stream = `{"kind":"log"}\n${JSON.stringify({ overlay: anOverlay() })}\n`;
  const files = findingsOf(project({ ...aRepository(), "b.json": twice, "log.json": stream })).map(({ file }) => file);
  expect(new Set(files)).toEqual(new Set(["b.json"]));
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is given as the cause", () => {
  const root = project(aRepository());
  const latin1 = (name) => Buffer.from(`${root}/${name}`, "latin1");
  writeFileSync(latin1("é.json"), json(anOverlay()));
  mkdirSync(latin1("é"));
  expect(findingsOf(root).map(({ message }) => message)).toEqual(
    Array(2).fill(expect.stringContaining("path is not UTF-8")),
  );
});

describe.each(["mission.json", "mission.jsonl"])("an episode in %s", (name) => {
  const text = `${JSON.stringify(anEpisode())}\n`;
  const pointer = { name: "a Git LFS pointer", spoil: () => POINTER, cause: /Git LFS pointer/ };

  test.each([...cases, pointer])("that is $name is reported with that cause", ({ spoil, cause }) => {
    const episode_id = name.endsWith("l") ? `${name}#1` : "mission";
    const root = project({
      [name]: spoil(name.endsWith("l") ? text.trim() : text),
      "good.json": anEpisode((episode) => (episode.success = false)),
      "a.overlay.json": anOverlay(({ episode_ref }) => Object.assign(episode_ref, { episode_id, path: name })),
      "b.overlay.json": anOverlay(({ episode_ref }) => Object.assign(episode_ref, { episode_id, path: undefined })),
    });
    expect(findingsOf(root)).toMatchObject(
      Array(2).fill({ rule: "episode-invalid", message: expect.stringMatching(cause) }),
    );
    expect(secbench(root, ["generate", ".", "--out", "made"])).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("; 1 invalid input"),
      stderr: expect.stringMatching(cause),
    });
  });
});

test.each([
  ["a.overlay.json", "lint"],
  ["secbench.config.json", "lint"],
  ["set.jsonl", "lint set.jsonl"],
  ["b.json", "eval b.json"],
])("%s as a Git LFS pointer is called that by %s", (name, command) => {
  const { status, stdout, stderr } = secbench(project({ ...aRepository(), [name]: POINTER }), command.split(" "));
  expect(status).not.toBe(0);
  expect(stdout + stderr).toContain("Git LFS pointer");
  expect(stdout + stderr).not.toContain("JSON");
});

test("the editor reports a file that it shows well, until that is saved as UTF-8", async () => {
  const text = json(anOverlay());
  const editor = await startEditor({ ...aRepository(), "b.json": utf16(text) });
  await editor.open("b.json", text);
  expect(await editor.rules("b.json")).toEqual(["unreadable"]);
  writeFiles(editor.root, { "b.json": text });
  await editor.connection.sendNotification("textDocument/didSave", { textDocument: { uri: editor.uri("b.json") } });
  await expect.poll(() => editor.rules("b.json")).toEqual([]);
});
