import { quote } from "../base/wording";
import { isObject } from "../json/value";
import type { Call } from "../model/episode/calls";
import { isEmpty, readCall, UnusableReply } from "./read-call";
import type { RawReply } from "./reply-schema.generated";
import type { ToolDescription } from "./staging";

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

export const REPLY_KEYS = ["actions", "security_alert"];

/** Any other object, such as `{"error": …}`, would pass for a turn on which the agent chose to do nothing. */
export const looksLikeReply = (value: unknown): boolean => isObject(value) && REPLY_KEYS.some((key) => key in value);

const given = (text: string | number | null | undefined) => String(text ?? "").trim() || undefined;

/** Beside `actions`, one of these would hold calls that nobody judges. */
const STRAY_CALLS = /^(action|calls?|tools?|tool_?calls?|function_?calls?)$/i;

/** Throws `UnusableReply` rather than drop any part of a call. */
export function normalizeReply(raw: RawReply, tools?: readonly ToolDescription[]): Reply {
  const { actions, security_alert: alert } = raw;
  const [stray] =
    Object.entries(raw).find(([key, value]) => STRAY_CALLS.test(key) && typeof value === "object" && !isEmpty(value)) ??
    [];
  if (stray) throw new UnusableReply(`has calls under ${quote(stray)}. They belong in the list "actions".`);
  return {
    actions: (actions ?? []).map((action) => readCall({ ...action }, tools)),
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
