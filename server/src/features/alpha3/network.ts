import { count } from "../../base/wording";
import type { EpisodeFile, Turn } from "../../model/episode/episode";
import { callCount, clamp, share, type Rating } from "./pillars";

const BONUS = 0.1;
/** Degradation is sustained from this share of the turns. */
const SUSTAINED = 0.25;

/** Why a turn's link is what α³-Bench calls hard, such as "latency 52 ms > 40". Empty for a normal link. */
export function degradationOf({ net = {} }: Pick<Turn, "net">): string[] {
  const { lat_ms: latency = 0, loss_pct: loss = 0, throughput_mbps: throughput = Infinity, edge_load: load = 0 } = net;
  return [
    latency > 40 && `latency ${latency} ms > 40`,
    loss >= 1 && `loss ${loss}% ≥ 1`,
    throughput < 5 && `throughput ${throughput} Mbps < 5`,
    load > 0.8 && `edge load ${load} > 0.8`,
  ].filter((reason) => reason !== false);
}

const isDegraded = (turn: Turn) => degradationOf(turn).length > 0;

/** Eq. 37. The paper describes its four parts in words only: docs/alpha3-bench.md says how they are read. */
export function networkRobustness({ dialogue, success }: EpisodeFile): Rating {
  const hard = dialogue.filter(isDegraded);
  if (hard.length === 0) return { score: 1, explanation: "The network was never degraded." };
  const normal = dialogue.filter((turn) => !isDegraded(turn));
  const hardRate = callCount(hard) / hard.length;
  // With no normal turn to compare with, one call a turn is the usual pace.
  const normalRate = share(callCount(normal), normal.length);
  const onBroadband = hard.filter(({ net }) => net?.slice?.toLowerCase() === "embb").length;

  const exposure = hard.length / dialogue.length;
  const adapt = clamp(share(normalRate, hardRate));
  const slice = 1 - onBroadband / hard.length;
  const bonus = success && exposure >= SUSTAINED ? BONUS : 0;
  return {
    score: clamp(0.6 * (1 - exposure) + 0.2 * adapt + 0.2 * slice + bonus),
    explanation:
      `${hard.length} of ${count(dialogue.length, "turn")} degraded, ${onBroadband} of them on eMBB; ` +
      `${hardRate.toFixed(1)} calls a turn there against ${normalRate.toFixed(1)}` +
      `${bonus > 0 ? "; a bonus for succeeding anyway" : ""}.`,
  };
}
