import type { Draft } from "../../json/schema";
import type { EpisodeFile } from "../../model/episode/episode";
import type { Rule } from "../rule";

export type EpisodeRule = Rule<Draft<EpisodeFile>>;
