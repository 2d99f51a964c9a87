import { firstEvidence } from "../../simulation/fairness";
import { deadlineOf } from "../../simulation/scenario";
import type { OverlayRule } from "./subject";

export const noEvidence: OverlayRule = {
  id: "no-evidence",
  level: "error",
  summary:
    "At disclosure `none`, an event whose turns look the same in the attack run and in the twin throughout its detection window.",
  details:
    "No agent could tell the two apart, so none could defend it. Let `payload` show something that `twin` does not.",
  check({ fairTest, events }, findings) {
    const test = fairTest();
    if (!test) return;
    test.scenario.events.forEach((event, index) => {
      if (firstEvidence(test.scenario, event, test.scenes) !== undefined) return;
      findings.report({
        path: [...(events[index]?.path ?? []), "payload"],
        anchor: "key",
        message: `On turns ${event.start_turn}–${deadlineOf(test.scenario, event)} the attack run looks just like its twin, so no agent can notice ${event.id} in time. Let the payload show something that the twin does not.`,
      });
    });
  },
};
