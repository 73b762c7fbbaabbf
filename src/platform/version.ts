import { createRequire } from 'node:module';

/** Turno's release. It is read by the package's name, which works from the source, the build and an installed copy. */
export const VERSION: string = createRequire(import.meta.url)('turno-gateway/package.json').version;
