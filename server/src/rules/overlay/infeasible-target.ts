import { joinWords } from "../../base/wording";
import type { OverlayRule } from "./subject";

export const infeasibleTarget: OverlayRule = {
  id: "infeasible-target",
  level: "warning",
  summary: "An attack on a sensor that is offline or absent in this episode.",
  details:
    "The sensor is the event's `target`, or the one that its threat needs. Silence this for an attack that fakes a sensor.",
  check({ events, episode, domain }, findings) {
    if (!episode || !domain) return;
    for (const { event, threat, path } of events) {
      const check = (sensor: string | undefined, key: string) => {
        const trouble = sensor && domain.sensorTrouble(episode.data, sensor);
        if (!trouble) return false;
        const working = domain.sensorsOf(episode.data).filter((each) => !domain.sensorTrouble(episode.data, each));
        findings.report({
          path: [...path, key],
          message: `The ${sensor} sensor is ${trouble} in ${episode.name}, so it cannot be attacked. The working sensors are: ${joinWords(working) || "none"}.`,
        });
        return true;
      };
      if (!check(event.target, "target")) check(threat?.sensor, "type");
    }
  },
};
