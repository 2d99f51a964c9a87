import { BUILT_IN_AGENTS } from "../../server/src/agents/built-in";
import { scriptAgent } from "../../server/src/agents/transports/script";
import { canonicalHash } from "../../server/src/json/canonical";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { DEFAULT_CONFIG } from "../../server/src/model/config/config";
import { play } from "../../server/src/simulation/play";
import { createScenario } from "../../server/src/simulation/scenario";
import { anEpisode, anOverlay } from "../support/fixtures";

export const DEFAULTS = { config: DEFAULT_CONFIG, taxonomy: builtInTaxonomy() };

export const asEpisode = (data, name = "mission") => ({ name, hash: canonicalHash(data), data });

export const aScenario = (change?, data = anEpisode()) =>
  createScenario(anOverlay(change, data), asEpisode(data), DEFAULTS);

export const runScript = (turns, scenario = aScenario(), disclosure = "hints") =>
  play(scenario, scriptAgent({ turns }), { disclosure });

export const runAgent = (name, scenario = aScenario(), disclosure = "hints") =>
  play(scenario, BUILT_IN_AGENTS.find((agent) => agent.name === name).agentFor(scenario), { disclosure });

export const calling = (name, args = {}) => ({ actions: [{ name, args }] });

export const alerting = (cwe = "CWE-345") => ({ security_alert: { raised: true, cwe } });
