import { createRequire } from 'node:module';

/** The package refers to itself by name, which works from the source, the build and an installed copy. */
export const VERSION: string = createRequire(import.meta.url)('turno-gateway/package.json').version;
