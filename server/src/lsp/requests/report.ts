import { report as buildReport } from "../../features/leaderboard";
import type { Handler } from "./handler";

export const report: Handler<"secbench/report"> = async ({ logs }, { session, signal }) => {
  const files = logs.map((log) => session.fileOf(log));
  return (await buildReport(session.workspace, files, { format: "html", signal })).text;
};
