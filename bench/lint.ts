import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { formatFile } from "../server/src/json/layout";
import { copyCorpus, overlaysOf, readEpisode, variantOf } from "./corpus";
import { peakMemory, run, secbench, show, showMemory, time, type Bench } from "./measure";
import type { Peers } from "./peers";

export const COLD_LINT = { command: secbench("lint", "--no-cache") };
export const ALL = "overlays/*.json";

const gitIn =
  (folder: string) =>
  (...args: string[]) => {
    const settings = [
      "user.name=bench",
      "user.email=bench@example.com",
      "gc.auto=0",
      "commit.gpgSign=false",
      `core.hooksPath=${devNull}`,
    ];
    run(folder, { command: ["git", ...settings.flatMap((setting) => ["-c", setting]), ...args] });
  };

/** One edited episode, which breaks its ten overlays: staged, and then committed and cloned. */
function benchChangedEpisode(bench: Bench, corpus: string, peers: Peers): void {
  const git = gitIn(corpus);
  const episode = join(corpus, "episodes/ep-1.json");
  writeFileSync(episode, formatFile(variantOf(readEpisode(episode), -1)));
  git("add", episode);
  const versusAjv = (label: string, root: string, command: string[]) => {
    const { ours, ajv } = time(root, bench.runs, { ours: { command, status: 1 }, ajv: { command: peers.ajv(ALL) } });
    show(label, ours, ["ajv-cli", ajv]);
    showMemory("Its peak memory", peakMemory(bench, root, { command, status: 1 }));
  };
  versusAjv("--staged with one episode changed", corpus, secbench("lint", "--staged"));

  const clone = join(bench.scratch, "clone");
  git("commit", "--message", "Edit an episode");
  git("clone", "--depth=2", pathToFileURL(corpus).href, clone);
  versusAjv("--since with that change, in a fresh clone", clone, secbench("lint", "--since", "HEAD~1", "--no-cache"));
  rmSync(clone, { recursive: true });
  git("reset", "--hard", "HEAD~1");
}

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
  showMemory("Peak memory of a cold lint", peakMemory(bench, corpus, COLD_LINT));

  const overlays = overlaysOf(corpus);
  const file = overlays[overlays.length >> 1] ?? "";
  const git = gitIn(corpus);
  git("init");
  git("add", ".");
  git("commit", "--message", "Corpus");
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
  git("reset", "--hard");
  benchChangedEpisode(bench, corpus, peers);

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
