import { dirname } from "node:path";
import { resolveWritten } from "../../../io/paths";
import { Workspace } from "../../../project/workspace";
import type { PlannedOverlay } from "./records";

/** Where a recorded overlay is now: by its way from the log or, for a log made elsewhere, by its name in a repository. */
export function findRecordedOverlay(
  workspace: Workspace,
  log: string,
  { name, path }: Pick<PlannedOverlay, "name" | "path">,
): string | undefined {
  const { files, folders } = workspace;
  const folder = dirname(files.realPath(log));
  const roots = [folder, ...folders].map((each) => workspace.repositoryAt(each).root);
  const places = [resolveWritten(folder, path), ...roots.map((root) => resolveWritten(root, name))];
  return places.find((place) => files.stat(place)?.kind === "file");
}
