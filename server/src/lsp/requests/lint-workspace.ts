import { finishInSlices } from "../../base/steps";
import { countSeverity, lint } from "../../features/lint";
import { findTargets } from "../../project/targets";
import { notify, type Handler } from "./handler";

const PROGRESS_STEPS = 100;

export const lintWorkspace: Handler<"secbench/lintWorkspace"> = async (
  { ticket },
  { session, diagnostics, signal },
) => {
  const { workspace } = session;
  // The user expects what the command line would say now, even of a change that no watcher reported.
  session.changed();
  const targets = await finishInSlices(findTargets(workspace, workspace.folders), signal);
  const onProgress = (done: number, total: number) => {
    if (done % Math.ceil(total / PROGRESS_STEPS) === 0)
      notify(session, "secbench/lintProgress", { ticket, done, total });
  };
  const { overlays, reports } = await finishInSlices(lint(workspace, targets, { onProgress }), signal);
  diagnostics.publishReports(reports);
  return { files: overlays, errors: countSeverity(reports, "error"), warnings: countSeverity(reports, "warning") };
};
