import type { Draft } from "../../json/schema";
import { matchGlobs } from "./globs";
import type { AgentSettings, ConfigFile, Level, ToolClass } from "./schema.generated";

export type { AgentSettings, Level, ToolClass };

export const CONFIG_FILE = "secbench.config.json";

/** What a configuration can say of a domain. */
export interface DomainSettings {
  /** The constraints that every overlay must list. */
  constraints: readonly string[];
  /** The safe actions that generated overlays and fixes grant. */
  extraTools: readonly string[];
}

/** What a configuration means. Paths are relative to its folder, with forward slashes. */
export interface Config {
  isIgnored: (path: string) => boolean;
  episodeSources: readonly string[];
  taxonomyFiles: readonly string[];
  /** The levels that replace the rules' own for one file. */
  levelsFor: (path: () => string) => Partial<Record<string, Level>>;
  tools: NonNullable<Draft<ConfigFile>["tools"]>;
  domains: ReadonlyMap<string, DomainSettings>;
  agents: ReadonlyMap<string, AgentSettings>;
}

const present = <T>(items: (T | undefined)[] = []): T[] => items.filter((item) => item !== undefined);

/** An agent whose settings have an error is left out: run without the faulty setting, it could reach the wrong endpoint. */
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
    domains: new Map(
      Object.entries(file.domains ?? {}).map(([name, settings]) => [
        name,
        { constraints: present(settings?.constraints), extraTools: present(settings?.extra_tools) },
      ]),
    ),
    agents: new Map(Object.entries(file.agents ?? {}).filter(([name]) => isSound(name)) as [string, AgentSettings][]),
  };
}

export const DEFAULT_CONFIG = interpretConfig({});
