import type { Episode } from "../episode/episode";
import type { EpisodeRef } from "./overlay";

/** Where an episode is stored. */
export interface EpisodeLocation {
  file: string;
  /** In a `.jsonl` file: the line, from 1. */
  line?: number;
}

/** What `episode_ref` would say of an episode, seen from one overlay. */
export type EpisodeAddress = Required<Pick<EpisodeRef, "episode_id" | "path" | "source_hash">>;

/** What an overlay's `episode_ref` leads to. */
export type Binding =
  | { status: "bound"; episode: Episode; location: EpisodeLocation; hashMatches: boolean }
  | { status: "invalid"; location: EpisodeLocation; name: string; reason: string }
  | {
      status: "missing";
      reason: string;
      /** Searches the repository, so only a fix asks. `sameHash` marks the very episode that was bound. */
      candidates: () => { address: EpisodeAddress; sameHash: boolean }[];
    };

export type BindingQuery = Partial<Pick<EpisodeRef, "episode_id" | "path" | "source_hash">>;
