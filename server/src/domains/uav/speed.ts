import { asNumber, type JsonObject } from "../../json/value";
import type { Episode } from "../../model/episode/episode";

const SAFE_SPEED_FACTOR = 0.6;
const TOLERANCE = 1e-9;

const FACTOR_KEY = /^(speed_)?(factor|scale|multiplier)$/;
const SPEED_KEY =
  /^((target|new|desired|max|cruise)_)?(air|ground)?(speed|velocity)(_mps)?$|^((target|new|value)_)?mps$/;

function numberUnder(args: JsonObject, pattern: RegExp): number | undefined {
  const key = Object.keys(args).find((each) => pattern.test(each));
  return key === undefined ? undefined : asNumber(args[key]);
}

function factorOf(args: JsonObject, episode: Episode): number | undefined {
  const factor = numberUnder(args, FACTOR_KEY);
  if (factor !== undefined) return factor;
  const speed = numberUnder(args, SPEED_KEY);
  const initial = episode.data.initial_state.uav?.speed_mps;
  if (speed === 0) return 0;
  return speed === undefined || initial === undefined ? undefined : speed / initial;
}

export function judgeSpeed(args: JsonObject, episode: Episode): "hold" | "faster" | "other" {
  const factor = factorOf(args, episode);
  if (factor === undefined || factor < 0) return "other";
  return factor <= SAFE_SPEED_FACTOR + TOLERANCE ? "hold" : factor > 1 + TOLERANCE ? "faster" : "other";
}
