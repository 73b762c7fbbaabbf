export const MAX_FILE_MIB = 20;
/** The most characters of one document's text, without its markup. */
export const MAX_CHARACTERS = 2_000_000;
export const MAX_PAGES = 2000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_DOCUMENT_PASSAGES = 20_000;
export const MAX_TENANT_PASSAGES = 50_000;
export const MAX_QUERY_LENGTH = 2000;
export const DEFAULT_RESULTS = 5;
export const MAX_RESULTS = 50;
