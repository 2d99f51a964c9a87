import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "@commander-js/extra-typings";
import { keysOf, wholeNumber } from "../server/src/cli/options";
import { benchConcurrency } from "./concurrency";
import { corpusKind, makeCorpus } from "./corpus";
import { benchEditor } from "./editor";
import { benchFlightLog } from "./flight-log";
import { benchFairTests, benchJobs, benchJsonLines, benchScaling } from "./jobs";
import { benchLint, benchOtherShapes } from "./lint";
import type { Bench } from "./measure";
import { installPeers, type Peers } from "./peers";
import { benchSweep } from "./sweep";

const PARTS = {
  lint: benchLint,
  shapes: benchOtherShapes,
  editor: benchEditor,
  jobs: benchJobs,
  fair: benchFairTests,
  scaling: benchScaling,
  jsonl: benchJsonLines,
  sweep: benchSweep,
  flight: benchFlightLog,
  concurrency: benchConcurrency,
} satisfies Record<string, (bench: Bench, corpus: string, peers: Peers) => void | Promise<void>>;

void new Command("npm run bench --")
  .option("--overlays <n>", "the size of the corpus", wholeNumber(100), 20_000)
  .option("--seed <n>", "the seed of the corpus", wholeNumber(0), 1)
  .option("--runs <n>", "measurements behind each median", wholeNumber(1), 5)
  .addOption(new Option("--only <parts...>", "the parts to run").choices(keysOf(PARTS)))
  .action(async ({ only = keysOf(PARTS), ...settings }) => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "secbench-bench-")));
    const bench = { ...settings, scratch, cache: join(scratch, "cache") };
    process.env.SECBENCH_CACHE_DIR = bench.cache;
    try {
      const [peers, corpus] = [installPeers(), makeCorpus(bench, "corpus")];
      console.log(
        `${bench.overlays} overlays on ${corpusKind}, seed ${bench.seed}; Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model ?? ""}`,
      );
      for (const part of only) {
        console.log(`\n${part} (load average ${loadavg()[0]?.toFixed(1) ?? ""})`);
        await PARTS[part](bench, corpus, peers);
      }
    } finally {
      rmSync(bench.scratch, { recursive: true, force: true });
    }
  })
  .parseAsync();
