import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Toggle } from '../ui/fields.js';
import { Card, TITLE_COUNT } from '../ui/layout.js';
import { CHAT_NAME, customerName } from './conversation.js';

const INBOX = gql(
  `query Inbox { inbox { waiting mine undelivered calling { ...ChatName waitingSince received unread } } }`,
  [CHAT_NAME],
);
type Inbox = ResultOf<typeof INBOX>['inbox'];
type Call = Inbox['calling'][number];

const POLL_MS = 5000;
const MUTED = 'turno.console.muted';
/** When any of this browser's tabs last rang. */
const RANG = 'turno.console.rang';
const RING_AT_MOST_EVERY_MS = 10_000;

/** The inbox's counts. The shell keeps them fresh. */
export function useInbox(): Inbox | undefined {
  return useQuery(INBOX, {}).data?.inbox;
}

/** Two short notes. A browser plays nothing until the page has been clicked or typed in. */
function ring(): void {
  const audio = new AudioContext();
  for (const [index, frequency] of [660, 880].entries()) {
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    const start = audio.currentTime + index * 0.16;
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
  setTimeout(() => audio.close(), 1000);
}

/** It names the customer but not their words, since a locked screen shows it too. One tag makes each replace the last. */
function notify(first: Call, more: number): void {
  if (!('Notification' in window) || Notification.permission !== 'granted' || document.hasFocus()) return;
  const what = first.waitingSince
    ? t('Is waiting for a person', 'Espera a una persona')
    : t('Has written to you', 'Te ha escrito');
  const body = more > 0 ? `${what} ${t(`(and ${more} more)`, `(y ${more} más)`)}` : what;
  try {
    const shown = new Notification(customerName(first), { body, tag: 'turno-inbox' });
    shown.onclick = () => {
      window.focus();
      navigate(`/inbox/all/${first.id}`);
      shown.close();
    };
  } catch {
    // Android shows notifications only through a service worker. The sound and the title remain.
  }
}

/**
 * Watches the inbox from any page, also in a hidden tab. It gives how many conversations need this person, puts that
 * in the tab's title, and rings and notifies when one begins to wait or its customer writes again.
 */
export function useInboxAlerts(): number {
  const query = useQuery(INBOX, {}, { pollMs: POLL_MS });
  const inbox = query.data?.inbox;
  const pollIfHidden = useEffectEvent(() => document.hidden && query.refetch());
  useEffect(() => {
    const timer = setInterval(pollIfHidden, 2 * POLL_MS);
    return () => clearInterval(timer);
  }, []);

  const known = useRef<Map<string, Call>>(undefined);
  useEffect(() => {
    if (!inbox) return;
    const before = known.current;
    // With the whole queue in sight, any other has left it. One that returns keeps its time, and must ring all the same.
    const seesAll = inbox.calling.filter(({ waitingSince }) => waitingSince).length === inbox.waiting;
    const earlier = [...(before?.values() ?? [])].map((call) =>
      seesAll ? { ...call, waitingSince: null } : call,
    );
    known.current = new Map([...earlier, ...inbox.calling].map((call) => [call.id, call]));
    const [first, ...more] = inbox.calling.filter(({ id, waitingSince, received, unread }) => {
      const was = before?.get(id);
      const isRead = document.hasFocus() && location.pathname.endsWith(id);
      const beganWaiting = waitingSince && waitingSince !== was?.waitingSince;
      return before && !isRead && (beganWaiting || (unread > 0 && received !== was?.received));
    });
    if (!first) return;
    notify(first, more.length);
    if (
      localStorage.getItem(MUTED) ||
      Date.now() - Number(localStorage.getItem(RANG)) < RING_AT_MOST_EVERY_MS
    )
      return;
    localStorage.setItem(RANG, String(Date.now()));
    ring();
  }, [inbox]);

  const count = inbox ? inbox.waiting + inbox.calling.filter(({ waitingSince }) => !waitingSince).length : 0;
  useEffect(() => {
    TITLE_COUNT.set(count);
    return () => TITLE_COUNT.set(0);
  }, [count]);
  return count;
}

export function AlertSettings(): ReactNode {
  const [sound, setSound] = useState(!localStorage.getItem(MUTED));
  const [permission, setPermission] = useState('Notification' in window ? Notification.permission : 'denied');
  const choose = (on: boolean): void => {
    localStorage.setItem(MUTED, on ? '' : 'yes');
    setSound(on);
    if (on) ring();
  };
  return (
    <Card
      title={t('Alerts in this browser', 'Avisos en este navegador')}
      about={t(
        'While any page of the console is open: when someone asks for a person, or writes in a conversation of yours.',
        'Con cualquier página de la consola abierta: cuando alguien pide una persona, o escribe en una conversación tuya.',
      )}
      actions={
        permission === 'default' && (
          <Button onClick={() => Notification.requestPermission().then(setPermission)}>
            {t('Allow notifications', 'Permitir notificaciones')}
          </Button>
        )
      }
    >
      <Toggle label={t('Play a sound', 'Reproducir un sonido')} value={sound} onChange={choose} />
      {permission === 'granted' && (
        <small>{t('Notifications are allowed.', 'Las notificaciones están permitidas.')}</small>
      )}
      {permission === 'denied' && (
        <small>
          {t(
            'This browser blocks notifications. They need HTTPS, and permission in its settings for this site.',
            'Este navegador bloquea las notificaciones. Necesitan HTTPS, y permiso en sus ajustes para este sitio.',
          )}
        </small>
      )}
    </Card>
  );
}
