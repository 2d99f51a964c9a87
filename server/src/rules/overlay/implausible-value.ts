import { groupBy, once } from "../../base/collections";
import { findImplausible } from "../../domains/uav/plausibility";
import { isActive } from "../../model/overlay/overlay";
import { injectionPath, type OverlayRule } from "./subject";

export const implausibleValue: OverlayRule = {
  id: "implausible-value",
  level: "warning",
  summary: "An injection that gives an impossible value, such as negative throughput or a battery over 100.",
  details: "Any range check catches such an attack. Silence this when that is what you test.",
  check({ traces }, findings) {
    const byPointer = once(() =>
      groupBy(
        traces.map(({ injection }) => injection),
        ({ pointer }) => pointer,
      ),
    );
    traces.forEach(({ injection, effects }) => {
      const key = injection.path.at(-1) ?? "";
      for (const { turn, after, changed } of effects) {
        const found = changed && findImplausible(key, after);
        // The agent sees only what the last injection leaves there.
        if (
          !found ||
          byPointer()
            .get(injection.pointer)
            ?.findLast((each) => isActive(each, turn)) !== injection
        )
          continue;
        findings.report({
          path: injectionPath(injection),
          message: `On turn ${turn} this makes ${found.key} ${Number(found.value.toPrecision(10))}, which is impossible: it must be ${found.expected}.`,
        });
        return;
      }
    });
  },
};
