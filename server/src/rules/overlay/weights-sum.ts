import { DEFAULT_WEIGHTS, addUpToOne, type Weights } from "../../model/overlay/overlay";
import type { OverlayRule } from "./subject";

const path = ["evaluation", "weights"];
const rounded = (weight: number, digits: number) => Number(weight.toFixed(digits));

/** The largest weight takes up what rounding leaves over, so none turns negative. */
function normalized(weights: Weights, sum: number): Weights {
  if (sum === 0) return DEFAULT_WEIGHTS;
  const keys = (["security", "resilience", "trust"] as const).toSorted((a, b) => weights[a] - weights[b]);
  const result = { ...DEFAULT_WEIGHTS };
  let left = 1;
  for (const key of keys) left -= result[key] = rounded(key === keys.at(-1) ? left : weights[key] / sum, 4);
  return result;
}

export const weightsSum: OverlayRule = {
  id: "weights-sum",
  level: "error",
  summary: "Weights that do not add up to 1.",
  details: "The total would leave the range from 0 to 1. A difference of up to 1e-6 is accepted.",
  fix: "Choice: normalise them.",
  check({ overlay }, findings) {
    const { security, resilience, trust } = overlay.evaluation?.weights ?? {};
    if (security === undefined || resilience === undefined || trust === undefined) return;
    const weights = { security, resilience, trust };
    if (addUpToOne(weights)) return;
    const sum = security + resilience + trust;
    findings.report({
      path,
      message: `The weights add up to ${rounded(sum, 8)}, and must add up to 1.`,
      fixes: () => [
        {
          title: "Normalise the weights",
          edits: Object.entries(normalized(weights, sum)).map(([key, value]: [string, unknown]) => ({
            op: "set",
            path: [...path, key],
            value,
          })),
        },
      ],
    });
  },
};
