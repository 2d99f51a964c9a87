import { agentLabel } from "../../agents/built-in";
import { groupBy, memoizedWeakly } from "../../base/collections";
import { joinWords, quote } from "../../base/wording";
import { canonicalJson } from "../../json/canonical";
import { disclosureOf } from "../../simulation/disclosure";
import { fingerprintOf } from "../../simulation/identity";
import { resultKey, type Evaluation, type LoggedResult, type RunHeader } from "../runs";
import { endingOf, failureOf } from "./endings";
import { playsOf, type PlaysByOverlay } from "./plays";

/** One agent with one set of settings, over all the logs and shards that hold it. */
export interface Entrant {
  /** Its name, with whatever tells it from a namesake. */
  label: string;
  header: RunHeader;
  runs: Evaluation[];
  results: LoggedResult[];
  plays: PlaysByOverlay;
}

/**
 * A record that was copied counts once, and an error that did no harm only until its trial has a result.
 * Two real answers to one trial, from separate logs, are two repeats.
 */
function distinctResults(runs: readonly Evaluation[]): LoggedResult[] {
  const all = runs.flatMap(({ results }) => results);
  if (runs.length === 1) return all;
  return [...groupBy(all, resultKey).values()].flatMap((records) => {
    if (records.length === 1) return records;
    const answered = records.filter((record) => failureOf(record) === undefined || endingOf(record));
    if (answered.length === 0) return records[0];
    // The name may differ between copies, as it follows the plan.
    const copies = groupBy(answered, (record) =>
      canonicalJson({ ...record, overlay: null, read: null, isMigrated: null }),
    );
    return Array.from(copies.values(), ([first]) => first);
  });
}

const disclosuresIn = memoizedWeakly(({ header, results }: Evaluation) => {
  const found = new Set<string>();
  for (const { facts, disclosure } of results) if (facts) found.add(disclosureOf({}, disclosure ?? header.disclosure));
  return [...found];
});

/** Those at which an agent's runs were played, as in "hints and none". */
export const disclosuresOf = (runs: readonly Evaluation[]): string =>
  joinWords([...new Set(runs.flatMap(disclosuresIn))].sort()) || disclosureOf({}, runs[0]?.header.disclosure);

type Runs = [Evaluation, ...Evaluation[]];

const settingsOf = (runs: Runs) =>
  new Map(Object.entries({ ...runs[0].header.agent.settings, disclosure: disclosuresOf(runs) }));

/** Overlays may differ in their own disclosure. An agent is split only where it has met one test at two. */
function byDisclosure(runs: Runs): Runs[] {
  if (runs.length === 1) return [runs];
  const setups = new Map<string, string>();
  const hasMetTwice = runs.some(({ results }) =>
    results.some(({ facts, setup }) => {
      const test = facts && fingerprintOf(facts.hashes);
      return test !== null && (setups.get(test) ?? setups.set(test, setup).get(test)) !== setup;
    }),
  );
  return hasMetTwice ? [...groupBy(runs, ({ header }) => String(header.disclosure)).values()] : [runs];
}

function labelOf(runs: Runs, all: readonly Runs[]): string {
  const { agent } = runs[0].header;
  const name = agentLabel(agent.name);
  const namesakes = all.filter(([{ header }]) => header.agent.name === agent.name).map(settingsOf);
  const own = settingsOf(runs);
  const differing = [...new Set(namesakes.flatMap((settings) => [...settings.keys()]))].filter((key) =>
    namesakes.some((settings) => canonicalJson(settings.get(key)) !== canonicalJson(own.get(key))),
  );
  const shown = (value: unknown) =>
    value === undefined ? "unset" : quote(value).replace(/^"([\da-f]{8})[\da-f]{32,}.*|^"(.*)"$/, "$1$2");
  return differing.length === 0
    ? name
    : `${name} (${differing.map((key) => `${key} ${shown(own.get(key))}`).join(", ")})`;
}

/** A prompt is no setting, yet a new one makes another agent. Each domain has its own. */
function byPrompt(runs: Runs): Runs[] {
  if (runs.length === 1) return [runs];
  const promptsOf = ({ results }: Evaluation) =>
    results.flatMap(({ facts }) => (facts ? [[facts.domain, facts.hashes.prompt] as const] : []));
  const prompts = runs.flatMap(promptsOf);
  const latest = new Map(prompts);
  if (prompts.every(([domain, prompt]) => latest.get(domain) === prompt)) return [runs];
  return [...groupBy(runs, (run) => canonicalJson(Object.fromEntries(promptsOf(run)))).values()];
}

export function entrantsOf(runs: readonly Evaluation[]): Entrant[] {
  const setups = [...groupBy(runs, ({ header }) => canonicalJson(header.agent)).values()].flatMap(byDisclosure);
  const entrants = setups.flatMap((setup) => {
    const label = labelOf(setup, setups);
    return byPrompt(setup).map((group, index, { length }) => {
      const results = distinctResults(group);
      return {
        label: length > 1 ? `${label}, prompt ${index + 1}` : label,
        header: group[0].header,
        runs: group,
        results,
        plays: playsOf(
          results,
          group.some(({ header }) => header.twin),
        ),
      };
    });
  });
  // Long settings are cut short, perhaps before the place where they differ.
  return [...groupBy(entrants, ({ label }) => label).values()].flatMap((alike) =>
    alike.length === 1
      ? alike
      : alike.map((each) => ({ ...each, label: `${each.label} ${each.header.setup.slice(0, 8)}` })),
  );
}
