import * as vscode from "vscode";

export const affectsProxy = (event: vscode.ConfigurationChangeEvent): boolean =>
  ["http.proxy", "http.noProxy", "http.proxySupport"].some((setting) => event.affectsConfiguration(setting));

/** The editor's proxy as environment variables. The server is a process of its own, to which the editor does not apply it. */
export function proxyEnvironment(): Record<string, string> {
  const http = vscode.workspace.getConfiguration("http");
  if (http.get("proxySupport") === "off") return {};
  const [proxy, direct] = [http.get<string>("proxy")?.trim(), http.get<string[]>("noProxy")?.join(",")];
  return {
    ...(proxy && { HTTPS_PROXY: proxy, https_proxy: proxy, HTTP_PROXY: proxy, http_proxy: proxy }),
    ...(direct && { NO_PROXY: direct, no_proxy: direct }),
  };
}
