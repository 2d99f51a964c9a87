import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finish } from "../../server/src/base/steps";
import { userCache } from "../../server/src/io/cache";
import { disk } from "../../server/src/io/disk";
import { relativePath } from "../../server/src/io/paths";
import { canonicalHash } from "../../server/src/json/canonical";
import { workspaceAt } from "../support/engine";
import { anEpisode } from "../support/fixtures";
import { json, project, writeFiles } from "../support/project";

const [one, two] = [anEpisode(), anEpisode(undefined, 9)];
const NO_HASH = "0".repeat(64);

function bound(root, query, options?) {
  const binding = finish(
    workspaceAt(root, options).bind(join(root, "o/a.overlay.json"), {
      episode_id: "mission",
      source_hash: canonicalHash(one),
      ...query,
    }),
  );
  if (binding.status !== "bound") return `${binding.status}: ${binding.reason}`;
  const { file, line } = binding.location;
  return relativePath(root, file) + (line ? `#${line}` : "") + (binding.hashMatches ? "" : " changed");
}

describe("with a path", () => {
  test("an episode that is edited during a command, and read again, has its new hash", () => {
    const others = Array.from({ length: 20 }, (_, index) => `${index}.json`);
    const root = project(Object.fromEntries(["e.json", ...others].map((name) => [name, one])));
    const stat = (path) => ({ ...disk.stat(path), isSettled: true });
    const { episodes } = workspaceAt(root, { files: { ...disk, stat: (path) => disk.stat(path) && stat(path) } });
    const hashOf = (name) => episodes.load({ file: join(root, name) }).episode.hash;
    expect(hashOf("e.json")).toBe(canonicalHash(one));
    others.forEach(hashOf);
    writeFiles(root, { "e.json": two });
    expect(hashOf("e.json")).toBe(canonicalHash(two));
  });

  test("the hash survives reformatting, comments, a byte-order mark and CRLF", () => {
    const reordered = Object.fromEntries(Object.entries(one).reverse());
    const root = project({
      "e.json": `\ufeff// note\r\n${json(reordered).replaceAll("\n", "\r\n").replace('"speed_mps": 10', '"speed_mps": 10.0')}`,
    });
    expect(bound(root, { path: "..\\e.json" })).toBe("e.json");
  });

  test("the hash of the bytes binds too, in either case", () => {
    const source_hash = createHash("sha256").update(json(one)).digest("hex").toUpperCase();
    expect(bound(project({ "e.json": one }), { path: "../e.json", source_hash })).toBe("e.json");
  });

  test("that file is the episode, even if another has the hash", () => {
    expect(bound(project({ "e.json": two, "mission.json": one }), { path: "../e.json" })).toBe("e.json changed");
  });

  test("an accent matches however the file system stores it", () => {
    expect(bound(project({ ["é.json".normalize("NFD")]: one }), { path: "../é.json" }).normalize()).toBe("é.json");
  });
});

describe("without a path", () => {
  test("the hash wins over the name, and copies are one episode", () => {
    expect(bound(project({ "a/mission.json": two, "b/x.json": one, "c/y.json": one }), {})).toBe("b/x.json");
  });

  test("else the only episode of that name", () => {
    const files = { "a/mission.json": two, "b/mission.json": two, "c/mission.json": { other: true } };
    expect(bound(project(files), {})).toBe("a/mission.json changed");
    expect(bound(project({ ...files, "d/mission.json": one }), { source_hash: NO_HASH })).toMatch(
      /^missing: .* 2 episodes are called "mission"/,
    );
  });

  test("ignored folders are searched only if the configuration lists them", () => {
    const files = { ".gitignore": "data/\n", "data/x.json": one, "node_modules/x.json": one, ".hidden/x.json": one };
    expect(bound(project(files), {})).toMatch(/^missing/);
    expect(bound(project({ ...files, "secbench.config.json": { episodes: ["data"] } }), {})).toBe("data/x.json");
  });

  test("links that form a cycle end the search", () => {
    const root = project({ "a/x.json": one, "b/keep.json": {} });
    symlinkSync(join(root, "b"), join(root, "a/to-b"));
    symlinkSync(join(root, "a"), join(root, "b/to-a"));
    symlinkSync("/", join(root, "a/top"));
    symlinkSync("self.json", join(root, "self.json"));
    expect(bound(root, {})).toBe("a/x.json");
  });
});

describe("in a .jsonl file", () => {
  const lines = { "all.jsonl": `\ufeff${JSON.stringify(two)}\r\n\nnot json\n${JSON.stringify(one)}` };

  test.each([
    [{ path: "../all.jsonl" }, "all.jsonl#4"],
    [{}, "all.jsonl#4"],
    [{ path: "../all.jsonl", episode_id: "all.jsonl#1" }, "all.jsonl#4"],
    [{ path: "../all.jsonl", episode_id: "all#1", source_hash: NO_HASH }, "all.jsonl#1 changed"],
    [{ episode_id: "all.jsonl#99", source_hash: NO_HASH }, expect.stringMatching(/^missing/)],
  ])("%j", (query, expected) => expect(bound(project(lines), query)).toEqual(expected));

  test("a later run reads only the line that it needs", async () => {
    const root = project({ "all.jsonl": `${JSON.stringify(two)}\n`.repeat(200) + JSON.stringify(one) });
    const cache = userCache(project());
    await expect.poll(() => disk.stat(join(root, "all.jsonl")).isSettled).toBe(true);
    let reads = 0;
    const files = { ...disk, readRange: (...args) => (reads++, disk.readRange(...args)) };
    expect([bound(root, {}, { cache }), bound(root, {}, { cache, files })]).toEqual(["all.jsonl#201", "all.jsonl#201"]);
    expect(reads).toBe(1);
  });
});
