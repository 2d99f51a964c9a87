import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { streamWithThreads } from "../../server/src/io/threads";
import { BIN, secbench, TEST_ENV } from "../support/cli";
import { anEpisode, anOverlay } from "../support/fixtures";
import { project } from "../support/project";
import { logLines } from "./suite";

const episode = anEpisode(undefined, 4);

/** Every tenth is refused, and the others differ in their onset. */
const overlay = (number) =>
  anOverlay(
    (_, event) => Object.assign(event, { start_turn: 2 + (number % 3), end_turn: number % 10 ? 4 : 9 }),
    episode,
  );

const repositoryOf = (size) =>
  project({
    "secbench.config.json": {},
    "mission.json": episode,
    ...Object.fromEntries(Array.from({ length: size }, (_, n) => [`o${1e4 + n}.overlay.json`, overlay(n)])),
  });

const untimed = (line) => ({ ...line, finished_at: undefined, duration_ms: undefined });
const rowsOf = ({ stdout }) => stdout.split("\n").filter((line) => line.includes(".overlay.json"));

test("threads give the results and the log that one thread does, in order", () => {
  const root = repositoryOf(6000);
  const shared = secbench(root, ["eval", ".", "--out", "shared.jsonl"]);
  // Half of them is too little work for a second thread.
  const halves = ["1/2", "2/2"].map((shard) =>
    secbench(root, ["eval", ".", "--shard", shard, "--out", `${shard[0]}.jsonl`]),
  );
  const [odd, even] = halves.map(rowsOf);
  expect(rowsOf(shared)).toEqual(odd.flatMap((row, index) => [row, even[index]]));
  expect(shared).toMatchObject({ status: 2, stdout: expect.stringMatching(/^5400 scored .*, 600 errors/m) });

  // An id numbers the copies of a test within its own plan.
  const results = (name) =>
    logLines(root, name).flatMap((line) => (line.plan ? [] : untimed({ ...line, id: undefined })));
  const inOrder = ["1.jsonl", "2.jsonl"].flatMap(results).sort((a, b) => a.overlay.localeCompare(b.overlay));
  expect(inOrder).toHaveLength(6000);
  results("shared.jsonl").forEach((line, index) => expect(line).toEqual(inOrder[index]));
  expect(secbench(root, ["eval", ".", "--out", "shared.jsonl"]).stdout).toContain("5400 results kept from the log");
});

test.skipIf(process.platform === "win32")("a full disk ends all threads, and leaves whole lines", () => {
  const root = repositoryOf(6);
  const command = [process.execPath, BIN, "eval", ".", "--repeat", "1000", "--out", "run.jsonl"];
  const full = spawnSync("sh", ["-c", 'ulimit -f 4000; exec "$@" > /dev/null', "sh", ...command], {
    cwd: root,
    env: TEST_ENV,
    encoding: "utf8",
    timeout: 150_000,
  });
  expect(full).toMatchObject({ status: 2, stderr: expect.stringContaining("run.jsonl cannot be written") });
  expect(logLines(root).length).toBeGreaterThan(100);
});

test("slow items leave room for Ctrl+C and for the timer that keeps a log's lock", async () => {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  const block = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60), ticks);
  const seen: number[] = [];
  for await (const each of streamWithThreads([1, 2, 3, 4, 5], block, "", undefined)) seen.push(each);
  clearInterval(timer);
  expect(seen.at(-1)).toBeGreaterThanOrEqual(3);
});
