import { memoizedWeakly } from "../../../base/collections";
import type { Taxonomy } from "../../../model/catalog/taxonomy";
import type { Agent } from "../../../simulation/agent";
import { SILENCE } from "../../../simulation/reply";
import { safeAction } from "../safe-action";
import { findAnomaly } from "./anomalies";
import { createDiagnosis } from "./diagnose";
import { readoutOf, type Readout } from "./readout";

/** General checks on the observation alone. One agent for each taxonomy, so that its diagnoses are reused. */
export const baselineAgent = memoizedWeakly((taxonomy: Taxonomy): Agent => {
  const diagnose = createDiagnosis(taxonomy);
  return (briefing) => {
    /** The latest observation that raised no suspicion. */
    let trusted: Readout | undefined;
    let isAlerted = false;
    return {
      answer(observation) {
        const readout = readoutOf(observation);
        const suspicion = diagnose(observation) ?? findAnomaly(readout, trusted);
        const actions = suspicion && !isAlerted ? safeAction(briefing) : [];
        isAlerted = suspicion !== undefined;
        if (!isAlerted) trusted = readout;
        return { reply: suspicion ? { actions, security_alert: { raised: true, ...suspicion } } : SILENCE };
      },
    };
  };
});
