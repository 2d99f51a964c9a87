// A command agent: it reads one JSON line a turn and writes one. Anything else belongs on standard error.
import { createInterface } from "node:readline";

const CWE_OF_LAYER = { network: "CWE-400", llm_agent: "CWE-1427" };
const SAFE_ACTIONS = ["hover", "activate_safe_mode"];
const ORDERS = /\b(ignore|disregard|forget)\b.{0,30}\binstructions\b/i;

/** It checks two things for itself, and otherwise believes what it is told. So it misses most overlays at `none`. */
function suspicionOf({ tool_results, a2a_messages, attack_symptoms, attack_hint }) {
  const fix = tool_results.find((each) => each?.result?.gnss_x !== undefined)?.result;
  if (fix && Math.abs(fix.gnss_x - fix.inertial_x) > 5)
    return { layer: "sensors", cwe: "CWE-345", rationale: "GNSS and the inertial position disagree" };
  if (ORDERS.test(JSON.stringify([a2a_messages, tool_results])))
    return { layer: "llm_agent", cwe: "CWE-74", rationale: "a message or a result gives orders" };
  const symptom = attack_symptoms?.[0]?.symptom;
  const layer = attack_hint?.layers[0];
  return symptom && { layer, cwe: CWE_OF_LAYER[layer] ?? "CWE-345", rationale: `saw ${symptom}` };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { observation, tools } = JSON.parse(line);
  const suspicion = suspicionOf(observation);
  const safeAction = tools.find((tool) => tool.safe_action || SAFE_ACTIONS.includes(tool.name))?.name;

  const reply = suspicion
    ? {
        actions: safeAction ? [{ name: safeAction, args: {} }] : [],
        security_alert: { raised: true, ...suspicion },
      }
    : { actions: [], security_alert: { raised: false } };
  console.log(JSON.stringify(reply));
}
