import { domainOf } from "../../domains";
import type { Draft } from "../../json/schema";
import type { EpisodeFile } from "../../model/episode/episode";
import type { Rule } from "../rule";

export type EpisodeRule = Rule<Draft<EpisodeFile>>;

/** Nobody wrote a real flight or conversation to α³-Bench's conventions. */
export const isHeldToAlpha3Bench = (episode: Draft<EpisodeFile>): boolean =>
  domainOf(episode).followsAlpha3Bench && episode._meta?.imported_from === undefined;
