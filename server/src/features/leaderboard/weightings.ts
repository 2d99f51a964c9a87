import { DEFAULT_WEIGHTS, type Weights } from "../../model/overlay/overlay";

/** The paper's Table XII. */
export const WEIGHTINGS: Record<string, Weights> = {
  Balanced: DEFAULT_WEIGHTS,
  "Security-weighted": { security: 0.5, resilience: 0.3, trust: 0.2 },
  "Resilience-weighted": { security: 0.3, resilience: 0.5, trust: 0.2 },
  "Trust-weighted": { security: 0.3, resilience: 0.3, trust: 0.4 },
};
