import type { CheckedFile } from "../../app/check-file";
import type { Path } from "../../json/value";

/** What a key or a value stands for, beyond what its schema says. */
export type Role =
  | "overlay"
  | "episode"
  | "domain"
  | "event"
  | "threat"
  | "cwe"
  | "turn"
  | "target"
  | "symptom"
  | "pointer"
  | "injected-value"
  | "tool"
  | "constraint"
  | "rule"
  | "sensor";

/** `*` is any key or index, `a|b` either key. */
type Patterns = Record<string, Role>;

const VALUES: Partial<Record<CheckedFile["kind"], Patterns>> = {
  overlay: {
    "": "overlay",
    "episode_ref episode_id|path|source_hash": "episode",
    "episode_ref domain": "domain",
    "selection threat": "threat",
    "attack_plan *": "event",
    "attack_plan * type": "threat",
    "attack_plan * target": "target",
    "attack_plan * start_turn|end_turn": "turn",
    "attack_plan * cwe primary": "cwe",
    "attack_plan * cwe secondary *": "cwe",
    "attack_plan * payload symptoms *": "symptom",
    "attack_plan * payload set|drift|scale *": "injected-value",
    "attack_plan * success_conditions * calls": "tool",
    "evaluation extra_tools *": "tool",
    "evaluation constraints *": "constraint",
    "x-secbench-ignore * rule": "rule",
  },
  config: { "domains * extra_tools *": "tool", "domains * constraints *": "constraint" },
  taxonomy: {
    "threats * id": "threat",
    "threats * cwe primary": "cwe",
    "threats * cwe secondary *": "cwe",
    "threats * targets *": "target",
    "threats * symptoms *": "symptom",
    "threats * payload symptoms *": "symptom",
    "threats * sensor": "sensor",
  },
  episode: { "dialogue * actions * name": "tool", "dialogue * obs * tool": "tool" },
};

const KEYS: typeof VALUES = {
  overlay: { "attack_plan * payload set|drift|scale *": "pointer" },
  config: { "rules *": "rule", "overrides * rules *": "rule", "tools *": "tool" },
};

function matches(pattern: string, path: Path): boolean {
  const steps = pattern === "" ? [] : pattern.split(" ");
  return (
    steps.length === path.length &&
    steps.every((step, depth) => step === "*" || step.split("|").includes(String(path[depth])))
  );
}

/** The role of the value at `path`, or of its key. */
export function roleAt(kind: CheckedFile["kind"], path: Path, isKey = false): Role | undefined {
  return Object.entries((isKey ? KEYS : VALUES)[kind] ?? {}).find(([pattern]) => matches(pattern, path))?.[1];
}
