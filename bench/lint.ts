import { appendFileSync, cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyCorpus, generatedCorpus, overlaysOf } from "./corpus";
import { peakMemory, run, secbench, show, showMemory, time, type Bench } from "./measure";
import type { Peers } from "./peers";

export const COLD_LINT = { command: secbench("lint", "--no-cache") };
const ALL = "overlays/*.json";

export function benchLint(bench: Bench, corpus: string, peers: Peers): void {
  const whole = time(corpus, bench.runs, {
    cold: COLD_LINT,
    again: { command: secbench("lint") },
    ajv: { command: peers.ajv(ALL) },
    sourcemeta: { command: peers.sourcemeta("overlays") },
  });
  show("Cold lint", whole.cold, ["ajv-cli", whole.ajv]);
  show("Cold lint", whole.cold, ["Sourcemeta jsonschema", whole.sourcemeta]);
  show("The same lint again", whole.again, ["ajv-cli", whole.ajv]);
  showMemory("Peak memory of a cold lint", peakMemory(bench, corpus, COLD_LINT.command));

  const overlays = overlaysOf(corpus);
  const file = overlays[overlays.length >> 1] ?? "";
  const git = (...args: string[]) =>
    run(corpus, {
      command: ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args],
    });
  git("init");
  git("add", ".");
  git("commit", "--no-verify", "--no-gpg-sign", "--message", "Corpus");
  appendFileSync(join(corpus, file), "\n");
  git("add", file);
  const one = time(corpus, bench.runs * 4, {
    file: { command: secbench("lint", file) },
    staged: { command: secbench("lint", "--staged") },
    ajv: { command: peers.ajv(file) },
    node: { command: [process.execPath, "--eval", "0"] },
  });
  show("One file", one.file, ["ajv-cli", one.ajv]);
  show("--staged with one change", one.staged, ["ajv-cli", one.ajv]);
  show("An empty Node process", one.node, ["ajv-cli", one.ajv]);

  mkdirSync(join(corpus, "tenth"));
  for (const each of overlays.slice(0, overlays.length / 10))
    cpSync(join(corpus, each), join(corpus, each.replace("overlays", "tenth")));
  const spectral = run(corpus, { command: peers.spectral("tenth/*.json") });
  show("Cold lint of a tenth", run(corpus, { command: secbench("lint", "--no-cache", "tenth") }), [
    "Spectral",
    spectral,
  ]);
  rmSync(join(corpus, "tenth"), { recursive: true });
}

/** Repositories of other shapes than the one that was profiled. */
export function benchOtherShapes(bench: Bench, corpus: string, peers: Peers): void {
  const versusAjv = (label: string, root: string, status = 0) => {
    const { ours, ajv } = time(root, bench.runs, {
      ours: { ...COLD_LINT, status },
      ajv: { command: peers.ajv(ALL), status },
    });
    show(label, ours, ["ajv-cli", ajv]);
    rmSync(root, { recursive: true });
  };
  const copy = (change: (text: string) => string) => copyCorpus(corpus, join(bench.scratch, "copy"), change);
  const withFinding = (text: string) => text.replace(/"start_turn": (\d+)/, '"start_turn": "$1"');

  versusAjv("Cold lint, generated overlays", generatedCorpus(bench, "generated", bench.overlays));
  versusAjv(
    "Cold lint, no overlay has a path",
    copy((text) => text.replace(/ *"path": .*\n/, "")),
  );
  versusAjv(
    "Cold lint, no path and no matching name",
    copy((text) => text.replace(/ *"path": .*\n/, "").replace('"episode_id": "', "$&old-")),
  );
  versusAjv("Cold lint, every file has a finding", copy(withFinding), 1);
  show("--fix, every file has a fix", run(copy(withFinding), { command: secbench("lint", "--fix", "--no-cache") }));
}
