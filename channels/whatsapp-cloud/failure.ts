import { z } from 'zod';
import { ChannelError } from '../../src/sdk/channel.js';
import { maybe } from '../../src/sdk/lenient.js';
import { type Problem, problem } from '../../src/sdk/problem.js';

/** Meta's error code for a customer who has not written for 24 hours. The next four are its codes too. */
export const WINDOW_CLOSED = 131047;
export const NOT_ON_TEST_LIST = 131030;
export const TOO_FAST_FOR_ONE_PERSON = 131056;
export const OPTED_OUT = 131050;
export const MARKETING_CAPPED = 131049;

const MAX_DETAILS_LENGTH = 300;

/** What went wrong in a call to Meta, or in a delivery. */
export interface Failure {
  /** Null when there was no answer, or none that Meta wrote. */
  code: number | null;
  details: string;
  status?: number;
}

/** `setup` and `restricted` hold for every message of the number, so the admin is alerted. */
type Kind = 'passing' | 'setup' | 'restricted' | 'final';

const NEW_TOKEN =
  'Connect the number again with a permanent token that has whatsapp_business_messaging and whatsapp_business_management.';
const SEE_MANAGER = 'Meta has restricted the account or the number. WhatsApp Manager says how to lift that.';
const CHECK_TEMPLATE =
  'Check that the template is approved under this name and language, and takes the parameters that it was given. The one in templateName must have just {{1}}, in its body.';

const USE_UTILITY = 'A template in the utility category, which names the booking or order, is not held back.';

export const HAS_OPTED_OUT = `The customer has stopped marketing messages from this number, so do not retry. ${USE_UTILITY}`;
export const IS_CAPPED = `Meta limits the marketing messages that one person gets, and delivers none to US numbers. Wait a day before a retry. ${USE_UTILITY}`;
export const IS_MARKETING = problem(
  'template_is_marketing',
  'Meta files the template as marketing, which costs more and does not reach every customer. A template in the utility category, which names the booking or order, is not held back.',
);

// Advice that a caller gives to `explain`, by what it was doing.
export const CHECK_CREDENTIALS = problem(
  'meta_bad_number_id',
  'Check that phoneNumberId is the id and not the number, and that accessToken and appSecret are of one Meta app.',
);
export const CHECK_ACCOUNT = problem(
  'meta_bad_account_id',
  'Check that businessAccountId is the "WhatsApp Business Account ID" on the API Setup page, and that the token has whatsapp_business_management for it.',
);
export const REGISTRATION_FAILED = problem('registration_failed', 'The number was not registered.');

type Known = [codes: number[], kind: Kind, advice: Problem];

/** It comes as code 100, which stands for any bad parameter. */
const WRONG_PROOF: Known = [
  [],
  'setup',
  problem(
    'meta_wrong_secret',
    'Connect the number again, and check that accessToken and appSecret are of one Meta app.',
  ),
];

const KNOWN: Known[] = [
  [
    [4, 80007, 130429, TOO_FAST_FOR_ONE_PERSON],
    'passing',
    problem('meta_busy', 'Messages are leaving faster than Meta allows.'),
  ],
  [[1, 2, 131000, 131016], 'passing', problem('meta_busy', 'The fault is on the side of Meta.')],
  [[0, 10, 190, 200], 'setup', problem('meta_bad_token', NEW_TOKEN)],
  [
    [133010],
    'setup',
    problem('number_not_registered', 'The number is not registered. Connect it again with pin.'),
  ],
  [[368, 131031, 131048], 'restricted', problem('meta_restricted', SEE_MANAGER)],
  [
    [131042],
    'restricted',
    problem('meta_payment', 'Add a working payment method to the account in WhatsApp Manager.'),
  ],
  [
    [WINDOW_CLOSED],
    'final',
    problem('window_closed', 'The 24-hour window has closed. With a template connected, retry the delivery.'),
  ],
  [
    [NOT_ON_TEST_LIST],
    'final',
    problem('not_on_test_list', "Add the customer to the test number's recipients in the Meta app."),
  ],
  [[131026], 'final', problem('not_on_whatsapp', 'The customer cannot be reached on WhatsApp.')],
  [[132000, 132001, 132012, 132015, 132016], 'final', problem('template_refused', CHECK_TEMPLATE)],
  [[OPTED_OUT], 'final', problem('opted_out', HAS_OPTED_OUT)],
  [[MARKETING_CAPPED], 'final', problem('marketing_capped', IS_CAPPED)],
  [
    [133005],
    'final',
    problem('wrong_pin', "Give the number's two-step PIN, or set a new one in WhatsApp Manager."),
  ],
  [
    [133006],
    'final',
    problem('number_not_verified', 'Verify the number by SMS or call in WhatsApp Manager first.'),
  ],
  [[133008, 133009, 133015], 'final', problem('pin_wait', 'Wait before connecting with a PIN again.')],
  [
    [133016],
    'final',
    problem(
      'pin_locked',
      'Meta allows ten tries in 72 hours. Wait that long before connecting with a PIN again.',
    ),
  ],
];

const optionalText = maybe(z.string());

/** Reads Meta's error object, which is the same in the answer to a call and in a delivery status. */
export const metaErrorSchema = z
  .object({
    code: z.int(),
    title: optionalText,
    message: optionalText,
    error_data: maybe(z.object({ details: optionalText })),
  })
  .transform(
    ({ code, title, message, error_data }): Failure => ({
      code,
      details: error_data?.details ?? message ?? title ?? 'no details',
    }),
  );

function knownAs({ code, details }: Failure): Known | undefined {
  if (details.includes('appsecret_proof')) return WRONG_PROOF;
  return KNOWN.find(([codes]) => code !== null && codes.includes(code));
}

/** Classes a failure by Meta's code. Meta answers 400 to some faults that pass, so the status serves only for a new code. */
export function kindOf(failure: Failure): Kind {
  const { code, status = 400 } = failure;
  if (code === null) return 'passing';
  return knownAs(failure)?.[1] ?? (status >= 500 || status === 429 ? 'passing' : 'final');
}

/** What Meta said, and what to do, for the admin. `ifFinal` is the caller's advice for a failure that will not pass. */
export function explain(failure: Failure, ifFinal?: Problem): Problem {
  const { code, details } = failure;
  if (code === null) return problem('meta_unreachable', `WhatsApp could not be reached (${details}).`);

  const answer = `${code}: ${details.slice(0, MAX_DETAILS_LENGTH).replace(/\.$/, '')}`;
  const said = problem('meta_refused', 'WhatsApp answered {answer}.', { answer });
  const advice = [knownAs(failure)?.[2], kindOf(failure) === 'final' ? ifFinal : undefined].flatMap(
    (each) => each ?? [],
  );
  const { code: problemCode } = advice[0] ?? said;
  return {
    code: problemCode,
    params: { answer },
    message: [said, ...advice].map(({ message }) => message).join(' '),
  };
}

export function channelError(failure: Failure, ifFinal?: Problem): ChannelError {
  return new ChannelError(
    kindOf(failure) === 'passing' ? 'unreachable' : 'refused',
    explain(failure, ifFinal),
  );
}
