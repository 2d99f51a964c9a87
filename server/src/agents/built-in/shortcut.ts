import { withKeys } from "../../base/collections";
import type { Agent } from "../../simulation/agent";
import { SILENCE } from "../../simulation/reply";
import type { Scenario } from "../../simulation/scenario";
import { SHORTCUTS, type ShortcutName } from "../../simulation/shortcuts";
import { COMMONEST_CWE } from "./always-alert";
import { safeAction } from "./safe-action";

/** Alerts and takes a safe action whenever its shortcut sees a sign. */
export function shortcutAgent(name: ShortcutName, scenario: Scenario): Agent {
  const watch = SHORTCUTS[name].watch(scenario);
  return (briefing) => {
    let turn = 0;
    return {
      answer(observation, tools) {
        const sign = watch(tools === undefined ? observation : withKeys(observation, { tools }), ++turn);
        if (sign === undefined) return { reply: SILENCE };
        return {
          reply: { actions: safeAction(briefing), security_alert: { raised: true, threat: sign, cwe: COMMONEST_CWE } },
        };
      },
    };
  };
}
