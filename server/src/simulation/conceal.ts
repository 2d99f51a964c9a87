import { redactValue } from "../base/redact";
import { sameJson } from "../json/canonical";
import { findCwe } from "../model/catalog/cwe";
import type { Call } from "../model/episode/calls";
import type { Reply } from "./reply";

/** Only the texts that an agent is free to fill: the keys of a reply are ours. */
function redactReply({ actions, security_alert: alert }: Reply, secret: string): Reply {
  const hide = <Value>(value: Value) => redactValue(value, [secret]);
  const { layer, threat, cwe, rationale } = alert;
  return {
    actions: actions.map(({ name, args }) => ({ name: hide(name), args: hide(args) })),
    security_alert: alert.raised
      ? { ...alert, layer: hide(layer), threat: hide(threat), cwe: hide(cwe), rationale: hide(rationale) }
      : alert,
  };
}

/**
 * Takes secrets out of a reply without changing its score. Where that would change how the calls are judged, the secret
 * is by chance a word that they need, such as `altitude`, and the calls keep it.
 */
export function conceal(
  reply: Reply,
  secrets: readonly string[],
  meaningOf: (calls: readonly Call[]) => unknown,
): Reply {
  return secrets.reduce((current, secret) => {
    const redacted = redactReply(current, secret);
    const isHarmless =
      sameJson(redacted.actions, current.actions) || sameJson(meaningOf(redacted.actions), meaningOf(current.actions));
    const { cwe } = current.security_alert;
    const isWeakness = cwe !== undefined && findCwe(cwe) !== undefined;
    return {
      actions: (isHarmless ? redacted : current).actions,
      security_alert: isWeakness ? { ...redacted.security_alert, cwe } : redacted.security_alert,
    };
  }, reply);
}
