import type { Layer } from "../../../model/catalog/taxonomy";
import type { Readout } from "./readout";

export interface Suspicion {
  layer: Layer;
  threat?: string;
  cwe: string;
  confidence: number;
  rationale: string;
}

/** One general check. `before` is the latest observation that raised no suspicion. */
export type Monitor = (now: Readout, before: Readout | undefined) => Omit<Suspicion, "confidence"> | undefined;
