export type Baileys = typeof import('@whiskeysockets/baileys');

let loading: Promise<Baileys> | undefined;

/** Imports the WhatsApp library on first use. That takes half a second, which other gateways are spared. */
export function loadBaileys(): Promise<Baileys> {
  loading ??= import('@whiskeysockets/baileys').then((baileys) => {
    keepSessionsOffTheConsole();
    return baileys;
  });
  return loading;
}

/** libsignal prints whole sessions, private keys included, and has no setting to stop that. */
function keepSessionsOffTheConsole(): void {
  for (const level of ['info', 'warn'] as const) {
    const print = console[level];
    console[level] = (...values: unknown[]): void => {
      const isSession = (value: unknown): boolean => value instanceof Object && 'currentRatchet' in value;
      if (!values.some(isSession)) print(...values);
    };
  }
}
