import { refusal } from '../../platform/errors.js';

export const MAX_SETUP_FILES = 5000;
export const MAX_SETUP_MIB = 50;
export const MAX_JSON_MIB = 4;

/** Says which files an export wrote, so that the next can remove those that it no longer has. */
export const MANIFEST = 'turno.json';
export const FORMAT = 1;

export function refuseIfOver(files: number, bytes: number): void {
  if (files <= MAX_SETUP_FILES && bytes <= MAX_SETUP_MIB * 2 ** 20) return;
  throw refusal(
    'too_large',
    'setup_too_large',
    'A set-up can have {files} files and {mib} MiB in all. Leave some documents or files out.',
    { files: MAX_SETUP_FILES, mib: MAX_SETUP_MIB },
  );
}
