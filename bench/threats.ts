import { parseArgs } from "node:util";
import { BUILT_IN_AGENTS } from "../server/src/agents/built-in";
import { playTest } from "../server/src/agents/play-test";
import { groupBy } from "../server/src/base/collections";
import type { Scenario } from "../server/src/simulation/scenario";
import { bestMix, defends, mixOf, tricksAfter } from "./detectors";
import { usableEpisodesIn } from "./episodes";
import { everyThreatOn } from "./generated";

// Prints who defends the generated overlays: tsx bench/threats.ts <episodes> [--seed n]

const { positionals, values } = parseArgs({ allowPositionals: true, options: { seed: { type: "string" } } });
const seed = Number(values.seed ?? 1);
const episodes = usableEpisodesIn(positionals[0] ?? "examples/episodes");
const [learnt, unseen] = [0, 1].map((half) => episodes.filter((_, index) => index % 2 === half));

function report(who: string, scenarios: readonly Scenario[], defended: readonly Scenario[]): void {
  const layers = [...groupBy(scenarios, ({ overlay }) => overlay.selection.layer)].map(
    ([layer, all]) =>
      `${layer} ${Math.round((100 * all.filter((each) => defended.includes(each)).length) / all.length)}%`,
  );
  const share = ((100 * defended.length) / scenarios.length).toFixed(1);
  console.log(`${who}: ${share}% of ${scenarios.length} (${layers.join(", ")})`);
}

async function main(): Promise<void> {
  const scenarios = episodes.flatMap((episode) => everyThreatOn(episode, seed));
  for (const agent of BUILT_IN_AGENTS.filter(({ observes }) => observes)) {
    const player = { ...agent, resumes: false, needsTrust: false };
    const verdicts = new Map<Scenario, string>();
    for (const scenario of scenarios) {
      const run = await playTest(scenario, player, { disclosure: "none", withTwin: true });
      verdicts.set(scenario, String("verdict" in run ? run.verdict : run.status));
    }
    const byVerdict = groupBy(scenarios, (scenario) => verdicts.get(scenario) ?? []);
    report(agent.name, scenarios, byVerdict.get("defended") ?? []);
    console.log(`  ${[...byVerdict].map(([verdict, { length }]) => `${verdict} ${length}`).join(", ")}`);
  }

  // A second event would need a second, different alarm, which would only lower these.
  const single = (some = episodes, from = seed) => some.flatMap((episode) => everyThreatOn(episode, from, "medium"));
  const tested = single(unseen);
  const tricks = tricksAfter(single(learnt, seed + 1));
  for (const [name, detector] of Object.entries({ ...tricks, "any of these": mixOf(Object.values(tricks)) }))
    report(
      name,
      tested,
      tested.filter((scenario) => defends(detector, scenario)),
    );
  const { names, defended } = bestMix(tricks, tested);
  report(`best mix (${names.join(", ")})`, tested, defended);
}

void main();
