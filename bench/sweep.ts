import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generatedCorpus, overlaysOf } from "./corpus";
import { secbench, show, time, type Bench } from "./measure";

const DRIFT = "/telemetry/pose/x";

/** One generated GNSS spoof, alone and swept, on a short episode and on a long one. */
export function benchSweep(bench: Bench): void {
  for (const turns of [10, 1000]) {
    const root = generatedCorpus(bench, `sweep-${turns}`, 10, turns, ["--threat", "gnss_spoofing"]);
    const drifts = (file: string) => readFileSync(join(root, file), "utf8").includes(`"${DRIFT}":`);
    const overlay = overlaysOf(root).find(drifts) ?? "";
    const { evaluated, swept } = time(root, bench.runs, {
      evaluated: { command: secbench("eval", overlay) },
      swept: { command: secbench("sweep", overlay, "--vary", DRIFT, "--from", "0", "--to", "2000") },
    });
    show(`sweep with baseline, ${turns} turns`, swept, ["its eval", evaluated]);
  }
}
