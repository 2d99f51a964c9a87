import { LIMITS, tooLarge } from "../../../base/limits";
import { redact } from "../../../base/redact";
import { AgentError, type Agent } from "../../../simulation/agent";
import { longSecrets } from "../../chat";
import type { ProgramSettings } from "../settings";
import type { Host } from "../transport";
import { environmentSecrets } from "./environment-secrets";
import { serveTools, type ToolServer } from "./mcp-server";
import { mcpTurns, NEXT_TURN } from "./mcp-turns";
import { startProgram, type Program } from "./program";

/** Many clients would send even a request for loopback to the proxy, and the secret address with it. */
function withoutProxy(): Record<string, string> {
  const listed = process.env.no_proxy || process.env.NO_PROXY;
  const hosts = listed === "*" ? listed : [listed, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}

/** A program with an MCP client. It gets a server of its own for each run, and asks that for its turns. */
export const mcpAgent =
  (settings: ProgramSettings, { root, keyVariables }: Pick<Host, "root" | "keyVariables">): Agent =>
  (briefing, { signal } = {}) => {
    const secrets = environmentSecrets(keyVariables);
    let server: ToolServer | undefined;
    let program: Program | undefined;
    const turns = mcpTurns(briefing, () => program?.wake());

    async function start(): Promise<Program> {
      server = await serveTools(turns);
      secrets.push(server.token);
      const env = { SECBENCH_MCP_URL: server.url, ...withoutProxy() };
      const started = startProgram(settings, {
        root,
        env,
        secrets,
        signal,
        owes: `${NEXT_TURN} said that it was done`,
      });
      started.child.stdin.end();
      started.child.stdout.resume();
      return started;
    }

    return {
      async answer(observation, tools) {
        const turn = turns.begin({ observation, tools });
        const isTooLarge = () => turn.size > LIMITS.overlayBytes;
        program ??= await start();
        await program.awaitTurn(() => turn.isOver || isTooLarge());
        const hidden = longSecrets(secrets);
        const raw = turn.raw.map((text) => redact(text, hidden));
        if (isTooLarge()) throw new AgentError(`The text of the agent's calls ${tooLarge(LIMITS.overlayBytes)}.`);
        const failure = turn.isOver ? undefined : program.failure();
        if (failure)
          throw new AgentError(failure.message, { ...failure.details, raw }, { reply: turn.reply, secrets: hidden });
        return { reply: turn.reply, raw, secrets: hidden };
      },
      async finish() {
        turns.end();
        await program?.awaitEnd();
      },
      async close() {
        turns.end();
        await program?.close();
        await server?.close();
      },
    };
  };
