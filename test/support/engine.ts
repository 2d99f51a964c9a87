import { disk } from "../../server/src/io/disk";
import { Workspace } from "../../server/src/project/workspace";

/** The engine on a folder, in this process. */
export const workspaceAt = (root, options = {}) => new Workspace({ files: disk, folders: [root], ...options });
