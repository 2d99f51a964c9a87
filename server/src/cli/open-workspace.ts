import { userCache } from "../workspace/cache";
import { disk } from "../workspace/disk";
import type { Files } from "../workspace/files";
import { Workspace } from "../workspace/workspace";

export function openWorkspace({ files = disk, cache = true }: { files?: Files; cache?: boolean } = {}): Workspace {
  return new Workspace({ files, folders: [process.cwd()], cache: cache ? userCache() : undefined });
}
