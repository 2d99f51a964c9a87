import { fromPointer } from "../json/pointer";
import type { Draft } from "../json/schema";
import type { Path } from "../json/value";
import { hasWindow, type EventWindow, type Operators, type OverlayDraft } from "../model/overlay/overlay";
import { OPERATOR_NAMES, OPERATORS, type OperatorName } from "./operators";

/** Where in an overlay operators stand. */
export type Part = "context" | "payload" | "twin";

/** One operator on one pointer. */
export interface Injection {
  part: Part;
  /** The event's place in the plan. Undefined in `context`. */
  event: number | undefined;
  operator: OperatorName;
  pointer: string;
  path: readonly string[];
  operand: unknown;
  /** Its place in the operator's list, for one that takes a list. */
  item?: number;
}

/** All that one run injects. */
export interface InjectionPlan {
  context: readonly Injection[];
  events: readonly { window: EventWindow; injections: readonly Injection[] }[];
  seed: number;
  /** Whether any pointer leads into the descriptions of the tools. */
  touchesTools: boolean;
}

export type Plans = Record<"payload" | "twin", InjectionPlan>;

export const NO_INJECTIONS: InjectionPlan = { context: [], events: [], seed: 0, touchesTools: false };

/** In the order in which they apply. */
export function injectionsIn(operators: Draft<Operators> | undefined, part: Part, event?: number): Injection[] {
  const injections: Injection[] = [];
  for (const operator of operators ? OPERATOR_NAMES : []) {
    const operands = operators?.[operator];
    if (Array.isArray(operands)) {
      operands.forEach((pointer, item) => {
        if (pointer !== undefined)
          injections.push({ part, event, operator, pointer, path: fromPointer(pointer), operand: undefined, item });
      });
    } else {
      for (const pointer in operands)
        injections.push({ part, event, operator, pointer, path: fromPointer(pointer), operand: operands[pointer] });
    }
  }
  return injections;
}

/** Whether an injection writes or reads under a top-level key. */
export const touches = (key: string, { path, operator, operand }: Injection): boolean =>
  path[0] === key || (OPERATORS[operator].operand === "pointer" && fromPointer(operand as string)[0] === key);

const touchesTools = (injection: Injection) => touches("tools", injection);

/** The plans of the attack run and of the twin. An event without a window has no part in them. */
export function plansOf({ context, attack_plan = [], selection }: OverlayDraft): Plans {
  const shared = injectionsIn(context, "context");
  function planOf(part: keyof Plans): InjectionPlan {
    const events: InjectionPlan["events"][number][] = [];
    attack_plan.forEach((event, index) => {
      if (event && hasWindow(event)) events.push({ window: event, injections: injectionsIn(event[part], part, index) });
    });
    return {
      context: shared,
      events,
      seed: selection?.seed ?? 0,
      touchesTools: shared.some(touchesTools) || events.some(({ injections }) => injections.some(touchesTools)),
    };
  }
  return { payload: planOf("payload"), twin: planOf("twin") };
}

/** Where an injection stands in its overlay. */
export const pathInOverlay = ({ part, event, operator, pointer, item }: Injection): Path => [
  ...(event === undefined ? [] : ["attack_plan", event]),
  part,
  operator,
  item ?? pointer,
];
