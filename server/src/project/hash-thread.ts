import { disk } from "../io/disk";
import { serveThread } from "../io/threads";
import { lineHasher, type LinesOfFile } from "./hash-keys";

void serveThread((source: LinesOfFile) => lineHasher(disk, source));
