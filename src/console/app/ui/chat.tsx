import { Lexer, type Token } from 'marked';
import {
  type ReactNode,
  type SyntheticEvent,
  useCallback,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Action } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import type { Bound } from './form.js';
import { Chips, mapByIndex } from './layout.js';
import { ErrorNotice } from './states.js';

function inline(tokens: Token[] = []): ReactNode {
  return mapByIndex(tokens, (token, index) => {
    // The signs of "2*15 or 3*10" multiply, and the channels send them as they are.
    if (/\d$/.test(tokens[index - 1]?.raw ?? '') && /^\*+\d/.test(token.raw)) return token.raw;
    if (token.type === 'strong') return <strong>{inline(token.tokens)}</strong>;
    if (token.type === 'em') return <em>{inline(token.tokens)}</em>;
    if (token.type === 'codespan') return <code>{token.text}</code>;
    return token.type === 'escape' ? token.text : token.raw;
  });
}

/** A text with its bold, italics and code. Links and HTML stay text. */
export function Markdown({ text }: { text: string }): ReactNode {
  return useMemo(() => inline(Lexer.lexInline(text)), [text]);
}

/** One message of a chat. */
export function Bubble({
  side,
  text,
  markdown,
  buttons = [],
  below,
  note,
  context,
  look,
  actions,
  onPress,
}: {
  side: 'start' | 'end';
  text: string;
  markdown?: boolean;
  buttons?: string[];
  /** Such as its files. */
  below?: ReactNode;
  note?: string;
  /** A line above it, such as what it quotes. */
  context?: string;
  /** For one that has not reached the customer. */
  look?: 'waiting' | 'failed';
  actions?: ReactNode;
  onPress?: (label: string) => void;
}): ReactNode {
  return (
    <div className={`message ${side} ${look ?? ''}`}>
      {context && <small>{context}</small>}
      {text && <p className="bubble">{markdown ? <Markdown text={text} /> : text}</p>}
      {below}
      {onPress ? (
        <div className="chips">
          {mapByIndex(buttons, (label) => (
            <button type="button" className="chip" onClick={() => onPress(label)}>
              {label}
            </button>
          ))}
        </div>
      ) : (
        <Chips items={buttons} />
      )}
      {note && <small>{note}</small>}
      {actions}
    </div>
  );
}

/** Within this many pixels of a thread's end, its reader follows it. */
const NEAR_END = 80;

/**
 * A scrolling list of messages. It follows a new `last` only while its reader is at the end, keeps their place when
 * earlier ones come before `first`, and goes to the end when `sent` changes.
 */
export function Thread({
  first,
  last,
  sent,
  children,
}: {
  first?: unknown;
  last: unknown;
  sent?: unknown;
  children: ReactNode;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const fromEnd = useRef(0);
  const [missed, setMissed] = useState(false);
  const place = useCallback((distance: number): void => {
    fromEnd.current = distance;
    box.current?.scrollTo(0, box.current.scrollHeight - box.current.clientHeight - distance);
  }, []);
  const follow = (): void => {
    if (fromEnd.current < NEAR_END) place(0);
  };
  useLayoutEffect(() => {
    if (first) place(fromEnd.current);
  }, [first, place]);
  useLayoutEffect(() => {
    if (sent) place(0);
  }, [sent, place]);
  useLayoutEffect(() => {
    if (last && fromEnd.current >= NEAR_END) setMissed(true);
  }, [last]);
  useLayoutEffect(follow);
  return (
    <div
      ref={box}
      className="thread"
      role="log"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      aria-label={t('Messages', 'Mensajes')}
      onLoadCapture={follow}
      onScroll={({ currentTarget: { scrollHeight, clientHeight, scrollTop } }) => {
        fromEnd.current = scrollHeight - clientHeight - scrollTop;
        if (fromEnd.current < NEAR_END) setMissed(false);
      }}
    >
      {children}
      {missed && (
        <div className="news">
          <Button icon="down" onClick={() => place(0)}>
            {t('New messages', 'Mensajes nuevos')}
          </Button>
        </div>
      )}
    </div>
  );
}

/** A touch keyboard has no Shift+Enter, so there Enter makes a new line. */
const TOUCH = matchMedia('(pointer: coarse)');

/** The box in which a message is written. It keeps the text until sending succeeds. */
export function Composer({
  label,
  verb = t('Send', 'Enviar'),
  action,
  draft,
  ready,
  onSend,
  onFiles,
  children,
}: {
  label: string;
  verb?: string;
  action: Action;
  /** For a text that is kept outside, and that `onSend` clears. */
  draft?: Bound<string>;
  /** Whether there is something to send, if more than the text decides that. */
  ready?: boolean;
  onSend(text: string): Promise<unknown>;
  /** Takes the files that are pasted or dropped in. */
  onFiles?(files: File[]): void;
  children?: ReactNode;
}): ReactNode {
  const [own, setOwn] = useState('');
  const { value: text, onChange } = draft ?? { value: own, onChange: setOwn };
  const send = (): void => {
    if (!(ready ?? text.trim()) || action.isPending) return;
    action.mutate(async () => {
      await onSend(text);
      setOwn((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    });
  };
  const takeFiles = (event: SyntheticEvent, given: DataTransfer): void => {
    // Text that was copied from a document comes with a picture of itself.
    if (!onFiles || given.files.length === 0 || given.getData('text')) return;
    event.preventDefault();
    onFiles([...given.files]);
  };
  return (
    <div className="composer">
      <ErrorNotice error={action.error} />
      {children}
      <div className="row">
        <textarea
          className="grow"
          rows={1}
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => onChange(event.target.value)}
          onPaste={(event) => takeFiles(event, event.clipboardData)}
          onDrop={(event) => takeFiles(event, event.dataTransfer)}
          onKeyDown={(event) => {
            // Safari marks the Enter that ends composing only by its code.
            const isComposing = event.nativeEvent.isComposing || event.keyCode === 229;
            if (event.key !== 'Enter' || event.shiftKey || isComposing || TOUCH.matches) return;
            event.preventDefault();
            send();
          }}
        />
        <Button look="primary" icon="send" label={verb} busy={action.isPending} onClick={send} />
      </div>
    </div>
  );
}

/** The start of a reply, for a list. */
export function Excerpt({ text }: { text: string | null }): ReactNode {
  return text && <p className="brief">{inline(Lexer.lexInline(text.slice(0, 500)))}</p>;
}
