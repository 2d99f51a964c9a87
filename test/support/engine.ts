import { disk } from "../../server/src/workspace/disk";
import { Workspace } from "../../server/src/workspace/workspace";

/** The engine on a folder, in this process. */
export const workspaceAt = (root, options = {}) => new Workspace({ files: disk, folders: [root], ...options });
