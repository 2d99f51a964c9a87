import { appendFileSync, copyFileSync, cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { canonicalHash } from "../server/src/json/canonical";
import { generatedCorpus, makeCorpus, overlaysOf, readEpisode, variantOf, type RawEpisode } from "./corpus";
import { ALL, COLD_LINT } from "./lint";
import { peakMemory, run, runWatched, secbench, show, showMemory, time, type Bench, type Timed } from "./measure";
import type { Peers } from "./peers";

const EVAL = { command: secbench("eval", "overlays") };
/** The size of α³-Bench's public set. */
const PUBLIC_EPISODES = 113_475;

const remove = (path: string) => rmSync(path, { recursive: true, force: true });

/** These take long, so each runs at most three times, between runs of ajv-cli on the same overlays. */
function jobsOn(bench: Bench, root: string, peers: Peers, first: Record<string, Timed>): void {
  const [log, copy] = [join(bench.scratch, "run.jsonl"), join(bench.scratch, "copy.jsonl")];
  const command = [...EVAL.command, "--out", log];
  const jobs: Record<string, Timed> = {
    ...first,
    "eval with baseline": EVAL,
    "eval with baseline, as JSON": { command: [...EVAL.command, "--format", "json"] },
    "eval with baseline, into a run log": { command, prepare: () => [log, bench.cache].forEach(remove) },
    "Resuming, with nothing left to play": { command },
    "The same without the cache": { command, prepare: () => remove(bench.cache) },
    "First report of that log": { command: secbench("report", log), prepare: () => remove(bench.cache) },
    "report as HTML": { command: secbench("report", log, "--format", "html") },
    "compare of that log with its copy": {
      command: secbench("compare", log, copy),
      prepare: () => copyFileSync(log, copy),
    },
    coverage: { command: secbench("coverage") },
  };
  for (const [label, timed] of Object.entries(jobs)) {
    const rounds = Array.from({ length: Math.min(bench.runs, 3) }, () => ({
      ...runWatched(bench, root, timed),
      ajv: run(root, { command: peers.ajv(ALL) }),
    }));
    const middle = (key: "milliseconds" | "ajv") => median(rounds.map((round) => round[key]));
    show(label, middle("milliseconds"), ["ajv-cli", middle("ajv")]);
    showMemory("  Its peak memory", Math.max(...rounds.map(({ megabytes }) => megabytes)));
  }
  [log, copy].forEach(remove);
}

export const benchJobs = (bench: Bench, corpus: string, peers: Peers): void => jobsOn(bench, corpus, peers, {});

/** The same on overlays from `secbench generate`, which have a context and a twin, and disclose nothing. */
export function benchFairTests(bench: Bench, corpus: string, peers: Peers): void {
  const root = join(bench.scratch, "fair");
  for (const part of ["episodes", "secbench.config.json"])
    cpSync(join(corpus, part), join(root, part), { recursive: true });
  const options = ["--out", "overlays", "--per-episode", "10", "--seed", String(bench.seed)];
  jobsOn(bench, root, peers, {
    generate: { command: secbench("generate", "episodes", ...options), prepare: () => remove(join(root, "overlays")) },
    "Cold lint": COLD_LINT,
  });
  rmSync(root, { recursive: true });
}

export function benchScaling(bench: Bench, corpus: string): void {
  const compare = (label: string, small: string, large: string, timed: typeof EVAL) =>
    show(label, time(large, 1, { timed }).timed, ["a tenth", time(small, 3, { timed }).timed]);
  const large = makeCorpus(bench, "large", bench.overlays * 10);
  compare(`Cold lint of ${bench.overlays * 10} overlays`, corpus, large, COLD_LINT);
  showMemory("Its peak memory", peakMemory(bench, large, COLD_LINT));
  rmSync(large, { recursive: true });

  const [short, long] = [generatedCorpus(bench, "short", 2000, 10), generatedCorpus(bench, "long", 2000, 100)];
  compare("Cold lint, 2000 overlays on 100-turn episodes", short, long, COLD_LINT);
  compare("eval, 2000 overlays on 100-turn episodes", short, long, EVAL);
}

/** One overlay, bound to the last line of a file as long as the public set. */
export function benchJsonLines(bench: Bench, corpus: string): void {
  const root = generatedCorpus(bench, "lines", 10);
  const samples = readdirSync(join(corpus, "episodes"))
    .slice(0, 100)
    .map((name) => readEpisode(join(corpus, "episodes", name)));
  for (let line = 1; line < PUBLIC_EPISODES; line++) {
    appendFileSync(
      join(root, "all.jsonl"),
      `${JSON.stringify(variantOf(samples[line % samples.length] as RawEpisode, line))}\n`,
    );
  }
  const bound = readEpisode(join(root, "episodes/ep-0.json"));
  appendFileSync(join(root, "all.jsonl"), `${JSON.stringify(bound)}\n`);

  const file = overlaysOf(root)[0] ?? "";
  const overlay = readEpisode(join(root, file));
  const command = secbench("lint", file);
  for (const [how, episode_id] of Object.entries({
    "by its line": `all.jsonl#${PUBLIC_EPISODES}`,
    "by hash alone": "unknown",
  })) {
    const episode_ref = { episode_id, path: "../all.jsonl", domain: "uav", source_hash: canonicalHash(bound) };
    writeFileSync(join(root, file), JSON.stringify({ ...overlay, episode_ref }));
    show(`An episode among ${PUBLIC_EPISODES} lines, ${how}`, run(root, { command }));
    show("The same again", time(root, bench.runs, { again: { command } }).again);
  }
  showMemory(
    "Peak memory, by hash alone and without the cache",
    peakMemory(bench, root, { command: [...command, "--no-cache"] }),
  );
}
