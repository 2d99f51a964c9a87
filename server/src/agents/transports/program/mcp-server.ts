import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { VERSION } from "../../../base/build.generated";
import { LIMITS } from "../../../base/limits";
import type { JsonObject } from "../../../json/value";
import type { NativeTool } from "../../native-tools";

export interface ToolAnswer {
  /** Sent as JSON text. */
  value: unknown;
  isError?: boolean;
}

export interface ToolService {
  instructions: string;
  list: () => NativeTool[];
  /** Gets every call as it was made, also one to a tool that is not listed. */
  call: (name: string, args: JsonObject) => Promise<ToolAnswer>;
}

export interface ToolServer {
  url: string;
  /** The part of the address that nobody can guess. */
  token: string;
  close: () => Promise<void>;
}

/** The SDK's own registry of tools would refuse wrong names and arguments, which are what we want to see. */
function serverFor({ instructions, list, call }: ToolService): McpServer {
  const mcp = new McpServer({ name: "secbench", version: VERSION }, { instructions });
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler("tools/list", () => ({
    tools: list().map(({ parameters, ...tool }) => ({
      ...tool,
      inputSchema: { ...parameters, type: "object" as const },
    })),
  }));
  mcp.server.setRequestHandler("tools/call", async ({ params }) => {
    const { value, isError } = await call(params.name, params.arguments ?? {});
    return { content: [{ type: "text", text: JSON.stringify(value) }], isError };
  });
  return mcp;
}

/** Serves tools over MCP's streamable HTTP, on loopback and to whoever knows the address. */
export async function serveTools(service: ToolService): Promise<ToolServer> {
  const token = randomBytes(24).toString("hex");
  const path = `/${token}/mcp`;
  const limit = { maxRequestBodySize: LIMITS.answerBytes };
  const handler = createMcpHandler(() => serverFor(service), limit);
  const [handle, hasOwnHost, hasOwnOrigin] = [
    toNodeHandler(handler, limit),
    localhostHostValidation(),
    localhostOriginValidation(),
  ];
  const server = createServer((request, response) => {
    if (request.url?.replace(/\/$/, "") !== path) response.writeHead(404).end();
    else if (hasOwnHost(request, response) && hasOwnOrigin(request, response)) void handle(request, response);
  });
  // An agent may think for minutes between two calls, and must not find its connection closed as it sends the next.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    token,
    async close() {
      server.close().closeAllConnections();
      await handler.close();
    },
  };
}
