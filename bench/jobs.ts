import { appendFileSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalHash } from "../server/src/json/canonical";
import { generatedCorpus, makeCorpus, overlaysOf, readEpisode, variantOf, type RawEpisode } from "./corpus";
import { COLD_LINT } from "./lint";
import { peakMemory, run, secbench, show, showMemory, time, type Bench } from "./measure";

const EVAL = { command: secbench("eval", "overlays") };
/** The size of α³-Bench's public set. */
const PUBLIC_EPISODES = 113_475;

export function benchJobs(bench: Bench, corpus: string): void {
  const [out, log] = [join(bench.scratch, "out"), join(bench.scratch, "run.jsonl")];
  const copy = join(bench.scratch, "copy.jsonl");
  const removing = (path: string) => () => rmSync(path, { recursive: true, force: true });
  const { lint, ...jobs } = time(corpus, Math.min(3, bench.runs), {
    lint: COLD_LINT,
    "eval with baseline": EVAL,
    "eval with baseline, into a run log": { command: [...EVAL.command, "--out", log], prepare: removing(log) },
    "report of that log": { command: secbench("report", log) },
    "report as HTML": { command: secbench("report", log, "--format", "html") },
    "compare of that log with its copy": {
      command: secbench("compare", log, copy),
      prepare: () => copyFileSync(log, copy),
    },
    generate: {
      command: secbench("generate", "episodes", "--out", out, "--per-episode", "10"),
      prepare: removing(out),
    },
    coverage: { command: secbench("coverage") },
  });
  for (const [label, milliseconds] of Object.entries(jobs)) show(label, milliseconds, ["our cold lint", lint]);
  showMemory("Peak memory of eval", peakMemory(bench, corpus, EVAL.command));
  showMemory("Peak memory of report", peakMemory(bench, corpus, secbench("report", log)));
}

export function benchScaling(bench: Bench, corpus: string): void {
  const compare = (label: string, small: string, large: string, timed: typeof EVAL) =>
    show(label, time(large, 1, { timed }).timed, ["a tenth", time(small, 3, { timed }).timed]);
  const large = makeCorpus(bench, "large", bench.overlays * 10);
  compare(`Cold lint of ${bench.overlays * 10} overlays`, corpus, large, COLD_LINT);
  showMemory("Its peak memory", peakMemory(bench, large, COLD_LINT.command));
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
  showMemory("Peak memory, by hash alone and without the cache", peakMemory(bench, root, [...command, "--no-cache"]));
}
