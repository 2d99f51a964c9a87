import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../server/src/base/hash";
import { canonicalHash } from "../../server/src/json/canonical";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { commitAll, committed, git, newRepository } from "../support/git";
import { json, project, writeFiles } from "../support/project";

const edited = anEpisode((episode) => {
  episode.dialogue[2].net.lat_ms = 90;
  episode.initial_state.policy["a/b"] = true;
  delete episode.success;
});
const [oldHash, newHash] = [anEpisode(), edited].map(canonicalHash);
const rebind = (root, ...args) => secbench(root, ["rebind", ".", ...args]);
const read = (root, name = "a.overlay.json") => readFileSync(join(root, name), "utf8");

test("lists the hashes, the differences and the overlays, then changes only the hash", () => {
  const saved = `\ufeff// note\n${json(anOverlay())}`.replaceAll("\n", "\r\n");
  const root = committed({ ...aRepository(), "a.overlay.json": saved, "b.overlay.json": anOverlay(undefined, edited) });
  const commit = git(root, "rev-parse", "HEAD").slice(0, 12);
  writeFiles(root, { "mission.json": edited });
  const { status, stdout } = rebind(root);
  expect(stdout).toBe(`Episode mission.json
  Bound    │ ${oldHash}
  Now      │ ${newHash}
  Changes  │ 3 differences from commit ${commit}
           │ /initial_state/policy/a~1b: added true
           │ /dialogue/2/net/lat_ms: 13 → 90
           │ /success: removed true
  Overlays │ a.overlay.json

Rebound 1 of 2 overlays.
`);
  expect(status).toBe(0);
  expect(read(root)).toBe(saved.replace(oldHash, newHash));
  expect(rebind(root).stdout).toBe("Rebound 0 of 2 overlays.\n");
});

test("--dry-run writes nothing, and finds a version that lies some commits back, by the hash of its bytes", () => {
  const hash = sha256(json(anEpisode())).toUpperCase();
  const root = committed(aRepository((overlay) => (overlay.episode_ref.source_hash = hash)));
  const commit = git(root, "rev-parse", "HEAD").trim();
  const turn = { turn: 0, speaker: "user" };
  for (const episode of [edited, anEpisode(({ dialogue }) => dialogue.splice(3, 0, turn))]) {
    writeFiles(root, { "mission.json": episode });
    commitAll(root);
  }
  expect(rebind(root, "--dry-run", "--format", "json").json.episodes).toMatchObject([
    { file: "mission.json", commit, differences: [{ pointer: "/dialogue/3", after: turn }] },
  ]);
  expect(git(root, "status", "--short")).toBe("");
});

test.each([project, newRepository])("binds without a history, and says so (%#)", (create) => {
  const root = create({ ...aRepository((overlay) => delete overlay.episode_ref.path), "mission.json": edited });
  expect(rebind(root).stdout).toContain("Changes  │ unknown");
  expect(read(root)).toContain(newHash);
});

test("binds to an edited line of a .jsonl file", () => {
  const overlay = anOverlay(({ episode_ref }) =>
    Object.assign(episode_ref, { path: "s.jsonl", episode_id: "s.jsonl#2" }),
  );
  const root = project({ "a.overlay.json": overlay, "s.jsonl": `{}\n${JSON.stringify(edited)}\n` });
  expect(rebind(root).stdout).toContain("Episode s.jsonl:2");
  expect(read(root)).toContain(newHash);
});

test("leaves overlays without an episode, or with broken text, and rebinds the rest", () => {
  const files = {
    "b.overlay.json": json(anOverlay((overlay) => (overlay.episode_ref.path = "gone.json"))),
    "c.overlay.json": json(anOverlay()).slice(0, -3),
  };
  const root = project({ ...aRepository(), ...files, "mission.json": edited });
  const { status, stderr } = rebind(root);
  expect(status).toBe(1);
  expect(stderr).toMatch(/b\.overlay\.json cannot be rebound.*does not exist.*\n.*c\.overlay\.json cannot be rebound/);
  for (const [name, text] of Object.entries(files)) expect(read(root, name)).toBe(text);
  expect(read(root)).toContain(newHash);
});

test("says when the overlay no longer fits its episode", () => {
  const root = project({ ...aRepository(), "mission.json": anEpisode(undefined, 5) });
  expect(rebind(root)).toMatchObject({ status: 1, stderr: expect.stringContaining("window-range") });
});

test("needs to be told which overlays", () => {
  const root = project(aRepository());
  for (const paths of [[], ["gone"], ["mission.json"]]) expect(secbench(root, ["rebind", ...paths]).status).toBe(2);
});
