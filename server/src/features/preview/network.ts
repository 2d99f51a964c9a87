import { asNumber, member } from "../../json/value";
import type { Scene } from "../../simulation/staging";

export interface NetworkQuality {
  latencyMs?: number;
  lossPct?: number;
  throughputMbps?: number;
}

export function networkIn({ network }: Scene): NetworkQuality {
  const measure = (key: string) => asNumber(member(network, key));
  return { latencyMs: measure("lat_ms"), lossPct: measure("loss_pct"), throughputMbps: measure("throughput_mbps") };
}
