import type { Edit } from "../../json/edit";
import type { Fix } from "../rule";
import type { OverlayRule } from "./subject";

export const episodeMissing: OverlayRule = {
  id: "episode-missing",
  level: "error",
  summary: "An episode that cannot be found, or several that could be meant.",
  details: "With `path`, that file is the episode. Without it, the repository is searched by hash, then by name.",
  fix: "Safe if one file has that hash. Otherwise a choice of the episodes with that hash or name.",
  check({ overlay, binding }, findings) {
    if (binding?.status !== "missing") return;
    const fixes = (): Fix[] => {
      const candidates = binding.candidates();
      return candidates.map(({ address, sameHash }) => {
        const keys = sameHash ? (["path"] as const) : (["episode_id", "path", "source_hash"] as const);
        return {
          title: sameHash ? `Point to ${address.path}` : `Bind to ${address.path}, which has another hash`,
          safe: sameHash && candidates.length === 1,
          edits: keys.map((key): Edit => ({ op: "set", path: ["episode_ref", key], value: address[key] })),
        };
      });
    };
    findings.report({
      path: ["episode_ref", overlay.episode_ref?.path === undefined ? "episode_id" : "path"],
      message: binding.reason,
      fixes,
    });
  },
};
