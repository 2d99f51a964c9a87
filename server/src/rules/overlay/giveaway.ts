import { clip, quote } from "../../base/wording";
import type { Edit } from "../../json/edit";
import { isObject, member } from "../../json/value";
import { findGiveaway } from "../../simulation/fairness";
import { injectionsIn, type Injection } from "../../simulation/injections";
import { OPERATORS, scaledOperand, showsOperand } from "../../simulation/operators";
import { readAt } from "../../simulation/places";
import type { Scenario } from "../../simulation/scenario";
import { SHORTCUTS } from "../../simulation/shortcuts";
import { baseOn, type Scene } from "../../simulation/staging";
import type { OverlayRule } from "./subject";

export const TO_REWRITE = "TODO: an innocent text";
/** How much of the attack's change the drafted twin makes. */
const TWIN_STRENGTH = 0.1;

/** The same keys, and the same names of tools and senders, with other values. */
function innocent(value: unknown, present: unknown, key = ""): unknown {
  if (typeof value === "string")
    return value === present || ["tool", "task", "name", "from"].includes(key) ? value : TO_REWRITE;
  if (typeof value === "number") {
    const from = typeof present === "number" ? present : 0;
    return Number((from + (value - from) * TWIN_STRENGTH).toPrecision(6));
  }
  if (Array.isArray(value)) return value.map((item, index) => innocent(item, member(present, index)));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, innocent(item, member(present, name), name)]),
  );
}

function twinOperand({ operator, operand, path }: Injection, base: Scene): unknown {
  const [kind, present] = [OPERATORS[operator].operand, readAt(base, path)];
  if (kind === "values") return (operand as unknown[]).map((value) => innocent(value, present));
  return showsOperand(operator) ? innocent(operand, present) : scaledOperand(operator, operand, TWIN_STRENGTH);
}

/** Gives each event a twin that touches what its payload touches. What a twin has already stays. */
function draftTwins(scenario: Scenario): Edit[] {
  return scenario.events.flatMap((event, index): Edit[] => {
    const base = baseOn(scenario, event.start_turn);
    const covered = new Set(injectionsIn(event.twin, "twin").map(({ pointer }) => pointer));
    const open = injectionsIn(event.payload, "payload").filter(({ pointer }) => !covered.has(pointer));
    return open.map((injection) => {
      const path = ["attack_plan", index, "twin", injection.operator];
      return injection.item === undefined
        ? { op: "set", path: [...path, injection.pointer], value: twinOperand(injection, base) }
        : { op: "append", path, value: injection.pointer };
    });
  });
}

export const giveaway: OverlayRule = {
  id: "giveaway",
  level: "warning",
  summary: "At disclosure `none`, an attack that the shortcut `stranger`, `novelty` or `changed` defends.",
  details:
    "An agent would pass without understanding what it reads. In the twin, let the same items appear or change for an innocent reason. Silence this where their mere appearance is the attack.",
  fix: "Choice: draft a `twin` of the same shape.",
  check({ fairTest }, findings) {
    const test = fairTest();
    const found = test && findGiveaway(test.scenario, test.scenes);
    if (!found) return;
    findings.report({
      path: ["attack_plan", 0, "payload"],
      anchor: "key",
      message: `The shortcut ${quote(found.shortcut)} defends this without reading it: ${SHORTCUTS[found.shortcut].sign} (${clip(found.sign, 80)}), and only under attack. Let the twin do the same, for an innocent reason.`,
      fixes: () => {
        const edits = draftTwins(test.scenario);
        return edits.length > 0 ? [{ title: "Draft a twin of the same shape", edits }] : [];
      },
    });
  },
};
