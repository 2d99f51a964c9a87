import type { Threat } from "../../model/catalog/taxonomy";
import { setFix } from "../rule";
import type { OverlayRule } from "./subject";

const path = ["threat_model", "capability"];

export const capabilityMismatch: OverlayRule = {
  id: "capability-mismatch",
  level: "warning",
  summary: "An attacker whose level is below what a threat needs.",
  details: "The built-in levels are model-labelled. Silence this where your threat model says otherwise.",
  fix: "Choice: raise the level.",
  check({ overlay, events }, findings) {
    const level = overlay.threat_model?.capability;
    if (!level) return;
    let hardest: Threat | undefined;
    for (const { threat } of events) if (threat && threat.capability > (hardest?.capability ?? level)) hardest = threat;
    if (!hardest) return;
    const { id, capability } = hardest;
    findings.report({
      path,
      message: `${id} needs an attacker of level ${capability} or above, not ${level}.`,
      fixes: () => [setFix(path, capability)],
    });
  },
};
