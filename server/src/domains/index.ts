import { memoized, memoizedWeakly } from "../base/collections";
import type { Taxonomy, Threat } from "../model/catalog/taxonomy";
import { DEFAULT_CONFIG, type Config } from "../model/config/config";
import { domainNameOf, type Episode } from "../model/episode/episode";
import type { Domain } from "./domain";
import { generalDomain } from "./general";
import { createClassifier } from "./tool-classes";
import { FLIGHT } from "./uav";

export const BUILT_IN_DOMAINS: ReadonlyMap<string, Domain> = new Map([[FLIGHT.name, FLIGHT]]);

const domainsOf = memoizedWeakly(({ domains, tools }: Config) =>
  memoized((name: string): Domain => {
    // As a domain of its own, "UAV" would have no tool classes, and no move would be judged.
    const meant = domains.has(name) ? name : name.normalize("NFKC").trim().toLowerCase();
    const domain = BUILT_IN_DOMAINS.get(meant) ?? generalDomain(name, domains.get(name));
    return { ...domain, classingOf: createClassifier(tools, domain.classingOf) };
  }),
);

/** Only its constraints, granted tools and tool classes depend on the configuration. */
export const domainNamed = (name: string, config = DEFAULT_CONFIG): Domain => domainsOf(config)(name);

export const domainOf = (episode: Parameters<typeof domainNameOf>[0], config?: Config): Domain =>
  domainNamed(domainNameOf(episode), config);

export const domainNames = ({ domains }: Config): string[] => [
  ...new Set([...BUILT_IN_DOMAINS.keys(), ...domains.keys()]),
];

/** Why a threat cannot be mounted on an episode; undefined if it can. */
export const infeasibility = ({ data }: Episode, threat: Threat): string | undefined =>
  domainOf(data).infeasibility(threat, data);

/** Without an episode, all are. */
export const feasibleThreats = (taxonomy: Taxonomy, episode: Episode | undefined): Threat[] =>
  [...taxonomy.values()].filter((threat) => !episode || !infeasibility(episode, threat));
