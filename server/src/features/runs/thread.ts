import { userCache } from "../../io/cache";
import { disk } from "../../io/disk";
import { serveThread } from "../../io/threads";
import { Workspace } from "../../project/workspace";
import { outliner, type OutlineSettings } from "./log/plan";
import { trialPlayer, type PlaySettings } from "./play-on-threads";

void serveThread((settings: OutlineSettings | PlaySettings) => {
  const { folders, outside } = settings;
  const workspace = new Workspace({ files: disk, folders, outside, cache: userCache() });
  return settings.task === "outline" ? outliner(workspace, settings) : trialPlayer(workspace, settings);
});
