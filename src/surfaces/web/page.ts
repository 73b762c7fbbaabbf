import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Site } from '../../features/web-chat/site.js';
import { serveAsset } from '../http/asset.js';

const BUNDLE = new URL('../../../channels/web/widget.js', import.meta.url);

export const sendWidget = serveAsset(BUNDLE, 'text/javascript', {
  'cache-control': 'public, max-age=300',
  'cross-origin-resource-policy': 'cross-origin',
});

/** A page that is nothing but the chat. `root` is the path that a proxy serves the gateway under. */
export function sendPage(site: Site, root: string, reply: FastifyReply): FastifyReply {
  const { title = site.agentName, language = site.agentLanguage, allowed_origins: origins } = site.settings;
  const policy = `default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; media-src 'self'; base-uri 'none'; frame-ancestors 'self' ${origins.join(' ')}`;
  return reply
    .type('text/html; charset=utf-8')
    .header('content-security-policy', policy.trim())
    .send(`<!doctype html>
<html lang="${escaped(language.replaceAll('_', '-'))}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="theme-color" content="${site.settings.color}">
<link rel="icon" href="data:,">
<title>${escaped(title)}</title>
</head>
<body>
<script src="${escaped(root)}/widget.js" data-tenant="${site.tenantSlug}" data-agent="${site.agentId}" data-page></script>
</body>
</html>
`);
}

const CLOSED = {
  en: ['This chat is not available', 'Check the address, or contact the business in another way.'],
  es: ['Este chat no está disponible', 'Revisa la dirección, o contacta con el negocio por otro medio.'],
};

/** What a browser gets for a chat that is off, or never was. */
export function sendClosedPage({ headers }: FastifyRequest, reply: FastifyReply): FastifyReply {
  const language = headers['accept-language']?.toLowerCase().startsWith('es') ? 'es' : 'en';
  const [title, advice] = CLOSED[language];
  return reply
    .code(404)
    .type('text/html; charset=utf-8')
    .header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'")
    .send(`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
</head>
<body style="margin: 30vh 24px 0; color: #17232b; font: 16px/1.5 system-ui, sans-serif; text-align: center">
<main><h1 style="font-size: 22px">${title}</h1><p>${advice}</p></main>
</body>
</html>
`);
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
