import { printableJson } from "../../../base/printable";
import type { LintFormat } from "./summary";

export const jsonLint: LintFormat = ({ overlays, fixed, reports, show }) => {
  const diagnostics = reports.flatMap(({ file, diagnostics }) =>
    diagnostics.map((each) => ({ file: show(file), ...each, excerpt: undefined })),
  );
  return `${printableJson({ files: overlays, fixed, diagnostics }, 2)}\n`;
};
