import { Lexer, type Token } from 'marked';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Action } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import { Chips, mapByIndex } from './layout.js';
import { ErrorNotice } from './states.js';

function inline(tokens: Token[] = []): ReactNode {
  return mapByIndex(tokens, (token) => {
    if (token.type === 'strong') return <strong>{inline(token.tokens)}</strong>;
    if (token.type === 'em') return <em>{inline(token.tokens)}</em>;
    if (token.type === 'codespan') return <code>{token.text}</code>;
    return token.type === 'escape' ? token.text : token.raw;
  });
}

/** One message of a chat. `markdown` renders bold, italics and code; links and HTML stay text. */
export function Bubble({
  side,
  text,
  markdown,
  buttons = [],
  below,
  note,
  context,
  look,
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
  onPress?: (label: string) => void;
}): ReactNode {
  const body = useMemo(() => (markdown ? inline(Lexer.lexInline(text)) : text), [markdown, text]);
  return (
    <div className={`message ${side} ${look ?? ''}`}>
      {context && <small>{context}</small>}
      {text && <p className="bubble">{body}</p>}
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
    </div>
  );
}

/** A scrolling list of messages, which jumps to its end when `last` changes. */
export function Thread({ last, children }: { last: unknown; children: ReactNode }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (last) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [last]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={box} className="thread" role="log" tabIndex={0} aria-label={t('Messages', 'Mensajes')}>
      {children}
    </div>
  );
}

/** The box in which a message is written. It keeps the text until sending succeeds. */
export function Composer({
  label,
  action,
  onSend,
}: {
  label: string;
  action: Action;
  onSend(text: string): Promise<unknown>;
}): ReactNode {
  const [text, setText] = useState('');
  const send = (): void => {
    if (!text.trim() || action.isPending) return;
    action.mutate(async () => {
      await onSend(text);
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    });
  };
  return (
    <div className="composer">
      <ErrorNotice error={action.error} />
      <div className="row">
        <textarea
          className="grow"
          rows={1}
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <Button
          look="primary"
          icon="send"
          label={t('Send', 'Enviar')}
          busy={action.isPending}
          onClick={send}
        />
      </div>
    </div>
  );
}

/** The start of a reply, for a list. */
export function Excerpt({ text }: { text: string | null }): ReactNode {
  return text && <p className="brief">{inline(Lexer.lexInline(text.slice(0, 500)))}</p>;
}
