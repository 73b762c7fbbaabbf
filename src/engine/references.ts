import type { Attachment, Referral } from '../sdk/message.js';
import { cutText } from '../sdk/storable.js';

/** The most of an earlier message that a model is shown again. */
const MAX_REPEATED = 1000;

/** The thing that a message which Turno started is about, such as a booking. */
export interface About {
  kind: string;
  id: string;
  /** The name of the broadcast that the message is of. */
  broadcast?: string;
}

/** What a customer's message refers to. */
export interface References {
  /** That of the message which it quotes or whose button it pressed, or else of the one that Turno started just before. */
  about?: About;
  /** The value of the button that it pressed, or chose in a quote. A button with no value gives its label. */
  button?: string;
  quoted?: { text: string };
  /** The earlier message whose new text this is. The text is empty when Turno does not have it. */
  edits?: { text: string };
  referral?: Referral;
}

const shown = (text: string): string => JSON.stringify(cutText(text, MAX_REPEATED));

/** A message's text as a model reads it: after a line for each thing that it refers to. */
export function withReferences(
  text: string,
  { quoted, edits, referral, attachments }: References & { attachments: Attachment[] },
): string {
  const ad = [referral?.title, referral?.body, referral?.url].flatMap((part) => (part ? shown(part) : []));
  const notes = [
    referral && `The customer writes from an ad or a post${ad.length > 0 ? `: ${ad.join(', ')}` : ''}`,
    quoted && `In answer to an earlier message${quoted.text ? `: ${shown(quoted.text)}` : ''}`,
    edits &&
      `The customer edited an earlier message${edits.text ? `, which said ${shown(edits.text)}` : ''}. Do not do again what was done for it. It now says what follows`,
    ...attachments.map(({ name }) => name && `Attached: a file named ${shown(name)}`),
  ];
  return [...notes.map((note) => note && `[${note}]`), text].filter(Boolean).join('\n');
}
