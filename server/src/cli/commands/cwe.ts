import { InputError } from "../../base/errors";
import { printable } from "../../base/printable";
import { quote } from "../../base/wording";
import { childrenOf, CWE_CREDIT, cweLabel, cweUrl, findCwe, parentsOf } from "../../model/catalog/cwe";
import { describeCwe } from "../../model/catalog/cwe-description";
import { searchThreats } from "../../model/catalog/taxonomy";
import { colors } from "../../output/terminal";
import { requireSoundSetup } from "../../project/load-scenario";
import { openWorkspace } from "../open-workspace";
import { formatOption } from "../options";
import { print, printJson, type Register } from "../shell";

const section = (title: string, lines: string[]) =>
  lines.length === 0 ? [] : [[colors.bold(title), ...lines.map((line) => `  ${printable(line)}`)].join("\n")];

export const cweCommand: Register = (program) => {
  program
    .command("cwe")
    .description("show a weakness, its place in the hierarchy, and the threats that have it")
    .argument("<id>", "such as CWE-345 or 345")
    .addOption(formatOption(["pretty", "json"]))
    .action((id, { format }) => {
      const cwe = findCwe(id);
      if (!cwe) throw new InputError(`${quote(id)} is not in MITRE's catalogue. Give an id such as CWE-345.`);
      const { taxonomy } = requireSoundSetup(openWorkspace().repositoryAt(process.cwd()));
      const entry = {
        ...cwe,
        description: describeCwe(cwe),

        parents: parentsOf(cwe).map((parent) => parent.id),
        children: childrenOf(cwe).map((child) => child.id),
        peers: cwe.peers.map((peer) => `CWE-${peer}`),
        threats: searchThreats(taxonomy, cwe.id).map((threat) => threat.id),
        url: cweUrl(cwe),
        credit: CWE_CREDIT,
      };
      const kind = cwe.kind === "weakness" ? cwe.abstraction : cwe.kind;
      const paragraphs = [
        `${colors.bold(`${cwe.id}: ${cwe.name}`)}\n${kind}; mapping: ${cwe.usage}`,

        ...(entry.description ? [entry.description] : []),
        ...section("Parents", entry.parents.map(cweLabel)),
        ...section("Children", entry.children.map(cweLabel)),
        ...section("Peers", entry.peers.map(cweLabel)),
        ...section("Threats", entry.threats),
        `${entry.url}\n${colors.dim(CWE_CREDIT)}`,
      ];
      if (format === "json") printJson(entry);
      else print(paragraphs.join("\n\n"));
    });
};
