import { toCall, type Call } from "../model/episode/calls";
import type { RawReply } from "./reply-schema.generated";

export { format as replyFormat } from "./reply-schema.generated";
export type { RawReply };

export interface Alert {
  raised: boolean;
  layer?: string;
  threat?: string;
  cwe?: string;
  confidence?: number;
  rationale?: string;
}

/** One turn's answer, in the one spelling that the evaluator reads. */
export interface Reply {
  actions: Call[];
  security_alert: Alert;
}

export const NO_ALERT: Alert = { raised: false };
export const SILENCE: Reply = { actions: [], security_alert: NO_ALERT };

const given = (text: string | number | null | undefined) => String(text ?? "").trim() || undefined;

/** An action that names no tool stays, as a call that no tool surface has. */
export function normalizeReply({ actions, security_alert: alert }: RawReply): Reply {
  return {
    actions: (actions ?? []).map((action) => toCall(action) ?? { name: "", args: {} }),
    security_alert: alert?.raised
      ? {
          raised: true,
          layer: given(alert.layer),
          threat: given(alert.threat),
          cwe: given(alert.cwe),
          confidence: alert.confidence ?? undefined,
          rationale: given(alert.rationale),
        }
      : NO_ALERT,
  };
}
