import { userCache } from "../io/cache";
import { disk } from "../io/disk";
import type { Files } from "../io/files";
import { Workspace } from "../project/workspace";

export function openWorkspace({ files = disk, cache = true }: { files?: Files; cache?: boolean } = {}): Workspace {
  return new Workspace({ files, folders: [process.cwd()], cache: cache ? userCache() : undefined });
}
