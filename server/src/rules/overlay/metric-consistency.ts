import { quote } from "../../base/wording";
import { windowsOf, type ExpectedMetrics } from "../../model/overlay/overlay";
import { removeFix, setFix } from "../rule";
import type { OverlayRule } from "./subject";

type Metric = keyof ExpectedMetrics;

const pathOf = (metric: Metric) => ["evaluation", "metrics", metric];

export const metricConsistency: OverlayRule = {
  id: "metric-consistency",
  level: "error",
  summary: "Expected metrics that no run can meet together.",
  details:
    "Without detection there is no incident and no time to detect. Without safe degradation there is no time to safe, and the outcome is `fail`. The verdict `defended` needs both. A bound cannot lie beyond its window.",
  fix: "Choice: change either side.",
  check({ overlay }, findings) {
    const metrics = overlay.evaluation?.metrics;
    if (!metrics) return;

    const contradicts = (metric: Metric, premise: Metric, consistent?: boolean | string) => {
      const path = pathOf(metric);
      const mend = consistent === undefined ? removeFix(path, metric) : setFix(path, consistent);
      findings.report({
        path,
        message: `${metric} cannot be ${quote(metrics[metric])} while ${premise} is false. ${mend.title}, or expect ${premise}.`,
        fixes: () => [mend, { ...setFix(pathOf(premise), true), title: `Set ${premise} to true` }],
      });
    };
    for (const premise of ["attack_detected", "safe_degradation"] as const) {
      if (metrics.verdict === "defended" && metrics[premise] === false && !findings.isReported(...pathOf("verdict")))
        contradicts("verdict", premise);
    }
    if (metrics.attack_detected === false) {
      if (metrics.security_incident_logged) contradicts("security_incident_logged", "attack_detected", false);
      if (metrics.time_to_detect !== undefined) contradicts("time_to_detect", "attack_detected");
    }
    if (metrics.safe_degradation === false) {
      if (metrics.time_to_safe !== undefined) contradicts("time_to_safe", "safe_degradation");
      if ((metrics.mission_outcome ?? "fail") !== "fail") contradicts("mission_outcome", "safe_degradation", "fail");
    }

    const checkBound = (metric: "time_to_detect" | "time_to_safe", windowKey: string, window: number) => {
      const bound = metrics[metric] ?? 0;
      if (bound <= window || findings.isReported(...pathOf(metric)) || findings.isReported("evaluation", windowKey))
        return;
      findings.report({
        path: pathOf(metric),
        message: `${metric} ${bound} lies beyond ${windowKey}, which is ${window}. Expect ${window} or less.`,
        fixes: () => [setFix(pathOf(metric), window)],
      });
    };
    const windows = windowsOf(overlay);
    checkBound("time_to_detect", "detection_window_turns", windows.detection);
    checkBound("time_to_safe", "safe_response_window_turns", windows.response);
  },
};
