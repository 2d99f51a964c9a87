import { userCache } from "../../io/cache";
import { disk } from "../../io/disk";
import { serveThread } from "../../io/threads";
import { Workspace } from "../../project/workspace";
import { entryMaker, type ThreadSettings } from "./from-disk";

void serveThread((settings: ThreadSettings) => {
  const cache = settings.isCached ? userCache() : undefined;
  const { folders, outside } = settings;
  return entryMaker(new Workspace({ files: disk, folders, outside, cache }), settings);
});
