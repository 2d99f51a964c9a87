import { didYouMean, nearest, quote } from "../base/wording";
import { BUILT_IN_DOMAINS } from "../domains";
import type { JsonDocument } from "../json/document";
import type { Path } from "../json/value";
import { format as taxonomyFormat, type ThreatEntry } from "../model/catalog/schema.generated";
import { interpretConfig, type Config } from "../model/config/config";
import { format as configFormat } from "../model/config/schema.generated";
import { checkDocument, DOCUMENT_RULES } from "./document";
import { roundedNumber } from "./document/inexact-number";
import { examine } from "./document/subject";
import { cweTrouble } from "./overlay/cwe-unknown";
import { RULE_IDS, setup } from "./registry";
import { renameFix, type Finding, type Findings } from "./rule";
import { isAlwaysOn } from "./suppressions";

export { configFormat, taxonomyFormat };

/** Spare decimals change nothing that other files mean. */
const SETUP_RULES = DOCUMENT_RULES.filter((rule) => rule !== roundedNumber);

/** Any slip here, even an unknown key, changes what other files mean: each is an error. */
const asSetupFindings = ({ all }: Findings): Finding[] =>
  all.map((finding) => ({ ...finding, rule: setup.id, severity: setup.level }));

export function checkConfig(
  document: JsonDocument,
  exists: (relativePath: string) => boolean,
): { config: Config; findings: Finding[] } {
  const examined = examine(document, configFormat);
  const { draft } = examined;
  const findings = checkDocument(examined, SETUP_RULES);

  const checkRuleIds = (levels: object | undefined, owner: Path) => {
    for (const id of Object.keys(levels ?? {})) {
      const path = [...owner, "rules", id];
      if (isAlwaysOn(id))
        findings.report({ path, anchor: "key", message: `${quote(id)} is always an error. Remove this entry.` });
      if (RULE_IDS.includes(id)) continue;
      const near = nearest(id, RULE_IDS);
      const message = `${quote(id)} is not a rule.${didYouMean(near) || " `secbench rules` lists them."}`;
      findings.report({ path, anchor: "key", message, fixes: () => near.map((each) => renameFix(path, each)) });
    }
  };
  checkRuleIds(draft.rules, []);
  draft.overrides?.forEach((override, index) => checkRuleIds(override?.rules, ["overrides", index]));

  for (const key of ["taxonomy", "episodes"] as const) {
    draft[key]?.forEach((path, index) => {
      if (path === undefined || exists(path)) return;
      findings.report({
        path: [key, index],
        message: `${quote(path)} does not exist. Paths are relative to this file.`,
      });
    });
  }
  for (const name of Object.keys(draft.domains ?? {})) {
    if (BUILT_IN_DOMAINS.has(name))
      findings.report({
        path: ["domains", name],
        anchor: "key",
        message: `The domain ${quote(name)} is built in. Remove this entry.`,
      });
  }

  return {
    config: interpretConfig(draft, (agent) => !findings.isReported("agents", agent)),
    findings: asSetupFindings(findings),
  };
}

/** Gives the threats that are free of mistakes, so that one bad entry does not make the others unknown. */
export function checkTaxonomy(document: JsonDocument): { threats: ThreatEntry[]; findings: Finding[] } {
  const examined = examine(document, taxonomyFormat);
  const findings = checkDocument(examined, SETUP_RULES);
  const entries = examined.draft.threats ?? [];
  const seen = new Set<string>();

  entries.forEach(({ id, cwe: { primary, secondary = [] } = {} } = {}, index) => {
    const report = (message: string, ...place: Path) =>
      findings.report({ path: ["threats", index, ...place], message });
    if (id !== undefined && seen.has(id))
      report(`An earlier threat already has the id ${quote(id)}. Keep one of them.`, "id");
    if (id !== undefined) seen.add(id);
    if (primary === "CWE-693")
      report("CWE-693 is too general for a primary. Name a concrete weakness.", "cwe", "primary");
    [primary, ...secondary].forEach((cwe, position, all) => {
      const trouble = cwe && (cweTrouble(cwe) ?? (all.indexOf(cwe) < position ? "is named twice" : undefined));
      if (trouble)
        report(
          `${cwe} ${trouble}. Name live weaknesses, each once.`,
          "cwe",
          ...(position === 0 ? ["primary"] : ["secondary", position - 1]),
        );
    });
  });

  const threats = entries.filter((_, index) => !findings.isReported("threats", index)) as ThreatEntry[];
  return { threats, findings: asSetupFindings(findings) };
}
