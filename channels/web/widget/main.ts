import { backoff, Gateway, statusOf } from './gateway.js';
import { type Appearance, COLOR, LANGUAGES, POSITIONS } from './protocol.js';
import { type Look, Widget } from './widget.js';

const MAX_TRIES = 8;

async function start(script: HTMLScriptElement): Promise<void> {
  const { tenant = 'default', agent } = script.dataset;
  if (!agent) throw new Error("The script tag needs data-agent, with the agent's id or slug.");
  const address = new URL(`chat/${encodeURIComponent(tenant)}/${encodeURIComponent(agent)}`, script.src);
  const gateway = new Gateway(address.href);
  const appearance = await appearanceFrom(gateway);
  if (!document.body) await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));

  // A site that swaps its pages in place may run the tag again, also after somebody has logged in or out.
  const user = userOf(script.dataset.visitor);
  const shown = document.querySelector<HTMLElement>(`turno-chat[data-channel="${appearance.channel}"]`);
  if (shown?.dataset.user === user) return;
  shown?.remove();
  const { host } = new Widget(gateway, lookOf(appearance, script.dataset));
  Object.assign(host.dataset, { channel: appearance.channel, user });
  document.body.append(host);
}

/** The `sub` of a site's token, which differs from page to page in its other claims. */
function userOf(token = ''): string {
  try {
    return String(
      JSON.parse(atob((token.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/'))).sub,
    );
  } catch {
    return '';
  }
}

async function appearanceFrom(gateway: Gateway): Promise<Appearance> {
  for (let failures = 1; ; failures++) {
    try {
      return await gateway.appearance();
    } catch (error) {
      if ([403, 404].includes(statusOf(error)) || failures === MAX_TRIES) throw error;
      await backoff(failures);
    }
  }
}

/** The tag's attributes come before the channel's settings. */
function lookOf(appearance: Appearance, tag: DOMStringMap): Look {
  const wishes = [
    tag.language,
    appearance.language,
    document.documentElement.lang,
    ...navigator.languages,
  ].flatMap((wish) => wish || []);
  const [language = 'en'] = wishes.flatMap((wish) =>
    LANGUAGES.filter((known) => known === wish.toLowerCase().split('-')[0]),
  );
  return {
    ...appearance,
    title: tag.title || appearance.title,
    color: tag.color && COLOR.test(tag.color) ? tag.color : appearance.color,
    position: POSITIONS.find((position) => position === tag.position) ?? appearance.position,
    welcome: tag.welcome || appearance.welcome,
    language,
    spoken: wishes[0]?.slice(0, 35) ?? language,
    signed: tag.visitor || null,
    isPage: 'page' in tag,
  };
}

if (document.currentScript instanceof HTMLScriptElement) {
  start(document.currentScript).catch((error: unknown) =>
    console.warn(`Turno's chat did not start. ${error}`),
  );
}
