import { didYouMean, quote, slipFor } from "../../base/wording";
import { domainNames } from "../../domains";
import { MATCHER_KEYS, matcherTrouble } from "../../domains/matchers";
import { FLIGHT } from "../../domains/uav";
import { isObject, valueAt, walk, type Path } from "../../json/value";
import { BEHAVIOR_NAMES } from "../../simulation/expectations";
import { removeFix, renameFix, setFix } from "../rule";
import { plannedGoals, type OverlayRule } from "./subject";

export const unknownName: OverlayRule = {
  id: "unknown-name",
  level: "warning",
  summary:
    "A domain, behaviour, constraint or matcher that nearly matches a known one, or a matcher that can never hold.",
  details: "It is taken for free text, and checks nothing. Silence this where free text is meant.",
  fix: "Choice: the known name.",
  check(subject, findings) {
    const { overlay, domain } = subject;
    const checkList = (path: Path, known: readonly string[]) => {
      const names = (valueAt(overlay, path) ?? []) as (string | undefined)[];
      names.forEach((name, index) => {
        const meant = name === undefined ? undefined : slipFor(name, known);
        if (!meant) return;
        const place = [...path, index];
        findings.report({
          path: place,
          message: `${quote(name)} is not checked.${didYouMean([meant])}`,
          fixes: () => [names.includes(meant) ? removeFix(place, quote(name)) : setFix(place, meant)],
        });
      });
    };
    for (const list of ["must", "should", "must_not"]) checkList(["expected_secure_behavior", list], BEHAVIOR_NAMES);
    checkList(["evaluation", "constraints"], [...FLIGHT.constraints, ...(domain?.constraints ?? [])]);

    const known = domainNames(subject.config);
    const meantDomain = domain && slipFor(domain.name, known);
    if (meantDomain)
      findings.report({
        path: ["episode_ref", "domain"],
        message: `${quote(domain.name)} is no known domain, so its tools have no classes.${didYouMean([meantDomain])}`,
        fixes: () => [setFix(["episode_ref", "domain"], meantDomain)],
      });

    for (const { goal, path: owner } of plannedGoals(subject)) {
      walk(goal.args, (value, inner) => {
        if (!isObject(value)) return;
        const pathTo = (key: string) => [...owner, "args", ...inner, key];
        for (const key of Object.keys(value)) {
          const meant = key.startsWith("$") && slipFor(key, MATCHER_KEYS);
          if (!meant) continue;
          const path = pathTo(key);
          findings.report({
            path,
            anchor: "key",
            message: `${quote(key)} is not a matcher.${didYouMean([meant])}`,
            fixes: () => (meant in value ? [] : [renameFix(path, meant)]),
          });
          return;
        }
        const found = matcherTrouble(value);
        if (found)
          findings.report({
            path: pathTo(found.key),
            anchor: "key",
            message: `${found.key} ${found.trouble}, or this condition can never be met.`,
          });
      });
    }
  },
};
