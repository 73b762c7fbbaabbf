// The CLI reads these too, so this file imports nothing.

export const MAX_SETUP_FILES = 5000;
export const MAX_SETUP_MIB = 50;
export const MAX_JSON_MIB = 4;

/** Says which files an export wrote, so that the next can remove those that it no longer has. */
export const MANIFEST = 'turno.json';
export const FORMAT = 1;
