import { printable } from "../../base/printable";
import { count } from "../../base/wording";
import { withStarter } from "../../features/authoring";
import { cweLabel } from "../../model/catalog/cwe";
import { frameworkFacts, ORIGIN_LABELS, searchThreats, type Threat } from "../../model/catalog/taxonomy";
import { colors, terminalTable } from "../../output/terminal";
import { requireSoundSetup } from "../../project/load-scenario";
import { openWorkspace } from "../open-workspace";
import { formatOption } from "../options";
import { print, printJson, type Register } from "../shell";

function details(threat: Threat): string {
  const facts = {
    Layer: threat.layer,
    Origin: ORIGIN_LABELS[threat.origin],
    Primary: cweLabel(threat.cwe.primary),
    Secondary: threat.cwe.secondary.map(cweLabel).join(", "),
    Symptoms: threat.symptoms.join(", "),
    Targets: threat.targets.join(", "),
    Capability: threat.capability,
    "RED article": threat.red_article
      ? `3(3)(${threat.red_article})${threat.origin === "repository" ? "" : ", model-labelled"}`
      : "",
    ...Object.fromEntries(frameworkFacts(threat)),
    Access: threat.access.join(", "),
    Tell: threat.tell,
    Payload: threat.payload && JSON.stringify(threat.payload),
  };
  const lines = Object.entries(facts).flatMap(([label, text]) =>
    text ? `${colors.dim(label.padEnd(15))}${printable(text)}` : [],
  );
  return [
    `${colors.bold(printable(threat.id))}: ${printable(threat.name)}`,
    printable(threat.description),
    "",
    ...lines,
  ].join("\n");
}

function list(threats: Threat[]): string {
  const rows = threats.map(({ id, layer, cwe, origin, name }) => [
    printable(id),
    layer,
    cwe.primary,
    origin,
    printable(name),
  ]);
  const note = threats.some(({ origin }) => origin === "extended")
    ? ` Extended ones are ${ORIGIN_LABELS.extended}.`
    : "";
  return `${terminalTable(["Threat", "Layer", "CWE", "Origin", "Name"], rows)}\n\n${count(threats.length, "threat")}.${note}`;
}

export const threatsCommand: Register = (program) => {
  program
    .command("threats")
    .description("list the taxonomy, or look a threat up")
    .argument("[query...]", "words such as gnss or mavlink, or a CWE, ATLAS or OWASP id")
    .addOption(formatOption(["pretty", "json"]))
    .action((words, { format }) => {
      const { taxonomy } = requireSoundSetup(openWorkspace().repositoryAt(process.cwd()));
      const query = words.join(" ");
      const threats = searchThreats(taxonomy, query);
      const single = taxonomy.get(query) ?? (threats.length === 1 ? threats[0] : undefined);
      if (format === "json") printJson({ threats: threats.map(withStarter) });
      else print(single ? details(withStarter(single)) : threats.length > 0 ? list(threats) : "No threat matches.");
    });
};
