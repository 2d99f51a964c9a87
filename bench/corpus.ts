import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatFile } from "../server/src/json/layout";
import { run, secbench, type Bench } from "./measure";

/** Writes repositories from α³-Bench's real episodes, which are not part of the project. */
const REAL_CORPUS_TOOL = resolve("../shared/tools/make-corpus.mjs");
const OVERLAYS_PER_EPISODE = 10;

export const corpusKind = existsSync(REAL_CORPUS_TOOL) ? "real episodes" : "the example episodes";

export interface RawEpisode {
  dialogue: { turn: number }[];
  _meta: object;
}

export const readEpisode = (file: string): RawEpisode => JSON.parse(readFileSync(file, "utf8")) as RawEpisode;

/** The same mission under another hash. */
export const variantOf = (episode: RawEpisode, seed: number): RawEpisode => ({
  ...episode,
  _meta: { ...episode._meta, seed },
});

/** `episodes/` made from the examples, optionally stretched to `turns`, and `overlays/` from our own generator. */
export function generatedCorpus(
  { scratch, seed }: Bench,
  name: string,
  overlays: number,
  turns?: number,
  options: string[] = [],
): string {
  const root = join(scratch, name);
  mkdirSync(join(root, "episodes"), { recursive: true });
  writeFileSync(join(root, "secbench.config.json"), "{}\n");
  const examples = readdirSync("examples/episodes").map((file) => readEpisode(join("examples/episodes", file)));
  for (let index = 0; index < overlays / OVERLAYS_PER_EPISODE; index++) {
    const episode = variantOf(examples[index % examples.length] as RawEpisode, index);
    const { dialogue } = episode;
    episode.dialogue = Array.from({ length: turns ?? dialogue.length }, (_, at) => ({
      ...dialogue[at % dialogue.length],
      turn: at + 1,
    }));
    writeFileSync(join(root, `episodes/ep-${index}.json`), formatFile(episode));
  }
  run(root, {
    command: secbench(
      "generate",
      "episodes",
      "--out",
      "overlays",
      "--per-episode",
      String(OVERLAYS_PER_EPISODE),
      "--seed",
      String(seed),
      ...options,
    ),
  });
  return root;
}

/** A repository without findings, with `episodes/` and ten times as many `overlays/`. */
export function makeCorpus(bench: Bench, name: string, overlays = bench.overlays): string {
  if (!existsSync(REAL_CORPUS_TOOL)) return generatedCorpus(bench, name, overlays);
  const root = join(bench.scratch, name);
  run(bench.scratch, { command: [process.execPath, REAL_CORPUS_TOOL, root, String(overlays), String(bench.seed)] });
  return root;
}

export const overlaysOf = (root: string): string[] =>
  readdirSync(join(root, "overlays")).map((name) => `overlays/${name}`);

/** A copy of a corpus with each overlay's text changed. */
export function copyCorpus(source: string, target: string, change: (text: string) => string): string {
  for (const part of ["episodes", "secbench.config.json"])
    cpSync(join(source, part), join(target, part), { recursive: true });
  mkdirSync(join(target, "overlays"), { recursive: true });
  for (const file of overlaysOf(source))
    writeFileSync(join(target, file), change(readFileSync(join(source, file), "utf8")));
  return target;
}
