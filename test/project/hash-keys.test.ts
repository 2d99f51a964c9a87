import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay } from "../support/fixtures";
import { committed, git, GIT_ENV } from "../support/git";
import { writeFiles } from "../support/project";

/** Enough lines for threads to share them, with every kind that holds no episode. */
const LINES = 6100;
const episodeOn = (line) => anEpisode((episode) => (episode._meta = { seed: line }), line % 500 === 1 ? 10 : 1);
const textOn = (line) => ["", "{", "[]"][(line % 100) - 50] ?? JSON.stringify(episodeOn(line));
const all = Array.from({ length: LINES }, (_, index) => `${textOn(index + 1)}\n`).join("");
const sought = Array.from({ length: Math.ceil(LINES / 500) }, (_, index) => 500 * index + 1);

test("a search by hash finds the right line of a long file, on disk and in git's index", () => {
  const overlays = sought.map((line) => [
    `${String(line).padStart(4, "0")}.overlay.json`,
    anOverlay((overlay) => (overlay.episode_ref.path = "all.jsonl"), episodeOn(line)),
  ]);
  const root = committed({ "all.jsonl": all });
  writeFiles(root, Object.fromEntries(overlays));
  git(root, "add", "--all");
  const boundLines = (...args) =>
    secbench(root, ["lint", "--no-cache", "--format", "json", ...args], { env: GIT_ENV }).json.diagnostics.map(
      ({ message }) => Number(/bound to "all\.jsonl#(\d+)"/.exec(message)?.[1]),
    );
  expect(boundLines()).toEqual(sought);
  writeFiles(root, { "all.jsonl": `\n${all}` });
  expect(boundLines("--staged")).toEqual(sought);
});
