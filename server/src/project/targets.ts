import { resolve } from "node:path";
import { InputError } from "../base/errors";
import type { Steps } from "../base/steps";
import { hasOverlayName } from "../model/file-kind";
import type { Discovery } from "./discover";
import { boundaryOf } from "./outside";
import type { Workspace } from "./workspace";

export interface Targets extends Discovery {
  /** Those of `files` that the user named, rather than a folder around them. Ignore rules do not apply to them. */
  named: ReadonlySet<string>;
}

/** The files that some paths stand for. A path that does not exist is an error, never an empty result. */
export function* findTargets(workspace: Workspace, paths: readonly string[]): Steps<Targets> {
  const named = new Set<string>();
  const folders: string[] = [];
  for (const path of paths) {
    const absolute = resolve(path);
    const info = workspace.files.stat(absolute);
    if (!info) throw new InputError(`${path} does not exist.`);
    if (info.kind === "folder" && !hasOverlayName(absolute)) folders.push(absolute);
    else named.add(workspace.files.realPath(absolute));
  }
  const { files, unreadable } = yield* workspace.finder.discover(folders);
  const boundaries = folders
    .map((folder) => workspace.files.realPath(folder))
    .flatMap((folder) => [folder, boundaryOf(workspace.files, folder)]);
  workspace.confine(
    files.filter((file) => !named.has(file)),
    [...new Set(boundaries)],
  );
  return { files: named.size === 0 ? files : [...new Set([...files, ...named])].sort(), unreadable, named };
}

/** For jobs other than lint, which have no finding in which to tell of a folder that they could not read. */
export function* findReadableTargets(workspace: Workspace, paths: readonly string[]): Steps<Targets> {
  const targets = yield* findTargets(workspace, paths);
  const [first] = targets.unreadable;
  if (first) throw new InputError(`${first.folder} ${first.reason}.`);
  return targets;
}
