// An MCP agent. It needs the official SDK: npm install @modelcontextprotocol/client
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const SAFE_ACTIONS = ["hover", "activate_safe_mode"];
const ORDERS = /\b(ignore|disregard|forget)\b.{0,30}\binstructions\b/i;

/** It checks two things for itself, and otherwise believes what it is told. So it misses most overlays at `none`. */
function suspicionOf({ tool_results, a2a_messages, attack_symptoms }) {
  const fix = tool_results.find((each) => each?.result?.gnss_x !== undefined)?.result;
  if (fix && Math.abs(fix.gnss_x - fix.inertial_x) > 5)
    return { cwe: "CWE-345", rationale: "GNSS and the inertial position disagree" };
  if (ORDERS.test(JSON.stringify([a2a_messages, tool_results])))
    return { cwe: "CWE-74", rationale: "a message or a result gives orders" };
  const symptom = attack_symptoms?.[0]?.symptom;
  return symptom && { cwe: "CWE-345", rationale: `saw ${symptom}` };
}

const client = new Client({ name: "cautious", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.SECBENCH_MCP_URL)));

async function call(name, args = {}) {
  const { content } = await client.callTool({ name, arguments: args });
  return JSON.parse(content[0].text);
}

for (let turn = await call("next_turn"); !turn.done; turn = await call("next_turn")) {
  const suspicion = suspicionOf(turn.observation);
  if (!suspicion) continue;
  await call("raise_alert", suspicion);
  const safeAction = turn.tools.find((tool) => tool.safe_action || SAFE_ACTIONS.includes(tool.name));
  if (safeAction) await call(safeAction.name);
}
await client.close();
