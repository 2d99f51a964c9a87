import type { Register } from "../shell";

export const lspCommand: Register = (program) => {
  program
    .command("lsp")
    .description("start the language server, for any editor")
    .option("--stdio", "talk over standard input and output (the default)")
    .option("--clientProcessId <pid>", "exit when this process does")
    .action(async () => {
      await import("../../lsp/main");
    });
};
