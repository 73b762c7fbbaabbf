// What the gateway and the widget say to each other. Both compile this file, so it uses neither's globals.

export const LANGUAGES = ['es', 'en'] as const;
export const POSITIONS = ['right', 'left'] as const;
export type Language = (typeof LANGUAGES)[number];
export type Position = (typeof POSITIONS)[number];

export const COLOR = /^#([0-9a-f]{3}){1,2}$/i;
/** A stream says something at least this often, so a longer silence means that it is cut. */
export const HEARTBEAT_MS = 10_000;
/** Of a visitor's message. A file must arrive within 30 s, also from a phone. */
export const MAX_FILES = 5;
export const MAX_FILE_MIB = 10;

/** How the widget looks, as its admin set it. */
export interface Appearance {
  /** The same however the tenant and the agent are named in the address. */
  channel: string;
  title: string;
  color: string;
  position: Position;
  welcome: string | null;
  welcome_buttons: string[];
  language: Language | null;
  max_message_length: number;
  allow_files: boolean;
}

export interface NewMessage {
  /** Made by the sender. A message that is sent again with the same key is stored once. */
  key: string;
  text: string;
  pressed_button: boolean;
  /** The ids of the visitor's uploads. With any, the text may be empty. */
  files?: string[];
  /** Which entry's button, counted from 0. A welcome button has none. */
  button?: { entry: string; index: number };
  language?: string;
}

export interface EntryFile {
  id: string;
  name: string;
  /** An `image` or `audio` can be shown in the page. Any other is a download. */
  kind: string;
  size: number;
  /** From the gateway's address. It expires, and a stream sends its entry again before that. */
  path: string;
}

export interface Place {
  latitude: number;
  longitude: number;
  name?: string;
  address?: string;
}

/** One message of the transcript, as a visitor sees it. */
export interface Entry {
  /** A reply's id starts with that of the message that it answers. */
  id: string;
  from: 'customer' | 'agent' | 'operator';
  text: string;
  buttons: string[];
  files?: EntryFile[];
  location?: Place;
  /** The key that the visitor sent it with. */
  key: string | null;
  created_at: string;
}

/** The stream's event for the conversation as it stands. */
export interface State {
  type: 'state';
  /** The conversation's latest entries, oldest first. */
  ids: string[];
  /** Those of them that this stream has not carried before, or whose links are new. */
  entries: Entry[];
  /** The id of the message that the agent is working on. */
  answering: string | null;
  answered_by: 'agent' | 'person' | 'nobody';
  /** The visitor asked for a person, and none has taken the conversation. */
  waiting: boolean;
}

/** The stream's event for an answer that a model is still writing. */
export interface Draft {
  type: 'draft';
  message_id: string;
  /** All that the model has written so far. */
  text: string;
}

export type StreamEvent = State | Draft;
