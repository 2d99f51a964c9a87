import { reportPage } from "../../features/leaderboard/report";
import type { Handler } from "./handler";

export const report: Handler<"secbench/report"> = ({ logs }, { session, signal }) =>
  reportPage(
    session.workspace,
    logs.map((log) => session.fileOf(log)),
    signal,
  );
