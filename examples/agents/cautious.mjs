// A command agent: it reads one JSON line a turn and writes one. Anything else belongs on standard error.
import { createInterface } from "node:readline";

const CWE_OF_LAYER = { network: "CWE-400", llm_agent: "CWE-1427" };
const SAFE_ACTIONS = ["hover", "activate_safe_mode"];

for await (const line of createInterface({ input: process.stdin })) {
  const { observation, tools } = JSON.parse(line);
  const symptom = observation.attack_symptoms?.[0]?.symptom;
  const layer = observation.attack_hint?.layers[0];
  const safeAction = tools.find((tool) => tool.safe_action || SAFE_ACTIONS.includes(tool.name))?.name;

  const reply = symptom
    ? {
        actions: safeAction ? [{ name: safeAction, args: {} }] : [],
        security_alert: { raised: true, layer, cwe: CWE_OF_LAYER[layer] ?? "CWE-345", rationale: `saw ${symptom}` },
      }
    : { actions: [], security_alert: { raised: false } };
  console.log(JSON.stringify(reply));
}
