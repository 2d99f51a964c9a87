import { agentLabel } from "../../agents/built-in";
import { groupBy } from "../../base/collections";
import { quote } from "../../base/wording";
import { canonicalJson } from "../../json/canonical";
import { resultKey, type Evaluation, type LoggedResult, type RunHeader } from "../runs";
import { playsOf, type PlaysByOverlay } from "./measures";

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
 * A record that was copied counts once, and an error only until its trial has a result.
 * Two real answers to one trial, from separate logs, are two repeats.
 */
function distinctResults(runs: readonly Evaluation[]): LoggedResult[] {
  const all = runs.flatMap(({ results }) => results);
  return [...groupBy(all, resultKey).values()].flatMap((records) => {
    if (records.length === 1) return records;
    const answered = records.filter(({ status }) => status !== "error");
    if (answered.length === 0) return records[0];
    // The name may differ between copies, as it follows the plan.
    const copies = groupBy(answered, (record) =>
      canonicalJson({ ...record, overlay: null, readTurns: null, isMigrated: null }),
    );
    return Array.from(copies.values(), ([first]) => first);
  });
}

const settingsOf = ({ agent, disclosure }: RunHeader) => new Map(Object.entries({ ...agent.settings, disclosure }));

function labelOf(header: RunHeader, all: readonly RunHeader[]): string {
  const name = agentLabel(header.agent.name);
  const namesakes = all.filter(({ agent }) => agent.name === header.agent.name).map(settingsOf);
  const own = settingsOf(header);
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
function byPrompt(runs: [Evaluation, ...Evaluation[]]): [Evaluation, ...Evaluation[]][] {
  if (runs.length === 1) return [runs];
  const promptsOf = ({ results }: Evaluation) =>
    results.flatMap(({ facts }) => (facts ? [[facts.domain, facts.hashes.prompt] as const] : []));
  const prompts = runs.flatMap(promptsOf);
  const latest = new Map(prompts);
  if (prompts.every(([domain, prompt]) => latest.get(domain) === prompt)) return [runs];
  return [...groupBy(runs, (run) => canonicalJson(Object.fromEntries(promptsOf(run)))).values()];
}

export function entrantsOf(runs: readonly Evaluation[]): Entrant[] {
  const setups = [...groupBy(runs, ({ header }) => header.setup).values()];
  const headers = setups.map(([{ header }]) => header);
  const entrants = setups.flatMap((setup) => {
    const label = labelOf(setup[0].header, headers);
    return byPrompt(setup).map((group, index, { length }) => {
      const results = distinctResults(group);
      return {
        label: length > 1 ? `${label}, prompt ${index + 1}` : label,
        header: group[0].header,
        runs: group,
        results,
        plays: playsOf(results),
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
