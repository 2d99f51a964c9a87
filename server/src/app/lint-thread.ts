import { userCache } from "../workspace/cache";
import { disk } from "../workspace/disk";
import { serveThread } from "../workspace/threads";
import { Workspace } from "../workspace/workspace";
import { entryMaker, type ThreadSettings } from "./lint-disk";

serveThread((settings: ThreadSettings) => {
  const cache = settings.isCached ? userCache() : undefined;
  return entryMaker(new Workspace({ files: disk, folders: settings.folders, cache }), settings);
});
