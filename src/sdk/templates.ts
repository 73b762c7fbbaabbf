import { ChannelError, type Template } from './channel.js';
import type { Reply, TemplateUse } from './message.js';
import { problem } from './problem.js';

/** The template that a reply names. Throws a `ChannelError` that says why, if the service would refuse it. */
export function checkTemplate<Found extends Template>(
  approved: Found[],
  { name, language, parameters }: TemplateUse,
  { files, location }: Pick<Reply, 'files' | 'location'>,
): Found {
  const template = approved.find((one) => one.name === name && one.language === language);
  if (!template) {
    const similar = approved.filter((one) => one.name === name);
    const known = (similar.length > 0 ? similar : approved).slice(0, 20);
    throw new ChannelError(
      'refused',
      problem('unknown_template', 'No template {name} is approved in {language}. Approved: {approved}.', {
        name,
        language,
        approved: known.map((one) => `${one.name} (${one.language})`).join(', ') || '0',
      }),
    );
  }

  if (parameters.length !== template.parameters.length || parameters.some((value) => value.trim() === '')) {
    throw new ChannelError(
      'refused',
      problem('template_parameters', 'The template {name} takes {count} parameters, none blank: {text}', {
        name,
        count: template.parameters.length,
        text: template.text,
      }),
    );
  }

  const { needs } = template;
  if (needs && !(needs === 'location' ? location : files?.length)) {
    throw new ChannelError(
      'refused',
      problem('template_header', 'The template {name} has a header of type {needs}. Send one with it.', {
        name,
        needs,
      }),
    );
  }
  return template;
}
