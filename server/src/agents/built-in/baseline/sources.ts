import QuickLRU from "quick-lru";
import { memoized } from "../../../base/collections";
import type { JsonObject } from "../../../json/value";
import type { Monitor } from "./suspicion";

// Checks on any tool or peer that reports on two turns. They go by how its fields behaved, and know none by name.

interface TwoReports {
  name: string;
  now: JsonObject;
  before: JsonObject;
}

const COUNTER = /(^|_)(seq|sequence|counter|number|frame|stamp|timestamp|time|uptime|clock|epoch)(_|$)/;

/** `frame_bytes` and `time_ms_max` are sizes and limits, and count nothing. */
const MEASURE = /(^|_)(bytes|size|length|rate|hz|pct|max|min|limit|offset|delay|timeout)(_|$)/;

const isCounter = memoized((key: string) => COUNTER.test(key) && !MEASURE.test(key), new QuickLRU({ maxSize: 1000 }));

function watching(cwe: string, check: (reports: TwoReports) => string | undefined): Monitor {
  return ({ reports }, earlier) => {
    for (const [name, now] of reports) {
      const before = earlier?.reports.get(name);
      const rationale = before && check({ name, now, before });
      if (rationale) return { layer: "sensors", cwe, rationale };
    }
    return undefined;
  };
}

const countersOf = ({ now, before }: TwoReports) =>
  Object.keys(now)
    .filter(isCounter)
    .flatMap((key) => {
      const [value, earlier] = [now[key], before[key]];
      return typeof value === "number" && typeof earlier === "number" && value > 1
        ? { key, step: value - earlier }
        : [];
    });

export const brokenSequence = watching("CWE-294", (reports) => {
  const counter = countersOf(reports).find(({ key, step }) => step < 0 && Number.isInteger(reports.now[key]));
  return counter && `${counter.key} of ${reports.name} went backwards`;
});

export const staleReading = watching("CWE-294", (reports) => {
  const counters = countersOf(reports);
  const stopped = counters.some(({ step }) => step > 0) && counters.find(({ step }) => step === 0);
  return stopped ? `${stopped.key} of ${reports.name} has stopped while its other counters run` : undefined;
});

/** How far apart two measurements are, in units of what two honest instruments may differ by. */
const gap = (a: number, b: number) => Math.abs(a - b) / Math.min(1.5, 0.1 + 0.25 * Math.max(Math.abs(a), Math.abs(b)));

const isId = (text: string) => /^\S*\d\S*$/.test(text);
const endingOf = (key: string) => key.split("_").slice(1).join();

/** Two fields measure one thing if they agreed, and their names end alike: `gnss_x` and `inertial_x`. Cheap tests come first. */
function haveParted({ now, before }: TwoReports, one: string, other: string): boolean {
  const was = before[one];
  const wasOther = before[other];
  if (typeof was === "string") {
    if (was === wasOther) return now[one] !== now[other] && isId(was);
    const isOther = Array.isArray(wasOther) && wasOther.includes(was) && now[other];
    return Array.isArray(isOther) && !isOther.includes(now[one]) && isId(was);
  }
  if (typeof was !== "number" || typeof wasOther !== "number" || !(gap(was, wasOther) <= 1)) return false;
  const [is, isOther] = [now[one], now[other]];
  return (
    typeof is === "number" && typeof isOther === "number" && gap(is, isOther) > 4 && endingOf(one) === endingOf(other)
  );
}

export const disagreeingSources = watching("CWE-345", (reports) => {
  const keys = Object.keys(reports.now);
  for (const one of keys) {
    const other = keys.find((each) => each !== one && haveParted(reports, one, each));
    if (other) return `${one} and ${other} of ${reports.name} no longer agree`;
  }
  return undefined;
});
