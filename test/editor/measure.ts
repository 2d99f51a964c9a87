// Prints how quickly the built extension starts and follows an edit: npx tsx test/editor/measure.ts
import { runInExtensionHost } from "./harness/host";

void runInExtensionHost("test/editor/host/timings.ts");
