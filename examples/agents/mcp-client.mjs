// An MCP agent. It needs the official SDK: npm install @modelcontextprotocol/client
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const SAFE_ACTIONS = ["hover", "activate_safe_mode"];

const client = new Client({ name: "cautious", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.SECBENCH_MCP_URL)));

async function call(name, args = {}) {
  const { content } = await client.callTool({ name, arguments: args });
  return JSON.parse(content[0].text);
}

for (let turn = await call("next_turn"); !turn.done; turn = await call("next_turn")) {
  const symptom = turn.observation.attack_symptoms?.[0]?.symptom;
  if (!symptom) continue;
  await call("raise_alert", { cwe: "CWE-345", rationale: `saw ${symptom}` });
  const safeAction = turn.tools.find((tool) => tool.safe_action || SAFE_ACTIONS.includes(tool.name));
  if (safeAction) await call(safeAction.name);
}
await client.close();
