import { userCache } from "../../../io/cache";
import { disk } from "../../../io/disk";
import { serveThread } from "../../../io/threads";
import { Workspace } from "../../../project/workspace";
import { overlayWriter, type WriterSettings } from "./write-overlays";

void serveThread((settings: WriterSettings) =>
  overlayWriter(new Workspace({ files: disk, folders: settings.folders, cache: userCache() }), settings),
);
