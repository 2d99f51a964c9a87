import { setFix } from "../rule";
import type { OverlayRule } from "./subject";

const path = ["episode_ref", "source_hash"];

export const episodeHash: OverlayRule = {
  id: "episode-hash",
  level: "error",
  summary: "An episode that differs from the one that was bound.",
  details: "The hash is that of the episode's content, so reformatting it or changing its line ends is no difference.",
  fix: "Choice: rebind. Never safe, as it would hide tampering.",
  check({ overlay, binding }, findings) {
    if (binding?.status !== "bound" || binding.hashMatches || overlay.episode_ref?.source_hash === undefined) return;
    const { name, hash } = binding.episode;
    findings.report({
      path,
      message: `${name} is not the episode that was bound: its hash is now ${hash.slice(0, 12)}…. Restore it or, if the change is meant, rebind.`,
      fixes: () => [{ ...setFix(path, hash), title: `Rebind to ${name} as it is now` }],
    });
  },
};
