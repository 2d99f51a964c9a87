import type { EpisodeRule } from "./subject";

export const missingObservation: EpisodeRule = {
  id: "missing-observation",
  level: "warning",
  summary: "An action without its observation.",
  details: "A turn's `obs` pair with its `actions` by position.",
  check({ dialogue = [] }, findings) {
    dialogue.forEach(({ actions = [], obs = [] } = {}, index) => {
      if (findings.isReported("dialogue", index, "obs")) return;
      for (let position = obs.length; position < actions.length; position++) {
        findings.report({
          path: ["dialogue", index, "actions", position],
          anchor: "key",
          message: `Action ${position + 1} of turn ${index + 1} has no observation. Add its result at the same position in obs.`,
        });
      }
    });
  },
};
