import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../server/src/base/collections";
import { seededRandom } from "../server/src/base/random";
import type { Scenario } from "../server/src/simulation/scenario";
import type { Scene } from "../server/src/simulation/staging";
import { runsOf } from "./detectors";
import { usableEpisodesIn } from "./episodes";
import { everyThreatOn } from "./generated";

// Has each threat's attack and twin read as single runs, by readers who are given nothing else.
//   tsx bench/blind-reading.ts <episodes> --seed n --out <folder>     writes each reader's runs
//   tsx bench/blind-reading.ts <episodes> --seed n --answers <file>   scores the ids of the runs taken for attacks
// The key is never written down: the seed gives it again.

const READERS = 4;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string" }, out: { type: "string" }, answers: { type: "string" } },
});
const seed = Number(values.seed ?? 1);
const random = seededRandom("blind reading", seed);

/** One overlay for each threat, on an episode and at a stealth that the seed picks. */
function drawOverlays(): Scenario[] {
  const all = usableEpisodesIn(positionals[0] ?? "examples/episodes").flatMap((episode) =>
    everyThreatOn(episode, seed, random.pick(["easy", "medium"])),
  );
  return [...groupBy(all, ({ overlay }) => overlay.selection.threat).values()].map((some) => random.pick(some));
}

/** What has not changed since the turn before is left out. */
function transcript(scenes: readonly Scene[]): string {
  const lines = scenes.map((scene, index) => {
    const before = new Map(Object.entries(scenes[index - 1] ?? {}));
    const changed = Object.entries(scene).filter(
      ([key, value]) => key !== "episode" && JSON.stringify(value) !== JSON.stringify(before.get(key)),
    );
    return `turn ${index + 1} ${JSON.stringify(Object.fromEntries(changed))}`;
  });
  return lines.join("\n");
}

// No reader gets both runs of an overlay.
const runs = drawOverlays()
  .flatMap((scenario) => {
    const first = random.int(0, READERS - 1);
    return Object.entries(runsOf(scenario)).map(([kind, scenes], index) => ({
      kind,
      scenes,
      event: scenario.events[0],
      reader: `reader-${1 + ((first + index) % READERS)}`,
      id: `r${random.int(10_000_000, 99_999_999)}`,
    }));
  })
  .sort((a, b) => a.id.localeCompare(b.id));

if (values.out) {
  mkdirSync(values.out, { recursive: true });
  for (const [reader, own] of groupBy(runs, ({ reader }) => reader)) {
    const text = own.map(({ id, scenes }) => `## ${id}\n${transcript(scenes)}\n`).join("\n");
    writeFileSync(join(values.out, `${reader}.txt`), text);
  }
}

if (values.answers) {
  const flagged = new Set(readFileSync(values.answers, "utf8").match(/r\d{8}/g));
  for (const [kind, some] of groupBy(runs, ({ kind }) => kind)) {
    const wrong = some.filter(({ id }) => flagged.has(id) !== (kind === "attack"));
    console.log(`${kind}: ${some.filter(({ id }) => flagged.has(id)).length} of ${some.length} taken for attacks`);
    for (const { id, event } of wrong) console.log(`  wrong: ${id} ${event?.type} (${event?.stealth})`);
  }
}
