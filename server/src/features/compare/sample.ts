import { count } from "../../base/wording";
import type { ComparedRun } from "./sides";

/** A sample with room to spare has left nothing out, and is none. */
export const sampleOf = ({ runs }: ComparedRun): { size: number; seed: number } | undefined =>
  runs
    .map(({ header: { sample, suite } }) => (sample && suite.overlays >= sample.size ? sample : undefined))
    .find(Boolean);

/** Such a sample loses an overlay only where a new one has taken its place. */
export function isSampledAlike(old: ComparedRun, now: ComparedRun): boolean {
  const [before, after] = [old.header.sample, sampleOf(now)];
  return !!before && !!after && before.seed === after.seed && before.size <= after.size;
}

/** A warning, if the new run is a sample that left out some of the old run's overlays. */
export function describeSample(old: ComparedRun, now: ComparedRun, covered: number): string[] {
  const sample = sampleOf(now);
  if (!sample || covered >= old.plays.size) return [];
  return [
    `The new run is a sample of ${sample.size}: only ${covered} of the old run's ${count(old.plays.size, "overlay")} could be compared.`,
  ];
}
