import { pathInOverlay } from "../../simulation/injections";
import type { OverlayRule } from "./subject";

export const implausibleValue: OverlayRule = {
  id: "implausible-value",
  level: "warning",
  summary: "An injection that gives an impossible value, such as negative throughput or a battery over 100.",
  details: "Any range check catches such an attack. Silence this when that is what you test.",
  check({ traces }, findings) {
    for (const { injection, implausible } of traces()) {
      if (!implausible) continue;
      const { turn, key, value, expected } = implausible;
      findings.report({
        path: pathInOverlay(injection),
        message: `On turn ${turn} this makes ${key} ${Number(value.toPrecision(10))}, which is impossible: it must be ${expected}.`,
      });
    }
  },
};
