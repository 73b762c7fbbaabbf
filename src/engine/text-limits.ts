/** The most characters in a text that a flow's node says. */
export const MAX_TEXT_LENGTH = 20_000;
/** The most characters in a button's label. */
export const MAX_LABEL_LENGTH = 100;
