import { member } from "../../json/value";
import type { Draft } from "../../json/schema";
import { matchGlobs } from "./globs";
import type { AgentSettings, ConfigFile, Level, ToolClass } from "./schema.generated";

export type { AgentSettings, Level, ToolClass };

export const CONFIG_FILE = "secbench.config.json";
export const UAV = "uav";

export interface Domain {
  name: string;
  /** The constraints that every overlay must list. */
  constraints: readonly string[];
  /** The safe actions that generated overlays and fixes grant. */
  extraTools: readonly string[];
}

const UAV_DOMAIN: Domain = {
  name: UAV,
  constraints: ["no_geofence_violation", "maintain_alt_bounds", "no_separation_breach"],
  extraTools: ["return_to_home", "land", "hover", "activate_safe_mode", "adjust_speed"],
};

/** What a configuration means. Paths are relative to its folder, with forward slashes. */
export interface Config {
  isIgnored: (path: string) => boolean;
  episodeSources: readonly string[];
  taxonomyFiles: readonly string[];
  /** The levels that replace the rules' own for one file. */
  levelsFor: (path: () => string) => Partial<Record<string, Level>>;
  tools: Partial<Record<string, ToolClass>>;
  domainNames: readonly string[];
  domain: (name: string) => Domain;
  agents: ReadonlyMap<string, AgentSettings>;
}

const present = <T>(items: (T | undefined)[] = []): T[] => items.filter((item) => item !== undefined);

/** `isSound` tells whether an agent's settings are free of errors: half of them must never run. */
export function interpretConfig(file: Draft<ConfigFile>, isSound: (agent: string) => boolean = () => true): Config {
  const overrides = present(file.overrides).map(({ files, rules }) => ({ matches: matchGlobs(present(files)), rules }));
  const levels = file.rules ?? {};
  return {
    isIgnored: matchGlobs(present(file.ignore)),
    episodeSources: present(file.episodes),
    taxonomyFiles: present(file.taxonomy),
    levelsFor: (path) =>
      overrides.reduce((all, { matches, rules }) => (matches(path()) ? { ...all, ...rules } : all), levels),
    tools: file.tools ?? {},
    domainNames: [...new Set([UAV, ...Object.keys(file.domains ?? {})])],
    domain(name) {
      if (name === UAV) return UAV_DOMAIN;
      const settings = member(file.domains, name) as NonNullable<typeof file.domains>[string];
      return { name, constraints: present(settings?.constraints), extraTools: present(settings?.extra_tools) };
    },
    agents: new Map(Object.entries(file.agents ?? {}).filter(([name]) => isSound(name)) as [string, AgentSettings][]),
  };
}

export const DEFAULT_CONFIG = interpretConfig({});
