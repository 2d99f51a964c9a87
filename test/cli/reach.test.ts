import { createHash } from "node:crypto";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lintStaged } from "../../server/src/features/lint";
import { relativePath } from "../../server/src/io/paths";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay } from "../support/fixtures";
import { commitAll, committed, git, newRepository } from "../support/git";
import { json, writeFiles } from "../support/project";

const edited = anEpisode((episode) => (episode.success = false));
const other = anEpisode((episode) => (episode.initial_state.uav.speed_mps = 11));
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const referring = (reference, episode?) =>
  anOverlay((overlay) => Object.assign(overlay.episode_ref, reference), episode);

/** Overlays that no change below can reach, although some hold the changed file's name. */
const BYSTANDERS = {
  "other.json": other,
  "far/mission.json": other,
  "by-path.overlay.json": referring({ episode_id: "other", path: "other.json" }, other),
  "by-search.overlay.json": referring({ episode_id: "other", path: undefined }, other),
  "far/namesake.overlay.json": referring({}, other),
};

async function checked(top, options = {}) {
  const { overlays, reports } = await lintStaged({ top, open: (files) => workspaceAt(top, { files }), ...options });
  const findings = reports.flatMap(({ file, diagnostics }) =>
    diagnostics.map(({ rule }) => `${relativePath(top, file)} ${rule}`),
  );
  return { overlays, findings };
}

/** What is checked while the change is staged, which must also be what is checked once it is committed. */
async function reached(root, change) {
  writeFiles(root, change);
  git(root, "add", "--all");
  const staged = await checked(root);
  commitAll(root);
  expect(await checked(root, { since: "HEAD~1", isCommitted: true })).toEqual(staged);
  return staged;
}

describe("a changed episode reaches its overlays and no others", () => {
  const unnamed = { episode_id: "x", path: undefined };
  // A hash that matches nothing leaves the name as the only way to the file.
  const stale = (reference) => referring({ episode_id: "x", source_hash: "0".repeat(64), ...reference });
  const hash = anOverlay().episode_ref.source_hash;

  test.each([
    ["by path", "mission.json", stale({})],
    ["by a roundabout path", "data/mission.json", stale({ path: ".\\far\\..\\data\\mission.json/." })],
    ["by a path with an escape", "mission.json", json(stale({})).replace("mission.json", "mi\\u0073sion.json")],
    ["by a path with accents apart", "été", stale({ path: "été".normalize("NFD") })],
    ["by name", "survey.json", stale({ episode_id: "survey", path: undefined })],
    ["by a name in another script", "任务.json", stale({ episode_id: "任务", path: undefined })],
    ["by hash", "mission.json", referring(unnamed)],
    ["by hash in capitals", "mission.json", referring({ ...unnamed, source_hash: hash.toUpperCase() })],
    ["by the hash of its bytes", "mission.json", referring({ ...unnamed, source_hash: sha256(json(anEpisode())) })],
  ])("%s", async (_, episode, overlay) => {
    const root = committed({ ...BYSTANDERS, [episode]: anEpisode(), "a.overlay.json": overlay });
    expect(await reached(root, { [episode]: edited })).toEqual({
      overlays: 1,
      findings: [expect.stringMatching(/^a\.overlay\.json episode-(hash|missing)$/)],
    });
  });

  test("by the hash that it has now", async () => {
    const root = committed({ ...BYSTANDERS, "a.overlay.json": referring(unnamed) });
    expect(await reached(root, { "new.json": anEpisode() })).toEqual({
      overlays: 1,
      findings: ["a.overlay.json episode-id"],
    });
  });

  test("among many changes", async () => {
    const root = committed({ ...BYSTANDERS, "mission.json": anEpisode(), "a.json": anOverlay() });
    const notes = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`notes/${index}.txt`, "Hello"]));
    expect(await reached(root, { ...notes, "mission.json": edited })).toEqual({
      overlays: 1,
      findings: ["a.json episode-hash"],
    });
  });

  test("in a .jsonl file, where any overlay without a path may find its episode", async () => {
    const overlay = referring({ episode_id: "set#1", path: "set.jsonl" });
    const root = committed({ ...BYSTANDERS, "set.jsonl": JSON.stringify(anEpisode()), "a.overlay.json": overlay });
    expect(await reached(root, { "set.jsonl": JSON.stringify(edited) })).toEqual({
      overlays: 2,
      findings: ["a.overlay.json episode-hash"],
    });
  });

  test("when the overlay is known only through a link, or lies in Git LFS", async () => {
    const [text, id] = [json(anOverlay()), sha256(json(anOverlay()))];
    const root = committed({
      ...BYSTANDERS,
      "mission.json": anEpisode(),
      "linked.txt": text,
      "large.overlay.json": `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${text.length}\n`,
    });
    writeFiles(root, { [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: text });
    symlinkSync("linked.txt", join(root, "a.overlay.json"));
    commitAll(root);
    expect(await reached(root, { "mission.json": edited })).toEqual({
      overlays: 2,
      findings: ["large.overlay.json episode-hash", "linked.txt episode-hash"],
    });
  });

  test("as the index has it, whatever the working copy says or however it is encoded", async () => {
    const names = ["edited", "gone", "trusted", "wide"].map((name) => `${name}.overlay.json`);
    const root = newRepository({
      ...BYSTANDERS,
      ...Object.fromEntries(names.map((name) => [name, anOverlay()])),
      "wide.overlay.json": Buffer.from(json(anOverlay()), "utf16le"),
      "mission.json": anEpisode(),
    });
    writeFiles(root, { ".git/info/attributes": "wide.* working-tree-encoding=UTF-16LE\n" });
    commitAll(root);
    git(root, "update-index", "--assume-unchanged", "trusted.overlay.json");
    writeFiles(root, { "mission.json": edited, "edited.overlay.json": {}, "trusted.overlay.json": {} });
    rmSync(join(root, "gone.overlay.json"));
    git(root, "add", "mission.json");
    expect(await checked(root)).toEqual({ overlays: 4, findings: names.map((name) => `${name} episode-hash`) });
  });

  test("as the working tree has it, for the pre-commit framework", async () => {
    const root = committed({ ...BYSTANDERS, "mission.json": anEpisode() });
    writeFiles(root, { "mission.json": edited });
    git(root, "add", "--all");
    writeFiles(root, { "by-path.overlay.json": anOverlay() });
    expect((await checked(root, { handed: { files: [] } })).findings).toEqual(["by-path.overlay.json episode-hash"]);
  });
});

test("a new folder reaches an overlay whose path names it", async () => {
  const root = committed({ ...BYSTANDERS, "a.overlay.json": referring({ path: "data" }) });
  expect(await reached(root, { "data/note.txt": "" })).toEqual({
    overlays: 1,
    findings: ["a.overlay.json episode-invalid"],
  });
});
