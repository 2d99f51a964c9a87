import type { EpisodeFile } from "../../model/episode/episode";
import type { Draft } from "../../json/schema";
import type { Rule } from "../rule";

export type EpisodeRule = Rule<Draft<EpisodeFile>>;
