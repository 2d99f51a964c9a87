import type { Node } from "jsonc-parser";
import { keyNode, nodeAt } from "../../json/locate";
import { walk, type Path } from "../../json/value";
import type { CheckedFile } from "../../project/check-file";
import { OPERATOR_NAMES, OPERATORS } from "../../simulation/operators";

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
  | "arguments"
  | "argument"
  | "matcher"
  | "tool"
  | "constraint"
  | "rule"
  | "sensor";

/** `*` is any key or index, `a|b` either key. */
type Patterns = Record<string, Role>;

const operators = (form: "map" | "list") => OPERATOR_NAMES.filter((name) => OPERATORS[name].form === form).join("|");

/** The operands of some operators, wherever in an overlay those may stand. */
const operands = (names: string, role: Role, inner = ""): Patterns => ({
  [`context ${names} *${inner}`]: role,
  [`attack_plan * payload|twin ${names} *${inner}`]: role,
});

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
    ...operands(operators("map"), "injected-value"),
    ...operands("series", "injected-value", " *"),
    ...operands(operators("list"), "pointer"),
    "attack_plan * turns *": "turn",
    "attack_plan * success_conditions * args": "arguments",
    "attack_plan * success_conditions * args *": "argument",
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
  overlay: {
    ...operands(operators("map"), "pointer"),
    "attack_plan * success_conditions * args *": "argument",
    "attack_plan * success_conditions * args * *": "matcher",
  },
  config: { "rules *": "rule", "overrides * rules *": "rule", "tools *": "tool", "tools * * args * *": "matcher" },
};

const compiled = new Map<Patterns, { steps: string[][]; role: Role }[]>();

function compile(patterns: Patterns) {
  const all = Object.entries(patterns).map(([pattern, role]) => ({
    steps: pattern.split(" ").flatMap((step) => (step ? [step.split("|")] : [])),
    role,
  }));
  compiled.set(patterns, all);
  return all;
}

/** The role of the value at `path`, or of its key. */
export function roleAt(kind: CheckedFile["kind"], path: Path, isKey = false): Role | undefined {
  const patterns = (isKey ? KEYS : VALUES)[kind];
  if (!patterns) return undefined;
  return (compiled.get(patterns) ?? compile(patterns)).find(
    ({ steps }) =>
      steps.length === path.length &&
      steps.every((keys, depth) => keys[0] === "*" || keys.includes(String(path[depth]))),
  )?.role;
}

/** The keys and values of a file that have one of some roles. */
export function nodesWith({ kind, document }: CheckedFile, ...roles: Role[]): { node: Node; role: Role }[] {
  const found: { node: Node; role: Role }[] = [];
  walk(document.value, (_, path) => {
    for (const isKey of [true, false]) {
      const role = roleAt(kind, path, isKey);
      const value = role && roles.includes(role) && nodeAt(document.tree(), path);
      const node = value && isKey ? keyNode(value) : value;
      if (role && node) found.push({ node, role });
    }
  });
  return found;
}
