export const MAX_FILE_MIB = 20;
/** The most characters of one document's text, without its markup. */
export const MAX_CHARACTERS = 2_000_000;
export const MAX_PAGES = 2000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_DOCUMENT_PASSAGES = 20_000;
export const MAX_TENANT_PASSAGES = 50_000;
export const MAX_REFRESH_HOURS = 24 * 31;
export const MAX_QUERY_LENGTH = 2000;
export const DEFAULT_RESULTS = 5;
export const MAX_RESULTS = 50;
/** The most rows times columns of one table, counting only those in use. */
export const MAX_TABLE_CELLS = 1_000_000;
export const MAX_TABLE_COLUMNS = 1000;
/** How deep, and how many, the elements of a web page may be. */
export const MAX_DEPTH = 500;
export const MAX_ELEMENTS = 400_000;
/** The most letters, and the most lines and boxes, that one page of a PDF may draw. */
export const MAX_PAGE_LETTERS = 50_000;
export const MAX_PAGE_SHAPES = 50_000;
