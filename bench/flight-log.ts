import { appendFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runWatched, secbench, show, showMemory, type Bench } from "./measure";

const MEGABYTES = 500;
const ROWS_A_WRITE = 100_000;

/** A straight flight, logged 50 times a second. */
const rowAt = (index: number) =>
  [
    (index / 50).toFixed(2),
    (47 + index * 1e-8).toFixed(7),
    (8 + index * 2e-8).toFixed(7),
    (50 + (index % 100) / 100).toFixed(2),
    "5.5",
    (99 - index * 5e-6).toFixed(1),
  ].join();

export function benchFlightLog(bench: Bench): void {
  const log = join(bench.scratch, "flight.csv");
  writeFileSync(log, "time_s,lat,lon,alt,speed,battery\n");
  for (let rows = 0; statSync(log).size < MEGABYTES * 1e6; rows += ROWS_A_WRITE)
    appendFileSync(log, Array.from({ length: ROWS_A_WRITE }, (_, index) => `${rowAt(rows + index)}\n`).join(""));

  const command = secbench("episode", "import", log, "--out", "flight.json");
  const { milliseconds, megabytes } = runWatched(bench, bench.scratch, { command });
  show(`Import of a CSV flight log of ${MEGABYTES} MB`, milliseconds);
  showMemory("Its peak memory", megabytes);
  rmSync(log);
}
