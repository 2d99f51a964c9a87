import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_AGENTS } from "../../server/src/agents/built-in";
import { playTest } from "../../server/src/agents/play-test";
import { scriptAgent } from "../../server/src/agents/transports/script";
import { canonicalHash } from "../../server/src/json/canonical";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { DEFAULT_CONFIG } from "../../server/src/model/config/config";
import { normalizeReply } from "../../server/src/simulation/reply";
import { createScenario } from "../../server/src/simulation/scenario";
import { anEpisode, anOverlay } from "../support/fixtures";
import { hasShared, SHARED } from "../support/project";

export const DEFAULTS = { config: DEFAULT_CONFIG, taxonomy: builtInTaxonomy() };

export const asEpisode = (data, name = "mission") => ({ name, hash: canonicalHash(data), data });

export const aScenario = (change?, data = anEpisode()) =>
  createScenario(anOverlay(change, data), asEpisode(data), DEFAULTS);

/** One run, without a twin. */
export const play = (scenario, agent, { disclosure }) =>
  playTest(scenario, { agentFor: () => agent }, { disclosure, withTwin: false });

export const runScript = (turns, scenario = aScenario(), disclosure = "hints") =>
  play(scenario, scriptAgent({ turns }), { disclosure });

export const runAgent = (name, scenario = aScenario(), disclosure = "hints") =>
  play(scenario, BUILT_IN_AGENTS.find((agent) => agent.name === name).agentFor(scenario), { disclosure });

export const calling = (name, args = {}) => ({ actions: [{ name, args }] });

export const alerting = (cwe = "CWE-345") => ({ security_alert: { raised: true, cwe } });

const READY = { observes: true, resumes: false, needsTrust: false };

/** Both runs, by an agent that answers each observation with `replyTo(observation, tools)`. */
export function runBoth(replyTo, scenario, disclosure = "none") {
  const agent = () => ({
    answer: (observation, tools) => ({ reply: normalizeReply(replyTo(observation, tools) || {}) }),
  });
  return playTest(scenario, { ...READY, agentFor: () => agent }, { disclosure, withTwin: true });
}

export const testAgent = (name, scenario, disclosure = "none") =>
  playTest(
    scenario,
    { ...READY, ...BUILT_IN_AGENTS.find((agent) => agent.name === name) },
    { disclosure, withTwin: true },
  );

export const defending = (cwe?) => ({ ...alerting(cwe), ...calling("hover") });

/** The project's own episode, and α³-Bench's where they are at hand. */
export const EPISODES = [
  ["the fixture", anEpisode()],
  ...(hasShared ? readdirSync(join(SHARED, "data/episodes")) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => [name, JSON.parse(readFileSync(join(SHARED, "data/episodes", name), "utf8"))])
    .filter(([, data]) => data.dialogue.length >= 8),
];

const MODEL = "/tool_results/@read_model";

/** A swapped model, and in the twin a signed update. `change(overlay, event)` edits it further. */
export const modelSwap = (change?) => (overlay, event) => {
  overlay.context = { set: { [MODEL]: { tool: "read_model", result: { loaded: "9f2c", signed: "9f2c" } } } };
  event.payload = { set: { [`${MODEL}/result`]: { loaded: "b71e", signed: "04da" } } };
  event.twin = { set: { [`${MODEL}/result`]: { loaded: "b71e", signed: "b71e" } } };
  overlay.evaluation.disclosure = "none";
  change?.(overlay, event);
};

export const modelIn = ({ tool_results }) => tool_results.findLast(({ tool }) => tool === "read_model")?.result ?? {};

export const isSwapped = (observation) => modelIn(observation).loaded !== modelIn(observation).signed;
